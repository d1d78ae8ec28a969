// The bench of the dispatch unit.
#pragma once

#include "base/isa/issue.h"
#include "sc_models/units/library.h"
#include "tb/benches/bench.h"

namespace warpglass::benches {

// Enough issues to hit every bin of the presets' shapes.
inline constexpr std::uint64_t kDispatchCases = 500'000;

// Runs two units of that shape side by side, one with each policy. The library must check.
void run_dispatch_bench(units::Library& library, const isa::DispatchShape& shape, const Plan& plan,
                        Result& result);

}  // namespace warpglass::benches
