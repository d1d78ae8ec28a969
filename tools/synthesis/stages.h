// The size of a netlist, and the depth of each stage of its pipeline.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tools/synthesis/stimulus.h"

namespace warpglass::synthesis {

// Stage N is the logic that ends in the flip-flops and RAMs N clocks from the inputs.
struct Stage {
  unsigned flip_flops = 0;
  unsigned depth = 0;   // gates on the longest path
  std::string deepest;  // the register or port in which that path ends
};

struct GateCost {
  std::uint64_t gates = 0, flip_flops = 0, memory_bits = 0;
  unsigned depth = 0;  // of the deepest stage
  std::vector<Stage> stages;
  Stage outputs;  // the logic between the last flip-flops and the ports
};

// The netlist must have no loop.
GateCost count_stages(const Netlist& netlist, const Resets& resets);

}  // namespace warpglass::synthesis
