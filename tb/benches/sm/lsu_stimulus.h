// Constrained-random work for the load/store unit: warps with spaces of awkward sizes, and accesses
// in the patterns that programs make, now and then with a lane at the edge of its space or over it.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "tb/benches/random.h"
#include "tb/benches/sm/lsu_model.h"

namespace warpglass::benches::lsu {

using Offsets = std::array<std::uint32_t, kWarpSize>;

LaneMask random_lanes(Random& random);

// For values of `bytes`, aligned, within a region that has room for `count` of them.
Offsets random_offsets(Random& random, unsigned bytes, unsigned count);

class Stimulus {
 public:
  // It looks in the model's memory, to make operands that match what is there.
  Stimulus(Random& random, Model& model, unsigned warps)
      : random_(random), model_(model), orders_(warps) {}

  // `is_roomy`: each of its spaces has room for plain().
  sm_pins::Start start(unsigned warp, bool is_roomy);
  Instruction any();
  // A load or a store of 32 words in a row, in shared or global memory: one pass.
  Instruction plain(isa::Opcode opcode, isa::Space space);
  Transfer transfer();

 private:
  struct Target {
    isa::Space space;
    std::uint64_t address;
  };
  using Targets = std::array<Target, kWarpSize>;

  isa::Operation random_operation();
  isa::Space random_space(const Instruction& instruction);
  Instruction without_addresses(isa::Operation operation, LaneMask lanes);
  Targets targets_in(isa::Space space, const Instruction& instruction);
  void move_to_an_edge(Target& target, const Instruction& instruction);
  void aim(Instruction& instruction, const Targets& targets);
  void choose_values(Instruction& instruction, const Targets& targets);

  Random& random_;
  Model& model_;
  std::vector<std::uint32_t> orders_;  // by warp
};

}  // namespace warpglass::benches::lsu
