// The golden model of the branch unit and of the barrier unit: tb/golden's own thread block, handed
// one instruction at a time with its operands.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "tb/benches/random.h"
#include "tb/golden/block.h"
#include "tb/pins/sm_types.h"

namespace warpglass::benches::control {

// An instruction, and the values that it reads.
struct Case {
  // Whatever the caller does not set is random, since a unit must ignore it.
  Case(isa::Opcode opcode, Random& random);

  isa::Operation operation;
  std::uint32_t immediate = 0;
  isa::LaneMask guard = isa::kAllLanes;
  isa::LaneMask p;
  isa::Row a, b, c;
  bool keeps_d, keeps_p;  // false for RZ, and for PT
};

// What a unit is given for a case, and what it must give back.
struct Execution {
  sm_pins::Operation operation;
  sm_pins::Result result;
  isa::Row data;

  // "warp 3, SYNC at 0x1c, lanes 0000ff00 of 0000ffff"
  std::string describe() const;
};

isa::LaneMask one_of(isa::LaneMask lanes, Random& random);
// Lanes as branches and votes have them: all, none, one, all but one, a run, or any.
isa::LaneMask some_of(isa::LaneMask lanes, Random& random);

// A program of this length. Only its length matters.
std::unique_ptr<simt::Program> blank_program(unsigned instructions);

class GoldenBlock {
 public:
  // `token_bytes` is the room for spills, as in simt::Grid.
  GoldenBlock(simt::Program& program, unsigned threads, unsigned token_bytes = 0);

  simt::Block& block() { return block_; }
  simt::Warp& warp(unsigned index) { return block_.warps()[index]; }

  // The operation for that warp, which is in this `slot` of the SM, before it executes.
  Execution issue(unsigned index, unsigned slot, const Case& test, Random& random);
  // Fills in its result.
  void execute(unsigned index, const Case& test, Execution& execution);

 private:
  simt::Program& program_;
  simt::Grid grid_;
  simt::Block block_{isa::Divergence::kStack};
};

}  // namespace warpglass::benches::control
