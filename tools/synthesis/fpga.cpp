#include "tools/synthesis/fpga.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

namespace warpglass::synthesis {

FpgaCost map_to_fpga(const Yosys& yosys, const FpgaFamily& family) {
  yosys.run(fmt::format("{}; tee -q -o cells.json stat -json; write_json {}", family.command,
                        kFpgaCells));
  const auto statistics = nlohmann::json::parse(yosys.read("cells.json"));
  FpgaCost cost;
  for (const auto& [type, value] : statistics.at("design").at("num_cells_by_type").items()) {
    const std::uint64_t count = value;
    if (type.starts_with(family.lut)) cost.luts += count;
    if (type == family.carry) cost.luts += 2 * count;
    if (type.starts_with(family.dsp)) cost.dsps += count;
    if (type.starts_with(family.bram)) cost.brams += count;
  }
  return cost;
}

}  // namespace warpglass::synthesis
