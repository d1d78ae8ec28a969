// The dispatch unit whose decisions come from verilated RTL. Library::make_dispatch makes one.
#pragma once

#include "base/isa/issue.h"
#include "tb/loader/design.h"

namespace warpglass::units {

// The policy is an input of the RTL, so it is no part of the design.
Design dispatch_design(const isa::DispatchShape& shape);

}  // namespace warpglass::units
