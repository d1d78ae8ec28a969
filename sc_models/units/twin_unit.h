// The C++ twin of an execution unit: the golden model behind a delay line as deep as the RTL.
#pragma once

#include <memory>

#include "tb/golden/datapaths.h"
#include "tb/pins/execution_unit.h"

namespace warpglass::units {

std::unique_ptr<ExecutionUnit> make_twin(const golden::Datapaths& datapaths, isa::Unit unit,
                                         unsigned lanes);

}  // namespace warpglass::units
