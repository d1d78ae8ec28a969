// Writes an FST file, whole or not at all, through GTKWave's library.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/support/output_file.h"

namespace warpglass::units {

struct WaveSignal {
  std::string name;  // with dots between the scopes
  unsigned bits;     // 0 for text

  // As GTKWave spells it, with the range of a vector.
  std::string display_name() const;
};

// Times are in picoseconds.
class FstWriter {
 public:
  explicit FstWriter(const std::filesystem::path& file);
  FstWriter(const FstWriter&) = delete;
  FstWriter& operator=(const FstWriter&) = delete;
  ~FstWriter();

  // Returns the signal's number.
  std::size_t declare(WaveSignal signal);
  const std::vector<WaveSignal>& signals() const { return signals_; }

  // `value` is in binary, unless the signal is text. Changes wait here, so they may come in any
  // order.
  void change(std::uint64_t time, std::size_t signal, std::string value);

  // Promises that no change before `time` will follow.
  void flush_before(std::uint64_t time);

  // Puts the file in place. Throws InputError if any of it could not be written.
  void close();

 private:
  struct Change {
    std::size_t signal;
    std::string value;
  };

  bool try_writing(const std::function<void()>& write);
  void write_new_signals();
  void emit(const Change& change);

  Draft draft_;
  void* fst_;
  int error_ = 0;  // errno of the first write that failed
  std::vector<WaveSignal> signals_;
  std::vector<std::uint32_t> handles_;
  std::map<std::uint64_t, std::vector<Change>> waiting_;
  std::uint64_t flushed_ = 0;
};

}  // namespace warpglass::units
