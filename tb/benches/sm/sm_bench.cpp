#include "tb/benches/sm/sm_bench.h"

#include <vector>

namespace warpglass::benches {

// The front end
extern const SmBench kFrontEndBench;

// Operands
extern const SmBench kOperandStageBench;

// Control
extern const SmBench kBranchUnitBench, kBarrierUnitBench;

// The load/store unit
extern const SmBench kLoadStoreUnitBench, kCoalescerBench, kSharedBankArbiterBench;

// The L1
extern const SmBench kL1CacheBench;

// Launch, arithmetic, shuffles and special registers
extern const SmBench kBlockManagerBench;
extern const SmBench kExecuteStageBench;
extern const SmBench kShuffleUnitBench;
extern const SmBench kSpecialUnitBench;

// The whole
extern const SmBench kWholeSmBench;

std::span<const SmBench* const> sm_benches() {
  static const std::vector<const SmBench*> all = {
      // The front end
      &kFrontEndBench,

      // Operands
      &kOperandStageBench,

      // Control
      &kBranchUnitBench,
      &kBarrierUnitBench,

      // The load/store unit
      &kLoadStoreUnitBench,
      &kCoalescerBench,
      &kSharedBankArbiterBench,

      // The L1
      &kL1CacheBench,

      // Launch, arithmetic, shuffles and special registers
      &kBlockManagerBench, &kExecuteStageBench, &kShuffleUnitBench, &kSpecialUnitBench,

      // The whole
      &kWholeSmBench,
  };
  return all;
}

}  // namespace warpglass::benches
