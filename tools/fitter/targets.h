// What each table should hold, and how a value's distance from that is measured.
#pragma once

#include <cstdint>

#include "tb/golden/sfu_tables.h"

namespace warpglass::fitter {

// The function that a table stands for, at an argument that need not be whole.
double ideal_value(golden::SfuTable table, double argument);

// The error of the result that the datapath makes of the table's value `y`, in the measure that PTX
// uses for that function. It is infinite if the result breaks a promise, such as rcp(1) = 1.
double result_error(golden::SfuTable table, std::uint32_t argument, double y, double ideal);

}  // namespace warpglass::fitter
