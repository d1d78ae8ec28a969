// The very RTL that the presets simulate is fit for synthesis.
#include <set>

#include "sc_models/chip/config.h"
#include "tests/testing.h"
#include "tools/synthesis/flaws.h"
#include "tools/synthesis/gates.h"
#include "tools/synthesis/joined_paths.h"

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

TEST_CASE("a path is followed through the parts of a design, bit by bit") {
  // Net 3 is a part's input, and two gates lead from it to its first output. Its second output
  // comes from a register.
  const Part inner = {{7, {3, 0, 0, 4, 4, 0, 0, 5}, {{"a_i", {3}}}, {{"d_o", {5, 6}}}}};
  // A gate leads from the register 3 to the part, and another from the part back to the register.
  Part outer = {{8, {3, 0, 0, 4, 5, 6, 0, 7}, {{"u.d_o", {5, 6}}}, {{"u.a_i", {4}}}, {{"q", {7}}}},
                {{"u", {"inner"}}}};
  const auto deepest = [&] {
    const auto part_of = [&](const units::Design& design) -> const Part& {
      return design.top == "inner" ? inner : outer;
    };
    return deepest_paths({"outer"}, part_of).at({"outer"});
  };
  CHECK(deepest().steps == std::vector<std::string>{"1 outer.u.a_i", "3 outer.u.d_o", "4 outer.q"});
  outer.graph.outputs["u.a_i"] = {6};
  CHECK(deepest().depth == 3);
  outer.graph.outputs["u.a_i"] = {5};
  CHECK_THROWS_WITH(deepest(), testing::mentions("a combinational loop"));
}

}  // namespace warpglass::synthesis
