// The events that take some work to describe. None of this runs unless a sink is watching.
#include <algorithm>

#include "sc_models/sm/core.h"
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

void Core::log_issue(const simt::Warp& warp, unsigned port) {
  const unsigned stalled = memory_port_is_full() ? 1U << ports_.index(Port::kMemory) : 0;
  isa::Predecoded needs;
  ports_.predecode(warp.next(), warp.flow().pc() == 0, needs);
  log().issue(warp, now_, {std::uint8_t(port), needs.hold, needs.exclusive, std::uint8_t(stalled)});
}

void Core::log_transfer(const Transfer& transfer) {
  trace::AccessCost& cost = log()
                                .append(Happened::kResult, *transfer.owner, now_ + kCheck,
                                        transfer.instruction, transfer.lanes)
                                .cost;
  const simt::Access& access = transfer.access;
  cost.busy_clocks = float(transfer.busy_clocks);
  if (transfer.is_shuffle) return;
  if (access.shared != 0) {
    cost.passes = cost.ideal_passes = transfer.shared_passes;
    if (cost.passes > 1) {
      cost.ideal_passes = std::min(transfer.shared_passes, conflict_free_passes(access, banks_));
    }
  }
  if (access.global != 0) count_global_sectors(access, cost);
  cost.is_local = access.local != 0;
}

void Core::log_lookup(const simt::TextureAccess& access) {
  log()
      .append(Happened::kResult, access.warp(), now_ + kCheck, &access.instruction(),
              access.lanes())
      .cost.busy_clocks = float(texture_.finished_cycles() * config_.hot_clocks_per_cycle);
}

}  // namespace warpglass::sm
