// The very RTL that the presets simulate is fit for synthesis.
#include <set>

#include "sc_models/chip/config.h"
#include "tests/testing.h"
#include "tools/synthesis/flaws.h"
#include "tools/synthesis/gates.h"

namespace warpglass::synthesis {

TEST_CASE("every simulated top elaborates with no latch, loop or undriven wire") {
  std::set<units::Design> designs;
  for (const std::string& preset : chip::preset_names()) {
    for (units::Design design : designs_of(chip::load_config(preset))) {
      if (design.parameters.contains("Lanes")) design.parameters["Lanes"] = 1;  // more are copies
      if (design.top == "tensor_unit") design = {"tensor_dot4"};                // likewise
      designs.insert(design);
    }
  }
  const units::SourceTree tree({});
  for (const units::Design& design : designs) {
    CAPTURE(design.top);
    const Yosys yosys(tree, tree.used_by(design.top), design);
    const Netlist netlist = elaborate(yosys);
    CHECK_NOTHROW(refuse_bad_drivers(netlist, yosys));
    CHECK(netlist.loops.empty());
    CHECK_FALSE(netlist.flip_flops.empty());
  }
}

}  // namespace warpglass::synthesis
