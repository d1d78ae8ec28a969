// The bins of the front end's bench. Each is something seen at the ports.
#pragma once

#include <cstdint>

#include "tb/benches/coverage.h"
#include "tb/benches/sm/front_end_model.h"

namespace warpglass::benches::front_end {

enum class Hazard { kReadOfRegister, kWriteOfRegister, kReadOfPredicate, kWriteOfPredicate };

enum class Situation {
  kEverySlotLive,
  kSeveralKernels,
  kScoreboardNearlyFull,
  kManyInFlight,
  kTwoOfAWarpRetire,
  kAllSchedulersIssue,
  kLongRefusal,
  kLongMemoryStall,
  kExitBeforeRetirement,
  kExitAfterRetirement,
  kCodeInvalidatedDuringRead,
  kParametersInvalidatedDuringRead,
  kInvalidatedBesideOtherWarps,
  kFillsOutOfOrder,
  kCodeEvicted,
  kParameterBeyond4Kb,
  kIdleWhileReading,
};

class Bins {
 public:
  explicit Bins(Coverage& coverage);

  void sample(const Expected& expected, const Kernel& kernel);

  // An instruction has come only a few clocks after the retirement that it had to wait for.
  void sample(Hazard hazard) { hazards_.hit(hazard); }
  void sample_if(bool happens, Situation situation) { situations_.hit_if(happens, situation); }

 private:
  CoverPoint &opcodes_, &sources_, &results_, &hazards_, &situations_;
};

}  // namespace warpglass::benches::front_end
