// Shows how the RTL came to a result.
#pragma once

#include <string>

#include "tools/eval/machine.h"

namespace warpglass::eval {

// Each machine instruction with its values; if the library has probes, the first one's pipeline
// stages; and for floating point, the exact result and the error.
std::string explain(Machine& machine, const Program& program, const Inputs& inputs);

}  // namespace warpglass::eval
