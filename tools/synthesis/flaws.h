// What makes a source no synchronous circuit, so that no figure for it would be true.
#pragma once

#include "tools/synthesis/netlist.h"

namespace warpglass::synthesis {

// Throws InputError for a net that has two drivers, or that has none and reaches an output.
void refuse_bad_drivers(const Netlist& elaborated, const Yosys& yosys);

// Throws RtlError for a latch or a combinational loop that is left after optimization.
void refuse_feedback(const Netlist& mapped, const Netlist& elaborated, const Yosys& yosys);

}  // namespace warpglass::synthesis
