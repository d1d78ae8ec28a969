#include "tb/benches/sm/sm_bench.h"

#include <vector>

namespace warpglass::benches {

extern const SmBench kBlockManagerBench, kFrontEndBench, kOperandStageBench, kExecuteStageBench,
    kBranchUnitBench, kBarrierUnitBench, kShuffleUnitBench, kSpecialUnitBench, kLoadStoreUnitBench,
    kCoalescerBench, kSharedBankArbiterBench, kL1CacheBench, kWholeSmBench;

std::span<const SmBench* const> sm_benches() {
  static const std::vector<const SmBench*> all = {
      &kBlockManagerBench,  &kFrontEndBench,    &kOperandStageBench,      &kExecuteStageBench,
      &kBranchUnitBench,    &kBarrierUnitBench, &kShuffleUnitBench,       &kSpecialUnitBench,
      &kLoadStoreUnitBench, &kCoalescerBench,   &kSharedBankArbiterBench, &kL1CacheBench,
      &kWholeSmBench};
  return all;
}

}  // namespace warpglass::benches
