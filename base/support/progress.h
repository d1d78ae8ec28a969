// One line on standard error that is rewritten in place. Silent unless that is a terminal.
#pragma once

#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <string>

namespace warpglass {

class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { clear(); }

  // Whether it is time for new text.
  bool due() const { return on_terminal_ && Clock::now() >= next_; }

  void show(const std::string& text) {
    std::fprintf(stderr, "\r\033[K%s", text.c_str());
    next_ = Clock::now() + kInterval;
    shown_ = true;
  }

  void clear() {
    if (shown_) std::fputs("\r\033[K", stderr);
    shown_ = false;
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds kInterval{200};

  bool on_terminal_ = isatty(STDERR_FILENO) != 0;
  bool shown_ = false;
  Clock::time_point next_ = Clock::now() + kInterval;
};

}  // namespace warpglass
