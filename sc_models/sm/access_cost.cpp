#include "sc_models/sm/access_cost.h"

#include <algorithm>

#include "sc_models/memory/line.h"
#include "sc_models/sm/shared_memory.h"

namespace warpglass::sm {
namespace {

// What the same lanes would take on consecutive words.
unsigned conflict_free_passes(const simt::Access& access, const memory::Config::Shared& banks) {
  simt::Access spread;
  spread.operation = access.operation;
  spread.shared = access.shared;
  const unsigned stride = 4 * isa::words_of(access.operation.mods.type);
  for (unsigned lane = 0; lane < isa::kWarpSize; ++lane) spread.address[lane] = lane * stride;
  return memory::shared_passes(spread, banks);
}

void count_global_sectors(const simt::Access& access, trace::AccessCost& cost) {
  std::array<std::uint64_t, isa::kWarpSize> sorted;
  auto* end = sorted.begin();
  for (const unsigned lane : isa::each_bit(access.global)) *end++ = access.address[lane];
  if (!std::is_sorted(sorted.begin(), end)) std::sort(sorted.begin(), end);
  unsigned addresses = 1, sectors = 1, lines = 1;
  for (const auto* at = sorted.begin() + 1; at < end; ++at) {
    addresses += at[0] != at[-1] ? 1 : 0;
    sectors += (at[0] ^ at[-1]) >= memory::kSectorBytes ? 1 : 0;
    lines += (at[0] ^ at[-1]) >= memory::kLineBytes ? 1 : 0;
  }
  const unsigned bytes = addresses * isa::bytes_of(access.operation.mods.type);
  cost.sectors = sectors;
  cost.lines = lines;
  cost.ideal_sectors = (bytes + memory::kSectorBytes - 1) / memory::kSectorBytes;
}

}  // namespace

trace::AccessCost cost_of(const simt::Access& access, unsigned passes,
                          const memory::Config::Shared& banks) {
  trace::AccessCost cost;
  if (access.shared != 0) {
    cost.passes = cost.ideal_passes = passes;
    if (passes > 1) cost.ideal_passes = std::min(passes, conflict_free_passes(access, banks));
  }
  if (access.global != 0) count_global_sectors(access, cost);
  cost.is_local = access.local != 0;
  return cost;
}

}  // namespace warpglass::sm
