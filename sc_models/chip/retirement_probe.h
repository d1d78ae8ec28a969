// Joins a chip's SMs and its L2 to the retirement checker. It only listens.
#pragma once

#include "sc_models/chip/gpu.h"
#include "tb/lockstep/retirement_checker.h"

namespace warpglass::chip {

class RetirementProbe {
 public:
  RetirementProbe(const Config& config, const simt::Allocations& allocations, Gpu& gpu,
                  lockstep::RetirementChecker::MakeObserver make_observer = {});

  // Between quanta, with every SM at `now`. These throw WrongRtl.
  void check(memory::Cycle now);
  void check_at_rest(memory::Cycle now) const;
  void end_kernels() { checker_.end_kernels(); }

  std::uint64_t checked() const { return checker_.checked(); }

 private:
  void take(const memory::L2Ledger::Write& write);
  lockstep::Clock clock() const { return gpu_.this_cycle() * hot_clocks_per_cycle_; }

  Gpu& gpu_;
  const unsigned hot_clocks_per_cycle_;
  lockstep::RetirementChecker checker_;
};

}  // namespace warpglass::chip
