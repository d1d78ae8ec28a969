// The C++ twin of an execution unit: the golden model behind a delay line as deep as the RTL.
#pragma once

#include <memory>

#include "tb/golden/datapaths.h"
#include "tb/pins/execution_unit.h"

namespace warpglass::units {

// In hot clocks. A test holds it equal to the RTL's.
unsigned twin_depth(isa::Unit unit);

std::unique_ptr<ExecutionUnit> make_twin(const golden::Datapaths& datapaths, isa::Unit unit,
                                         unsigned lanes);

}  // namespace warpglass::units
