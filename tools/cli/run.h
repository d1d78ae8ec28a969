// `warpglass run`: compiles a CUDA program if need be, and runs it on a chip.
#pragma once

#include <string>
#include <vector>

#include "sc_models/chip/device.h"
#include "sw/report/watch.h"

namespace warpglass::cli {

struct RunRequest {
  chip::Options options;
  std::string stats_file;
  report::Watch watch;
  std::vector<std::string> include_dirs, definitions;
  std::vector<std::string> files;  // sources, or one executable
  std::vector<std::string> arguments;
  std::vector<std::string> own_words;  // of the command line, up to the `--`
};

int run(const RunRequest& request);

// Returns the executable, having set this process's environment for it to run in.
std::filesystem::path prepare_program(const RunRequest& request);

// ---- Shared with `render` and `mps` ----

// Finds the mistakes that need no simulation, claims the outputs, and lists the files of --rtl.
chip::Properties check_run_options(const RunRequest& request);

void show_capture_command(const RunRequest& request, const std::string& wave_options);

}  // namespace warpglass::cli
