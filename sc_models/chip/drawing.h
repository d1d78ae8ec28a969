// How the graphics pipeline fits the rest of a chip.
#pragma once

#include "sc_models/chip/config.h"
#include "sc_models/graphics/pipeline.h"

namespace warpglass::chip {

graphics::ChipShape graphics_shape(const Config& config);

// Adds the loads of the units that graphics shares with compute, from the chip's counters before
// and after the command, and the DRAM clocks that lie between the two.
void add_shared_loads(graphics::Report& report, const Config& config, const trace::Counters& before,
                      const trace::Counters& after, std::uint64_t dram_clocks);

}  // namespace warpglass::chip
