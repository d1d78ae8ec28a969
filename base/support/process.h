// Running other programs. No shell is involved, so arguments stay text.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace warpglass {

struct Command {
  std::vector<std::string> arguments;    // the first is looked up on PATH
  std::vector<std::string> environment;  // NAME=VALUE, on top of this process's
  std::filesystem::path directory;       // empty: this process's
  std::string input;
};

struct ProcessResult {
  int status = 0;  // the exit status, or 128 + the signal
  std::string out;
  std::string err;
};

// Of what waitpid() gives: the exit status, or 128 + the signal.
int shell_status(int wait_status);

// Runs the command to its end. Throws InputError if it cannot be started.
ProcessResult run_process(const Command& command);

}  // namespace warpglass
