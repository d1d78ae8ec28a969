#include "tools/synthesis/fpga.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace warpglass::synthesis {

const FpgaFamily* fpga_family(const std::string& name) {
  static const std::vector<FpgaFamily> kFamilies = {
      {.name = "xc7",
       .command = "synth_xilinx -family xc7 -flatten -noiopad -noclkbuf",
       .luts = {{"LUT", 1},
                {"SRL", 1},
                {"RAM32M", 4},
                {"RAM64M", 4},
                {"RAM32X1S", 1},
                {"RAM32X1D", 2},
                {"RAM64X1S", 1},
                {"RAM64X1D", 2},
                {"RAM128X1S", 2},
                {"RAM128X1D", 4},
                {"RAM256X1S", 4}},
       .dsp = "DSP48",
       .bram = "RAMB"},
      {.name = "ecp5",
       .command = "synth_ecp5",
       .luts = {{"LUT4", 1}, {"CCU2C", 2}, {"TRELLIS_DPR16X4", 6}},
       .dsp = "MULT18",
       .bram = "DP16KD",
       .device = "LFE5U-85F, speed grade 6",
       .router = {"nextpnr-ecp5", "--85k", "--package", "CABGA381", "--speed", "6"},
       .flip_flop = "TRELLIS_FF {name} (.CLK({clock}), .LSR(1'b0), .DI({d}), .Q({q}));"},
      {.name = "ice40",
       .command = "synth_ice40 -dsp",
       .luts = {{"SB_LUT4", 1}},
       .dsp = "SB_MAC16",
       .bram = "SB_RAM40",
       .device = "iCE40UP5K",
       .router = {"nextpnr-ice40", "--up5k", "--package", "sg48"},
       .flip_flop = "SB_DFF {name} (.C({clock}), .D({d}), .Q({q}));"},
  };
  const auto family = std::ranges::find(kFamilies, name, &FpgaFamily::name);
  return family == kFamilies.end() ? nullptr : &*family;
}

// ABC's proof of its own mapping takes minutes on a Booth multiplier.
FpgaCost map_to_fpga(const Yosys& yosys, const FpgaFamily& family) {
  yosys.run(fmt::format(
      "scratchpad -set abc9.verify 0; {}; tee -q -o fpga_cells.json stat -json; write_rtlil {}",
      family.command, kFpgaCells));
  const auto statistics = nlohmann::json::parse(yosys.read("fpga_cells.json"));
  FpgaCost cost;
  for (const auto& [type, value] : statistics.at("design").at("num_cells_by_type").items()) {
    const std::uint64_t count = value;
    for (const auto& [start, luts] : family.luts)
      cost.luts += type.starts_with(start) ? luts * count : 0;
    if (type.starts_with(family.dsp)) cost.dsps += count;
    if (type.starts_with(family.bram)) cost.brams += count;
  }
  return cost;
}

}  // namespace warpglass::synthesis
