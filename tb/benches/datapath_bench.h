// The bench of an execution unit. Start reading here.
//
//     stimulus ---> driver --->   DUT    ---> scoreboard ---> coverage
//        ^                                        ^              ^
//     UnitBench                              golden model     UnitBench
//
// A UnitBench (unit_bench.h) holds all that is particular to one unit.
#pragma once

#include <cstdint>
#include <span>

#include "tb/benches/bench.h"
#include "tb/benches/dut.h"

namespace warpglass::benches {

// Enough cases to try every corner and to hit every bin many times.
std::uint64_t default_count(isa::Unit unit);

// `operations` are some or all of the unit's legal_operations(). Throws RtlError.
void run_datapath_bench(const DatapathDut& dut, std::span<const isa::Operation> operations,
                        const Plan& plan, Result& result);

}  // namespace warpglass::benches
