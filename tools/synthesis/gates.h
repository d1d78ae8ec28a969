// From a design to simple gates: those with two inputs, inverters and two-way multiplexers.
#pragma once

#include <optional>
#include <string>

#include "tools/synthesis/netlist.h"

namespace warpglass::synthesis {

// The circuit just as the source has it, with every line, array and unknown value.
Netlist elaborate(const Yosys& yosys);

// Optimizes it, and leaves kLogic for the mappings to start from. An array stays a RAM if it has
// one write port, one or two read ports, registered reads and no reset.
void optimize(const Yosys& yosys);
inline constexpr const char* kLogic = "logic.il";

// Yosys builds adders as trees, and the fast mapping keeps them. A second pass of ABC then saves
// gates, largely by letting their carries ripple.
struct Mappings {
  Netlist fast;
  std::optional<Netlist> small;
  std::string verilog;  // of the small one
};

Mappings map_to_gates(const Yosys& yosys, bool for_area_too);

}  // namespace warpglass::synthesis
