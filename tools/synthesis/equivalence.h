// The check, on random inputs, that netlists do what their source does.
#pragma once

#include <vector>

#include "tools/synthesis/source_model.h"

namespace warpglass::synthesis {

struct Agreement {
  unsigned clocks;
  double compared;  // the share of the outputs' bits. The source leaves the others unknown.
};

// Throws RtlError, with the port, clock and inputs, at a difference.
Agreement check_equal(SourceModel& source, const Netlist& elaborated,
                      const std::vector<const Netlist*>& netlists, Stimulus stimulus,
                      const Yosys& yosys);

}  // namespace warpglass::synthesis
