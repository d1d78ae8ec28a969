#include "sc_models/chip/retirement_probe.h"

#include <array>
#include <bit>
#include <utility>

#include "sc_models/chip/device.h"
#include "tb/monitor/monitor.h"

namespace warpglass::chip {

RetirementProbe::RetirementProbe(const Config& config, const simt::Allocations& allocations,
                                 Gpu& gpu, Options options)
    : gpu_(gpu),
      allocations_(allocations),
      options_(std::move(options)),
      hot_clocks_per_cycle_(config.sm.hot_clocks_per_cycle),
      early_writes_(config.sms) {
  checker_.emplace(
      lockstep::RetirementChecker::Chip{config.sms, config.sm.warps, config.sm.divergence,
                                        config.sm.hot_mhz, config.memory.memory_bytes(),
                                        config.sfu_tables, options_.approximate_units,
                                        options_.judges ? options_.errors : nullptr},
      allocations, [this](unsigned sm) { return make_observer(sm); });
  for (unsigned sm = 0; sm < config.sms; ++sm) {
    if (follows(sm)) gpu.sms()[sm]->core().open_retirement_port();
  }
  memory::L2Ledger& ledger = gpu.memory().ledger();
  ledger.on_write = [this](const memory::L2Ledger::Write& write) { take(write); };
  ledger.on_host_write = [this](std::uint64_t address, std::span<const std::uint8_t> bytes) {
    if (checker_) checker_->take_host_write(clock(), address, bytes);
  };
}

std::unique_ptr<simt::Observer> RetirementProbe::make_observer(unsigned sm) {
  if (gpu_.sms()[sm]->is_rtl()) return std::make_unique<simt::Monitor>(allocations_, warnings_);
  return options_.make_observer ? options_.make_observer(sm) : nullptr;
}

// The writes of an SM that is not followed are trusted, as the host's are.
void RetirementProbe::take(const memory::L2Ledger::Write& write) {
  if (!checker_) return;
  lockstep::MemoryWrite seen = {.clock = clock(), .line = write.line, .data = write.data};
  if (write.port < gpu_.sms().size() && follows(write.port)) {
    seen.sm = write.port;
    seen.turn = write.tag.turn;
    seen.lanes = write.tag.lanes;
    if (seen.turn > checker_->turns_stepped(write.port) && gpu_.sms()[write.port]->is_rtl()) {
      early_writes_[write.port].push_back({seen.turn, write.line, write.bytes});
    }
  }
  const auto [low, high] = std::bit_cast<std::array<std::uint64_t, 2>>(write.bytes);
  seen.bytes = lockstep::MemoryWrite::Bytes(high) << 64 | lockstep::MemoryWrite::Bytes(low);
  checker_->take(seen);
}

void RetirementProbe::check(memory::Cycle now) {
  try {
    if (checker_) return follow(now);
  } catch (const lockstep::Mismatch& mismatch) {
    if (options_.judges) throw WrongRtl(mismatch, mismatch.sm, mismatch.clock);
    checker_.reset();
  }
  for (sm::Sm* sm : gpu_.sms()) {
    if (!sm->is_rtl()) continue;
    sm->core().events().clear();
    if (const std::optional<simt::Fault>& fault = sm->core().outbox().fault)
      throw simt::Fault(*fault);
  }
}

void RetirementProbe::follow(memory::Cycle now) {
  for (unsigned sm = 0; sm < gpu_.sms().size(); ++sm) {
    if (!follows(sm)) continue;
    std::vector<lockstep::SmEvent>& events = gpu_.sms()[sm]->core().events();
    for (const lockstep::SmEvent& event : events) checker_->take(sm, event);
    events.clear();
  }
  checker_->check(now * hot_clocks_per_cycle_);
  warnings_.touches.clear();  // they come too late; the SM's wrapper has its own
  for (unsigned sm = 0; sm < gpu_.sms().size() && gpu_.sms()[sm]->is_rtl(); ++sm) {
    mark_early_writes(sm);
  }
}

// The golden simulator says what has been written, but it may lag behind a slow load. After a fence
// other SMs may read those bytes, and must not be warned of it.
void RetirementProbe::mark_early_writes(unsigned sm) {
  std::vector<EarlyWrite>& early = early_writes_[sm];
  const std::uint32_t stepped = checker_->turns_stepped(sm);
  std::erase_if(early, [stepped](const EarlyWrite& write) { return write.turn <= stepped; });
  if (!std::exchange(gpu_.sms()[sm]->core().outbox().has_fenced, false)) return;
  for (const EarlyWrite& write : std::exchange(early, {})) {
    const auto [low, high] = std::bit_cast<std::array<std::uint64_t, 2>>(write.bytes);
    warnings_.written.push_back({write.line, low});
    warnings_.written.push_back({write.line + simt::WrittenBytes::kWordBytes, high});
  }
}

void RetirementProbe::check_at_rest(memory::Cycle now) const try {
  if (options_.judges) checker_->check_at_rest(now * hot_clocks_per_cycle_);
} catch (const lockstep::Mismatch& mismatch) {
  throw WrongRtl(mismatch, mismatch.sm, mismatch.clock);
}

void RetirementProbe::end_kernels() {
  if (checker_) checker_->end_kernels();
}

std::vector<simt::Block*> RetirementProbe::blocks(unsigned sm) const {
  return checker_ ? checker_->blocks(sm) : std::vector<simt::Block*>();
}

void RetirementProbe::report(trace::Counters& counters) const {
  counters["lockstep.retirements"] = checked();
  for (unsigned sm = 0; sm < gpu_.sms().size() && gpu_.sms()[sm]->is_rtl(); ++sm) {
    counters["rtl_sm.retired_checked"] += options_.judges ? checker_->checked(sm) : 0;
  }
}

}  // namespace warpglass::chip
