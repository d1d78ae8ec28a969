// The check, on random inputs, that netlists do what their source does.
#pragma once

#include <string>
#include <vector>

#include "tools/synthesis/source_model.h"

namespace warpglass::synthesis {

struct Agreement {
  unsigned clocks;
  double compared;  // the share of the outputs' bits. The source leaves the others unknown.
  std::vector<std::string> unchecked;  // the outputs of which no bit was ever compared
};

// Throws RtlError, with the port, clock and inputs, at a difference. It is one too if an output is
// unknown only to synthesis, and if no output is known at all.
Agreement check_equal(SourceModel& source, const Netlist& elaborated,
                      const std::vector<const Netlist*>& netlists, Stimulus stimulus,
                      const Yosys& yosys);

}  // namespace warpglass::synthesis
