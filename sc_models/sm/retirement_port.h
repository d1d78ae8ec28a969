// Writes down what the modelled SM does, as the records that the retirement checker takes.
#pragma once

#include <cstdint>
#include <vector>

#include "base/simt/access.h"
#include "sc_models/memory/queues.h"
#include "tb/lockstep/retirement.h"

namespace warpglass::sm {

class RetirementPort {
 public:
  RetirementPort(unsigned warps, unsigned hot_clocks_per_cycle)
      : hot_clocks_per_cycle_(hot_clocks_per_cycle), in_flight_(warps) {}

  void start_block(simt::Block& block, std::uint64_t index, const simt::Exchange* exchange,
                   memory::Cycle now);
  void end_block(const simt::Block& block, const simt::Exchange* exchange, memory::Cycle now);
  void end_grid(const simt::Grid& grid, memory::Cycle now);

  // Before the warp moves past its next instruction.
  void issue(const simt::Warp& warp, memory::Cycle now);
  // An instruction that takes a turn has it now. Returns its number.
  std::uint32_t take_turn(const simt::Warp& warp, const simt::Decoded& instruction,
                          const simt::Access* access = nullptr);
  // Its results are in the register file, and are read from there. `turn` tells apart two accesses
  // from one PC.
  void retire(const simt::Party& done, memory::Cycle now, std::uint32_t turn = 0);

  // The chip empties this between quanta.
  std::vector<lockstep::SmEvent>& events() { return events_; }

 private:
  const unsigned hot_clocks_per_cycle_;
  std::vector<std::vector<lockstep::Retirement>> in_flight_;  // by slot, the oldest first
  std::uint32_t turns_ = 0;
  std::vector<lockstep::SmEvent> events_;
};

}  // namespace warpglass::sm
