// State that has no reset, and each 'x, is drawn at random as an instance starts. A bit of it that
// matters is right by luck in half of all starts, so a bench that has passed is run from more.
#pragma once

#include <functional>

#include "tb/benches/bench.h"

namespace warpglass::benches {

// Calls `run` with each of the next 15 seeds and a smaller count, and with coverage that is thrown
// away. A failure leaves its seed in `result`, and is then found by the main run of that seed.
void try_other_starts(const Plan& plan, bool has_unknowns, Result& result,
                      const std::function<void(const Plan&, Coverage&)>& run);

}  // namespace warpglass::benches
