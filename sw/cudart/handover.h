// What `warpglass run` and the runtime inside the program tell each other.
#pragma once

#include <filesystem>
#include <string>

#include "base/support/errors.h"
#include "sc_models/chip/device.h"
#include "sw/report/watch.h"

namespace warpglass::cudart {

// From `run` to the program, in this environment variable.
inline constexpr const char* kHandoverVariable = "WARPGLASS_RUN";

struct Handover {
  chip::Options options;
  std::filesystem::path verdict_file;  // empty when the program was started directly
  report::Watch watch;

  std::string encode() const;
  static Handover from_environment();  // the defaults, if the variable is not set
};

// From the program to `run`. It is rewritten at each fault, so it outlives a crash that follows.
struct Verdict {
  ExitStatus status = ExitStatus::kOk;  // kOk: the program's own status stands
  std::string statistics;
  std::string wave_options;  // that capture wrong RTL, if that stopped the run
  std::string page;
  bool was_sent = false;

  // Tells the statistics and the page how the process ended, which it could not always see itself.
  void add_ending(int wait_status);

  void write(const std::filesystem::path& file) const;
  static Verdict read(const std::filesystem::path& file);  // an empty file gives the defaults
};

}  // namespace warpglass::cudart
