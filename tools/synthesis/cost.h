// What a design costs: in simple gates and their depth, and on an FPGA.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tools/synthesis/yosys.h"

namespace warpglass::synthesis {

// Stage N is the logic that ends in the flip-flops N clocks from the inputs.
struct Stage {
  unsigned flip_flops = 0;
  unsigned depth = 0;   // gates on the longest path
  std::string deepest;  // the register or port in which that path ends
};

struct GateCost {
  std::uint64_t gates = 0;
  std::uint64_t flip_flops = 0;
  std::vector<Stage> stages;
  Stage outputs;  // the logic between the last flip-flops and the ports
};

// Yosys builds adders as trees. A second pass of ABC then saves gates, largely by letting their
// carries ripple.
struct Mappings {
  GateCost fast, small;
  std::string netlist;   // of the small one, in Verilog
  std::string warnings;  // Yosys's
};

// Two-input gates, inverters and multiplexers. Throws RtlError for a latch or a combinational loop,
// and InputError for a wire that nothing drives.
Mappings map_to_gates(const Yosys& yosys);

struct FpgaFamily {
  std::string_view name;
  std::string_view command;
  std::string_view lut, dsp;  // how the names of these cells start
};

inline constexpr std::array<FpgaFamily, 3> kFpgaFamilies = {{
    {"xc7", "synth_xilinx -family xc7 -flatten -noiopad -noclkbuf", "LUT", "DSP48"},
    {"ecp5", "synth_ecp5", "LUT4", "MULT18"},
    {"ice40", "synth_ice40 -dsp", "SB_LUT4", "SB_MAC16"},
}};

struct FpgaCost {
  std::uint64_t luts = 0;
  std::uint64_t dsps = 0;
};

FpgaCost map_to_fpga(const Yosys& yosys, const FpgaFamily& family);

}  // namespace warpglass::synthesis
