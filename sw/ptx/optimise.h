// From a lowered routine to one that is ready to be assembled.
#pragma once

#include "base/isa/target.h"
#include "sw/ptx/assemble.h"
#include "sw/ptx/constant_bank.h"

namespace warpglass::ptx {

// Runs every pass. The routine may use the registers from `first` to below `limit`.
AllocatedRoutine optimise(Routine routine, const isa::Target& target, ConstantBank& bank,
                          unsigned first, unsigned limit);

}  // namespace warpglass::ptx
