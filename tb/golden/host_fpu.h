// The commonest instructions, on the host's vector FPU. A warp takes less time there than one lane
// does in float_arithmetic.h, which stays the definition, and a test holds the two to the same
// bits.
#pragma once

#include "tb/golden/datapaths.h"

namespace warpglass::golden {

// Evaluates the lanes for which IEEE 754 alone fixes the result, and returns the other active ones.
isa::LaneMask evaluate_on_host(isa::Operation operation, isa::LaneMask active,
                               const isa::Operands& in, isa::Results& out);

}  // namespace warpglass::golden
