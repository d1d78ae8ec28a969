#include "tools/synthesis/gates.h"

#include <fmt/core.h>

namespace warpglass::synthesis {

Netlist elaborate(const Yosys& yosys) {
  yosys.run(
      "techmap -map undriven.techmap a:tied %ci1 %n\n"
      "opt_expr -keepdc; opt_clean; tribuf -logic; memory_collect; wreduce -keepdc\n"
      "techmap -max_iter 1 -map elaborate.techmap; techmap; opt_expr -keepdc; opt_clean\n"
      "write_json elaborated.json");
  return {yosys, "elaborated.json"};
}

// This is `synth -flatten -noabc`, but for the RAMs, and for `share`, which runs after the ports of
// each array are gathered: it tries them in pairs, and a scoreboard has too many. A reset of an
// array shows as further write ports.
void optimize(const Yosys& yosys) {
  yosys.run(
      fmt::format("tribuf -logic; synth -flatten -noshare -run :fine; share; opt -fast -full\n"
                  "select -set one_read r:RD_PORTS=1 r:RD_CLK_ENABLE=1'b1 %i\n"
                  "select -set two_reads r:RD_PORTS=2 r:RD_CLK_ENABLE=2'b11 %i\n"
                  "select -set rams @one_read @two_reads %u r:WR_PORTS=1 %i\n"
                  "memory_map @rams %n; opt -full; techmap; opt -fast; write_rtlil {}",
                  kLogic));
}

// The first script of ABC's maps the logic as it stands, with no restructuring. The
// second is its default, with a limit on the SAT sweep, which would not end on a Booth multiplier.
Mappings map_to_gates(const Yosys& yosys, bool for_area_too) {
  const std::string for_speed =
      "abc -script +strash;dretime;map; opt -fast; write_json fast.json\n";
  if (!for_area_too) {
    yosys.run(for_speed, kLogic);
    return {{yosys, "fast.json"}};
  }
  yosys.run(
      for_speed +
          "abc -script +strash;&get,-n;&fraig,-x,-C,200;&put;dc2;strash;&get,-n;&dch,-f;&nf;&put\n"
          "opt_clean; write_json small.json\n"
          "opt_clean -purge; splitnets; write_verilog -noattr small.v",
      kLogic);
  return {{yosys, "fast.json"}, Netlist(yosys, "small.json"), yosys.read("small.v")};
}

}  // namespace warpglass::synthesis
