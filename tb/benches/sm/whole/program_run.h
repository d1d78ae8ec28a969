// One program on one SM, from its reset until it is at rest again.
//
//                   ┌────────┐ ◀──▶ MockL2 ─────── writes ───────────┐
//   BlockLauncher ─▶│ rtl/sm │ ◀──▶ MockServices                     ▼
//                   └────────┘ ──── retirements ──▶ lockstep::RetirementChecker, WholeCoverage
#pragma once

#include <cstdint>

#include "tb/benches/sm/sm_bench.h"
#include "tb/benches/sm/whole/device_image.h"
#include "tb/benches/sm/whole/whole_coverage.h"

namespace warpglass::benches {

// The seed gives the SM's state at power-up and all the timing around it. Counts the clocks and the
// checked instructions in `result`. Throws RtlError.
void run_program(const SmDut& dut, const Assembly& program, std::uint64_t seed,
                 WholeCoverage& coverage, Result& result);

}  // namespace warpglass::benches
