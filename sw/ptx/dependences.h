// What each instruction of a block must wait for, and how many values are alive after it.
#pragma once

#include "base/isa/target.h"
#include "sw/ptx/flow.h"

namespace warpglass::ptx {

using Pressure = std::array<int, 2>;  // registers and predicates

struct Dependences {
  struct Node {
    Pressure pressure{};
    Pressure new_values{};
    std::vector<unsigned> reads;                            // into `values`, each once
    std::vector<std::pair<unsigned, unsigned>> dependants;  // and the clocks that each must wait
    unsigned waits_for = 0;
    unsigned height = 0;  // clocks from its issue to the end of the block
    bool is_fence = false;
    bool uses_sfu = false;
  };
  // What a register or a group holds from one write to the next.
  struct LiveValue {
    bool is_predicate;
    unsigned words = 1;    // a wide result keeps its place until all of it is dead
    unsigned readers = 0;  // what follows the block counts as one
  };

  std::vector<Node> nodes;  // by instruction
  std::vector<LiveValue> values;
};

// By block.
std::vector<Dependences> find_dependences(const Routine& routine, const Flow& flow,
                                          const isa::Target& target);

}  // namespace warpglass::ptx
