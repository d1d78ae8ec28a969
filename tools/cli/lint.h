// warpglass lint: what Verilator finds suspect in the RTL, without building it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace warpglass::cli {

struct LintRequest {
  std::vector<std::string> units;  // none: all that the chip has
  std::string gpu;                 // empty: load_testbed() chooses
  std::vector<std::string> settings;
  std::filesystem::path rtl_dir;
};

int lint(const LintRequest& request);

}  // namespace warpglass::cli
