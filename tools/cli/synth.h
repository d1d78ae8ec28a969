// warpglass synth: what the RTL costs in gates, time, area and energy, and on an FPGA.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace warpglass::cli {

struct SynthRequest {
  std::vector<std::string> names;  // units or modules; none: every unit that the chip has
  std::string gpu;                 // empty: load_testbed() chooses
  std::vector<std::string> settings;
  std::filesystem::path rtl_dir;
  unsigned lanes = 1;
  std::string fpga;               // empty: xc7, or ecp5 if it is to be routed
  std::filesystem::path liberty;  // empty: osu018
  bool route = false, no_check = false, json = false;
  std::filesystem::path netlist_dir;
};

int synth(const SynthRequest& request);

}  // namespace warpglass::cli
