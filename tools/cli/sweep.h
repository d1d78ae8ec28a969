// warpglass sweep: many runs or verifications, one row each.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace warpglass::cli {

struct SweepRequest {
  // Each list is one dimension of the grid.
  std::vector<std::string> programs;
  std::vector<std::string> units;  // to verify; "all" is every one, in a single row
  std::vector<std::string> gpus;
  std::vector<std::string> settings;  // KEY=VALUE,VALUE...
  std::vector<std::string> rtl_dirs;
  std::vector<std::string> seeds;  // numbers and ranges

  // The same for every run, and for every verification.
  std::vector<std::string> run_options, arguments, verify_options;
  std::vector<std::string> include_dirs, definitions, plugins;

  std::filesystem::path output;
  std::string metric;  // to plot
  double timeout_seconds = 3600;
  unsigned at_once = 0;  // 0: one for each core, or as many as Slurm will
  bool slurm = false;
  std::vector<std::string> sbatch_options;
  std::filesystem::path task_plan;
};

int sweep_command(const SweepRequest& request);

}  // namespace warpglass::cli
