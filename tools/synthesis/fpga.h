// What a design takes of an FPGA.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "tools/synthesis/yosys.h"

namespace warpglass::synthesis {

struct FpgaFamily {
  std::string name, command;
  std::map<std::string, unsigned> luts;  // how a cell's name starts, and how many LUTs it takes
  std::string dsp, bram;

  // These are empty if it cannot be routed.
  std::string device;
  std::vector<std::string> router;
  std::string flip_flop;  // an instance in Verilog, with {name}, {clock}, {d} and {q}
};

// Null if there is none of that name.
const FpgaFamily* fpga_family(const std::string& name);

struct FpgaCost {
  std::uint64_t luts = 0, dsps = 0, brams = 0;
};

// Leaves the design in kFpgaCells.
FpgaCost map_to_fpga(const Yosys& yosys, const FpgaFamily& family);
inline constexpr const char* kFpgaCells = "fpga.il";

}  // namespace warpglass::synthesis
