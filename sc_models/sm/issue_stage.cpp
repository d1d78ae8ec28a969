#include "sc_models/sm/issue_stage.h"

#include <utility>

namespace warpglass::sm {
namespace {

// A warp reads this many bytes of the real chip's code from the instruction cache at a time, and
// keeps them.
constexpr std::uint64_t kFetchBytes = 64;

using PerScheduler = std::array<std::uint8_t, isa::DispatchShape::kMaxSchedulers>;

}  // namespace

IssueStage::IssueStage(const Config& config, const Ports& ports, memory::LoadStoreUnit& caches,
                       std::unique_ptr<units::DispatchUnit> dispatch)
    : config_(config), ports_(ports), caches_(caches), dispatch_(std::move(dispatch)) {
  for (unsigned slot = 0; slot < config.warps; ++slot)
    scheduler_of_[slot] = slot % config.schedulers;
}

void IssueStage::admit(simt::Warp& warp, Cycle now) {
  warps_[warp.seat().slot] = &warp;
  fetched_block_[warp.seat().slot] = 0;
  new_ |= slot_bit(warp);
  if (log_.is_on()) log_.start(warp, now);
  fetch(warp, now);
}

void IssueStage::fetch(simt::Warp& warp, Cycle now) {
  const std::uint64_t address =
      warp.grid().program.address + std::uint64_t{warp.flow().pc()} * sizeof(isa::Word);
  std::uint64_t& fetched = fetched_block_[warp.seat().slot];
  const std::uint64_t block =
      address & -std::min<std::uint64_t>(kFetchBytes * config_.code_scale(), memory::kLineBytes);
  if (fetched != block) caches_.work_for(warp.grid().id);
  if (fetched == block || caches_.fetch(address, now)) {
    fetched = block;
    decoded_ |= slot_bit(warp);
    log_.add(Happened::kDecode, warp, now, &warp.next());
  } else {
    fetching_ |= slot_bit(warp);
    log_.add(Happened::kMiss, warp, now, &warp.next());
  }
}

void IssueStage::offer(unsigned slot) {
  const simt::Warp& warp = *warps_[slot];
  const simt::Decoded* next = &warp.next();
  std::array<isa::Offer, 2> window;
  window[0] = ports_.offer(next[0], warp.flow().pc() == 0);
  if (config_.int_borrows_fp32) {
    ports_.balance(next[0], integer_lead_[scheduler_of_[slot]], window[0]);
  }
  const bool pairs = config_.issue_width == 2 && next[0].kind != simt::Decoded::Kind::kFlow &&
                     next[1].kind != simt::Decoded::Kind::kFlow;
  if (pairs) window[1] = ports_.offer(next[1], false);
  const SlotMask bit = slot_bit(slot);
  dispatch_->offer(slot, {window.data(), pairs ? 2U : 1U}, (new_ & bit) != 0);
  paired_ = pairs ? paired_ | bit : paired_ & ~bit;
  offered_ |= bit;
  decoded_ &= ~bit;
  new_ &= ~bit;
}

// A warp that has just issued goes first, so that it can issue again at once.
void IssueStage::send_offers() {
  PerScheduler sent{};
  for (const SlotMask group : {decoded_ & just_issued_, decoded_ & ~just_issued_}) {
    for (const unsigned slot : isa::each_bit(group)) {
      if (sent[scheduler_of_[slot]]++ < isa::DispatchShape::kOffersPerClock) offer(slot);
    }
  }
}

void IssueStage::send_releases() {
  PerScheduler sent{};
  std::erase_if(releases_, [&](const Release& release) {
    std::uint8_t& count = sent[scheduler_of_[release.slot]];
    if (count == ports_.shape().releases_per_clock()) return false;
    ++count;
    dispatch_->release(release.slot, *release.footprint);
    return true;
  });
}

std::span<const isa::Issue> IssueStage::clock(bool memory_is_full, Cycle now) {
  if (fetching_ != 0 &&
      std::exchange(fills_seen_, caches_.fetch_fills()) != caches_.fetch_fills()) {
    for (const unsigned slot : isa::each_bit(std::exchange(fetching_, 0)))
      fetch(*warps_[slot], now);
  }
  if (std::exchange(memory_was_full_, memory_is_full) == memory_is_full && !busy()) return {};

  send_offers();
  send_releases();
  const auto issues = dispatch_->clock(memory_is_full ? 1U << ports_.index(Port::kMemory) : 0);
  dispatch_idle_ = dispatch_->idle();
  just_issued_ = 0;
  for (const isa::Issue& issue : issues) {
    SlotMask& available = (just_issued_ & slot_bit(issue.warp)) != 0 ? paired_ : offered_;
    if ((available & slot_bit(issue.warp)) == 0) {
      throw RtlError("the dispatch unit issued an instruction that warp {} did not offer",
                     issue.warp);
    }
    available &= ~slot_bit(issue.warp);
    just_issued_ |= slot_bit(issue.warp);
  }
  return issues;
}

}  // namespace warpglass::sm
