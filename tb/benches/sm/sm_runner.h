// What `verify`, `mutate` and `coverage` do alike with any bench of sm_bench.h.
#pragma once

#include <string_view>

#include "tb/benches/sm/sm_bench.h"
#include "tb/waves/waves.h"

namespace warpglass::benches {

// Null if there is none.
const SmBench* sm_bench_named(std::string_view name);

// Its instances go to the waves, if there are any, at result.cycles, for as long as result.seed
// stays what it is now.
SmDut with_waves(const SmDut& dut, units::Waves* waves, const Result& result);

// Runs the bench, and then briefly from other starts (other_starts.h). Throws RtlError.
void run_sm_bench(const SmBench& bench, const SmDut& dut, const Plan& plan, Result& result,
                  bool has_unknowns, units::Waves* waves);

}  // namespace warpglass::benches
