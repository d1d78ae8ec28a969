// What the load/store unit's bench must have seen before the unit counts as tested.
#pragma once

#include "tb/benches/coverage.h"
#include "tb/benches/sm/lsu_checker.h"

namespace warpglass::benches::lsu {

enum class Situation {
  kQueueFull,
  kQueueRefuses,
  kLineStalls,
  kBankStalls,
  kResultStalls,
  kAnswerWaits,
  kHostIsSlow,
  kWarpStartsMeanwhile,
  kSpillPassesBlockedResults
};

class Bins {
 public:
  explicit Bins(Coverage& coverage);

  void sample(const InFlight& retired);
  void sample(const Transfer& transfer);
  void sample(Situation situation, bool occurs = true) { situations_.hit_if(occurs, situation); }

 private:
  void sample_access(const Instruction& instruction, const Outcome& outcome);
  void sample_atomic(const Instruction& instruction, const Outcome& outcome);

  CoverPoint &loads_, &stores_, &integer_atomics_, &float_atomics_, &passes_, &oddities_, &faults_,
      &fences_, &transfers_, &situations_;
  std::uint64_t newest_retired_ = 0;
};

}  // namespace warpglass::benches::lsu
