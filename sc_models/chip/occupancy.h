// How many of a launch's blocks an SM holds, and what each takes.
#pragma once

#include <cstdint>

#include "base/simt/launch.h"
#include "sc_models/chip/config.h"

namespace warpglass::chip {

// Of one block, or of all that are resident.
struct Resources {
  unsigned blocks = 0;
  unsigned warps = 0;
  unsigned registers = 0;
  unsigned shared_bytes = 0;
};

struct Occupancy {
  unsigned blocks = 0;     // an SM; 0 if one does not fit
  Resources block;         // rounded up to the allocation units
  unsigned shared_kb = 0;  // of the SM's memory, while these blocks run
  Resources room;          // the blocks that each resource alone allows; 0 where none is used
};

Occupancy occupancy(const Config& config, const simt::Launch& launch);

simt::Dim3 max_block(const Config& config);
simt::Dim3 max_grid(const Config& config);
unsigned max_shared_bytes(const Config& config, bool on_request);

// Throws a Fault that says which limit the launch is past.
void check_launch(const Config& config, const simt::Launch& launch);

}  // namespace warpglass::chip
