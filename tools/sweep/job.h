// One run of a sweep, and the row that it leaves.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "tools/sweep/inputs.h"

namespace warpglass::sweep {

using Cells = std::vector<std::pair<std::string, std::string>>;  // a column's name, and its text

struct Job {
  Cells labels;                        // what sets it apart from the others
  std::vector<std::string> arguments;  // of `warpglass`: a `run` or a `verify`
  std::string record;                  // the name of its file, which changes with any of its inputs
  Cells copies;                        // each copy that the arguments name, and its original
  std::string refusal;                 // why its inputs could not be copied; then it is not run
};

struct Result {
  Cells cells;    // the outcome first
  bool is_final;  // if not, the next sweep runs it again
};

struct Plan {
  std::filesystem::path directory;  // in which the jobs run
  std::filesystem::path records;    // the folder of their files
  double timeout_seconds;
  std::vector<Job> jobs;
  Stamps fixed, named;  // as in Inputs

  // Runs the job and writes its record, however it ends: a hang too.
  void run(const Job& job) const;

  // Nothing if the job has no record, or a damaged one.
  std::optional<Result> result_of(const Job& job) const;
  bool is_done(const Job& job) const;

  // For jobs that run on other machines.
  void write(const std::filesystem::path& file) const;
  static Plan read(const std::filesystem::path& file);
};

}  // namespace warpglass::sweep
