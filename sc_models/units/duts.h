// A library's units, in the form in which a bench takes them. Each is built before it is returned,
// and the library must outlive it.
#pragma once

#include "sc_models/units/library.h"
#include "tb/benches/block_bench.h"
#include "tb/benches/dut.h"
#include "tb/benches/sm/sm_bench.h"

namespace warpglass::units {

benches::DatapathDut datapath_dut(Library& library, isa::Unit unit, unsigned lanes);

benches::BlockDut block_dut(Library& library, const ArithmeticBlock& block);

// The library must check.
benches::DispatchDut dispatch_dut(Library& library, const isa::DispatchShape& shape);

benches::SmDut sm_dut(Library& library, const benches::SmBench& bench, const sm_pins::Shape& shape);

}  // namespace warpglass::units
