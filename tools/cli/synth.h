// warpglass synth: the area and logic depth of the RTL, from Yosys.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace warpglass::cli {

struct SynthRequest {
  std::vector<std::string> names;  // units or modules; none: every unit that the chip has
  std::string gpu = "gv100";
  std::vector<std::string> settings;
  std::filesystem::path rtl_dir;
  unsigned lanes = 1;
  std::string fpga = "xc7";
  std::filesystem::path netlist_dir;
};

int synth(const SynthRequest& request);

}  // namespace warpglass::cli
