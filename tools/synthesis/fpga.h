// What a design takes of an FPGA.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "tools/synthesis/yosys.h"

namespace warpglass::synthesis {

struct FpgaFamily {
  std::string_view name;
  std::string_view command;
  std::string_view lut, dsp, bram;  // how the names of these cells start
  std::string_view carry;           // one that takes the place of two LUTs
};

inline constexpr std::array<FpgaFamily, 3> kFpgaFamilies = {{
    {"xc7", "synth_xilinx -family xc7 -flatten -noiopad -noclkbuf", "LUT", "DSP48", "RAMB"},
    {"ecp5", "synth_ecp5", "LUT4", "MULT18", "DP16KD", "CCU2C"},
    {"ice40", "synth_ice40 -dsp", "SB_LUT4", "SB_MAC16", "SB_RAM40"},
}};

struct FpgaCost {
  std::uint64_t luts = 0, dsps = 0, brams = 0;
};

// Leaves the cells in kFpgaCells.
FpgaCost map_to_fpga(const Yosys& yosys, const FpgaFamily& family);
inline constexpr const char* kFpgaCells = "fpga.json";

}  // namespace warpglass::synthesis
