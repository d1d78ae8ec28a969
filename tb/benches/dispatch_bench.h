// The bench of the dispatch unit.
#pragma once

#include <cstdint>

#include "tb/benches/bench.h"
#include "tb/benches/dut.h"

namespace warpglass::benches {

// Enough issues to hit every bin of the presets' shapes.
inline constexpr std::uint64_t kDispatchCases = 500'000;

// Runs two instances side by side, one with each policy. Throws RtlError.
void run_dispatch_bench(const DispatchDut& dut, const Plan& plan, Result& result);

}  // namespace warpglass::benches
