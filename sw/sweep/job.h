// One run of a sweep, and the row that it leaves.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace warpglass::sweep {

using Cells = std::vector<std::pair<std::string, std::string>>;  // a column's name, and its text

struct Job {
  Cells labels;                        // what sets it apart from the others
  std::vector<std::string> arguments;  // of `warpglass`: a `run` or a `verify`
  std::string record;                  // the name of its file, which changes with any of its inputs
};

struct Plan {
  std::filesystem::path directory;  // in which the jobs run
  std::filesystem::path records;    // the folder of their files
  double timeout_seconds;
  std::vector<Job> jobs;

  // Runs the job and writes its record, however it ends: a hang too.
  void run(const Job& job) const;

  // The outcome and the figures, or nothing if the job has yet to run. One that timed out has,
  // unless it now has longer.
  std::optional<Cells> result_of(const Job& job) const;

  // For jobs that run on other machines.
  void write(const std::filesystem::path& file) const;
  static Plan read(const std::filesystem::path& file);
};

}  // namespace warpglass::sweep
