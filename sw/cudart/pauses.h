// When a device that one thread waits for stands still, so that the others can deal with it: they
// may be watching memory for its stores, or be about to release its kernels.
#pragma once

#include <chrono>
#include <optional>

#include "sw/cudart/mirrors.h"

namespace warpglass::cudart {

class Pauses {
 public:
  explicit Pauses(const Mirrors& mirrors) : mirrors_(mirrors) {}

  // Before the device runs. `unasked`: no thread of the program waits for it in a call.
  void resume(bool unasked, bool has_host_function);

  bool wanted(const simt::Fault* deadlock);  // as Host::pauses

  // How long the device should rest, after a pause.
  std::chrono::milliseconds rest() const;

  // The host has done something that a running kernel may be waiting for.
  void note_host_action() {
    host_acted_ = true;
    note_progress();
  }
  void note_progress() { stuck_since_.reset(); }

 private:
  using Clock = std::chrono::steady_clock;

  const Mirrors& mirrors_;
  bool unasked_ = false, has_host_function_ = false;
  bool host_acted_ = false;  // since the last deadlock
  bool awaits_host_ = false, has_warned_ = false;
  Clock::time_point next_;
  std::optional<Clock::time_point> paused_at_, stuck_since_;
};

}  // namespace warpglass::cudart
