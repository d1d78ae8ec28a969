// Placing and routing on an FPGA, which alone gives a clock rate there.
#pragma once

#include <string>

#include "tools/synthesis/fpga.h"
#include "tools/synthesis/netlist.h"

namespace warpglass::synthesis {

struct Routing {
  double mhz;
  std::string from, to;  // the cells at the ends of the critical path
};

// Follows map_to_fpga(). Throws InputError for a design that does not fit.
Routing route(const Yosys& yosys, const FpgaFamily& family, const Netlist& elaborated);

}  // namespace warpglass::synthesis
