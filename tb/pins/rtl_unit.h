// An execution unit whose results come from verilated RTL. docs/units/README.md has the protocol.
#pragma once

#include <memory>

#include "tb/loader/design.h"
#include "tb/loader/module.h"
#include "tb/pins/execution_unit.h"

namespace warpglass::units {

// The RTL of an execution unit of that many lanes (for the tensor unit, cores).
Design unit_design(isa::Unit unit, unsigned lanes);

// Sends one beat through a fresh `module` and counts the clocks until it comes out.
unsigned measure_depth(Module& module, isa::Unit unit);

std::unique_ptr<ExecutionUnit> make_rtl_unit(std::unique_ptr<Module> module, isa::Unit unit,
                                             unsigned lanes, unsigned depth);

}  // namespace warpglass::units
