#include "sc_models/chip/retirement_probe.h"

#include <utility>

#include "sc_models/chip/device.h"

namespace warpglass::chip {

RetirementProbe::RetirementProbe(const Config& config, const simt::Allocations& allocations,
                                 Gpu& gpu, lockstep::RetirementChecker::MakeObserver make_observer)
    : gpu_(gpu),
      hot_clocks_per_cycle_(config.sm.hot_clocks_per_cycle),
      checker_({config.sms, config.sm.warps, config.sm.divergence, config.sm.hot_mhz,
                config.memory.memory_bytes(), config.sfu_tables},
               allocations, std::move(make_observer)) {
  for (sm::Sm* sm : gpu.sms()) sm->core().open_retirement_port();
  memory::L2Ledger& ledger = gpu.memory().ledger();
  ledger.on_write = [this](const memory::L2Ledger::Write& write) { take(write); };
  ledger.on_host_write = [this](std::uint64_t address, std::span<const std::uint8_t> bytes) {
    checker_.take_host_write(clock(), address, bytes);
  };
}

void RetirementProbe::take(const memory::L2Ledger::Write& write) {
  lockstep::MemoryWrite seen = {.clock = clock(),
                                .turn = write.tag.turn,
                                .lanes = write.tag.lanes,
                                .line = write.line,
                                .data = write.data};
  if (write.port < gpu_.sms().size()) seen.sm = write.port;
  for (unsigned i = 0; i < memory::kLineBytes; ++i) seen.bytes[i] = write.bytes.has(i);
  checker_.take(seen);
}

void RetirementProbe::check(memory::Cycle now) try {
  for (unsigned sm = 0; sm < gpu_.sms().size(); ++sm) {
    std::vector<lockstep::SmEvent>& events = gpu_.sms()[sm]->core().retirement_port()->events();
    for (const lockstep::SmEvent& event : events) checker_.take(sm, event);
    events.clear();
  }
  checker_.check(now * hot_clocks_per_cycle_);
} catch (const lockstep::Mismatch& mismatch) {
  throw WrongRtl(mismatch, mismatch.sm, mismatch.clock);
}

void RetirementProbe::check_at_rest(memory::Cycle now) const try {
  checker_.check_at_rest(now * hot_clocks_per_cycle_);
} catch (const lockstep::Mismatch& mismatch) {
  throw WrongRtl(mismatch, mismatch.sm, mismatch.clock);
}

}  // namespace warpglass::chip
