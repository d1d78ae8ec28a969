#include "sc_models/sm/issue_stage.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace warpglass::sm {
namespace {

// A warp reads this many bytes of the real chip's code from the instruction cache at a time, and
// keeps them.
constexpr std::uint64_t kFetchBytes = 64;

// Times the issue width: how many instructions fetch keeps ahead of issue.
constexpr unsigned kAhead = 2;

// A barrier takes a scoreboard entry, as if it wrote this predicate, and the instruction behind it
// waits for that. So a warp's buffer can fill while it waits, and the policy then has a choice.
constexpr isa::Footprint kBarrier = {.predicates_written = 1U << (isa::kTruePredicate - 1)};

bool is_plain_barrier(const simt::Decoded& instruction) {
  return instruction.opcode == isa::Opcode::BAR && !instruction.footprint.writes_anything();
}

bool steers(const simt::Decoded& instruction) {
  return instruction.kind == simt::Decoded::Kind::kFlow;
}

bool feeds(const simt::Decoded& earlier, const simt::Decoded& later) {
  const isa::Footprint::Range written = earlier.footprint.write;
  return std::ranges::any_of(later.footprint.reads, [written](isa::Footprint::Range read) {
    return read.count != 0 && unsigned(read.first - written.first) < written.count;
  });
}

}  // namespace

IssueStage::IssueStage(const Config& config, const Ports& ports, memory::LoadStoreUnit& caches,
                       std::unique_ptr<units::DispatchUnit> dispatch)
    : config_(config),
      ports_(ports),
      caches_(caches),
      dispatch_(std::move(dispatch)),
      most_buffered_(kAhead * config.issue_width - 1) {
  for (unsigned slot = 0; slot < config.warps; ++slot) {
    fronts_[slot].scheduler = slot % config.schedulers;
    schedulers_[fronts_[slot].scheduler].slots |= slot_bit(slot);
  }
}

// ---- Fetch ----

void IssueStage::admit(simt::Warp& warp, Cycle now) {
  Front& front = fronts_[warp.seat().slot];
  front.warp = &warp;
  front.fetched_block = 0;
  new_ |= slot_bit(warp);
  if (log_.is_on()) log_.start(warp, now);
  fetch(warp, now);
}

void IssueStage::fetch(simt::Warp& warp, Cycle now) {
  const unsigned slot = warp.seat().slot;
  if ((at_barrier_ & slot_bit(slot)) != 0) {
    at_barrier_ &= ~slot_bit(slot);
    dispatch_->set_at_barrier(slot, false);
  }
  Front& front = fronts_[slot];
  if (std::exchange(front.barrier, nullptr) != nullptr) release(slot, kBarrier);
  if (!std::exchange(front.is_held, false)) {
    front.next = front.fetched_until = &warp.next();
    advance(slot, now);
  } else {
    log_front(slot, now);
  }
}

void IssueStage::fetch_past_barrier(const simt::Warp& warp, Cycle now) {
  Front& front = fronts_[warp.seat().slot];
  if (front.barrier == nullptr) return;
  front.is_held = true;
  front.next = front.fetched_until = front.barrier + 1;
  wait_at_barrier(warp);
  advance(warp.seat().slot, now);
}

void IssueStage::wait_at_barrier(const simt::Warp& warp) {
  at_barrier_ |= slot_bit(warp);
  dispatch_->set_at_barrier(warp.seat().slot, true);
}

// Makes the warp decodable, if its next instruction is wanted and at hand.
inline void IssueStage::advance(unsigned slot, Cycle now) {
  const Front& front = fronts_[slot];
  if (front.next == nullptr || front.buffered > most_buffered_) return;
  if (has_guard(*front.next) && waits_for_guard(slot, now)) return;
  if (front.next < front.fetched_until || fetch_block(slot, now)) decodable_ |= slot_bit(slot);
  if (front.buffered == 0) log_front(slot, now);
}

// Says what stands between the warp and its next issue. A wait for decode counts as one for issue.
inline void IssueStage::log_front(unsigned slot, Cycle now) {
  const Front& front = fronts_[slot];
  if (!log_.is_on() || front.is_held) return;
  if (front.buffered != 0 || (decodable_ & slot_bit(slot)) != 0) {
    log_.add(Happened::kDecode, *front.warp, now + kCheck, &front.warp->next());
  } else if ((missed_ & slot_bit(slot)) != 0) {
    log_.add(Happened::kMiss, *front.warp, now + kCheck, &front.warp->next());
  }
}

bool IssueStage::has_guard(const simt::Decoded& instruction) const {
  return instruction.guard.index != isa::kTruePredicate && config_.guard_clocks != 0;
}

// A guard is read before issue, so its predicate cannot come from the bypass. While its comparison
// is still in the buffer, each issue of the warp asks again.
bool IssueStage::waits_for_guard(unsigned slot, Cycle now) {
  const Front& front = fronts_[slot];
  const unsigned guard = front.next->guard.index;
  for (const simt::Decoded& earlier : std::span(front.next - front.buffered, front.next)) {
    if ((earlier.footprint.predicates_written >> guard & 1) != 0) return true;
  }
  if (front.guard_ready[guard] <= now + kCheck) return false;
  guarded_ |= slot_bit(slot);
  next_unguarded_ = std::min(next_unguarded_, front.guard_ready[guard] - kCheck);
  return true;
}

bool IssueStage::fetch_block(unsigned slot, Cycle now) {
  Front& front = fronts_[slot];
  const simt::Grid& grid = front.warp->grid();
  const std::uint64_t address =
      grid.program.address + (front.next - grid.program.code.data()) * sizeof(isa::Word);
  const auto bytes =
      std::min<std::uint64_t>(kFetchBytes * config_.code_scale(), memory::kLineBytes);
  const std::uint64_t block = address & -bytes;
  if (front.fetched_block != block) {
    caches_.work_for(grid.id);
    if (!caches_.fetch(address, now)) {
      missed_ |= slot_bit(slot);
      return false;
    }
  }
  front.fetched_block = block;
  const auto& code = grid.program.code;
  front.fetched_until =
      front.next + std::min<std::size_t>((block + bytes - address) / sizeof(isa::Word),
                                         code.data() + code.size() - front.next);
  return true;
}

// ---- Decode ----

inline void IssueStage::decode(unsigned slot, Cycle now) {
  Front& front = fronts_[slot];
  const simt::Decoded* next = front.next;
  const bool both = config_.issue_width == 2 && !steers(next[0]) &&
                    next + 1 < front.fetched_until && !has_guard(next[1]);
  const unsigned count = both ? 2 : 1;
  const simt::Decoded* start = front.warp->grid().program.code.data();
  std::array<isa::Predecoded, isa::DispatchShape::kMaxIssueWidth> instructions;
  for (unsigned i = 0; i < count; ++i) {
    ports_.predecode(next[i], next + i == start, instructions[i]);
    if (is_plain_barrier(next[i])) {
      instructions[i].footprint.predicates_written = kBarrier.predicates_written;
    }
    if (config_.int_borrows_fp32) {
      ports_.balance(next[i], schedulers_[front.scheduler].integer_lead, instructions[i]);
    }
  }
  if (front.is_held) instructions[0].footprint.predicates_read |= kBarrier.predicates_written;
  const SlotMask bit = slot_bit(slot);
  if (!dispatch_->decode(slot, {instructions.data(), count}, (new_ & bit) != 0)) {
    refused_ |= bit;
    return;
  }
  front.buffered += count;
  front.next = steers(next[count - 1]) ? nullptr : next + count;
  decodable_ &= ~bit;
  empty_ &= ~bit;
  new_ &= ~bit;
  refused_ &= ~bit;
  advance(slot, now);
}

// ---- Release ----

void IssueStage::release(unsigned slot, const isa::Footprint& footprint) {
  const unsigned scheduler = fronts_[slot].scheduler;
  if (schedulers_[scheduler].releases == ports_.shape().releases_per_clock()) {
    return late_releases_.push_back({slot, footprint});
  }
  ++schedulers_[scheduler].releases;
  releasing_ |= 1U << scheduler;
  dispatch_->release(slot, footprint, isa::Released::kResult);
}

void IssueStage::send_late_releases() {
  const std::size_t waiting = late_releases_.size();
  for (std::size_t i = 0; i < waiting; ++i) {
    const Release late = late_releases_[i];
    release(late.slot, late.footprint);
  }
  late_releases_.erase(late_releases_.begin(), late_releases_.begin() + std::ptrdiff_t(waiting));
}

// ---- Issue ----

std::span<const isa::Issue> IssueStage::clock(bool memory_is_full, Cycle now) {
  if (missed_ != 0 && std::exchange(fills_seen_, caches_.fetch_fills()) != caches_.fetch_fills()) {
    for (const unsigned slot : isa::each_bit(std::exchange(missed_, 0))) advance(slot, now);
  }
  if (next_unguarded_ <= now) {
    next_unguarded_ = memory::kNever;
    for (const unsigned slot : isa::each_bit(std::exchange(guarded_, 0))) advance(slot, now);
  }
  if (std::exchange(memory_was_full_, memory_is_full) == memory_is_full && !busy()) return {};

  // New warps go first, in order of age; then a greedy one that is about to issue again;
  // then those with an empty buffer. Otherwise they take turns.
  const SlotMask just_issued = std::exchange(just_issued_, 0) & ~refused_;
  for (SlotMask waiting = decodable_; waiting != 0;) {
    Scheduler& scheduler = schedulers_[fronts_[std::countr_zero(waiting)].scheduler];
    SlotMask best = waiting & scheduler.slots;
    waiting &= ~best;
    if ((best & new_ & ~refused_) != 0) {
      best &= new_ & ~refused_;
    } else if ((best & just_issued) != 0) {
      best &= just_issued;
    } else {
      if ((best & empty_ & ~refused_) != 0) best &= empty_ & ~refused_;
      if ((best & scheduler.after_last) != 0) best &= scheduler.after_last;
    }
    const unsigned slot = std::countr_zero(best);
    scheduler.after_last = ~SlotMask{1} << slot;
    decode(slot, now);
  }

  const auto issues = dispatch_->clock(memory_is_full ? 1U << ports_.index(Port::kMemory) : 0);
  dispatch_idle_ = dispatch_->idle();
  for (const unsigned scheduler : isa::each_bit(std::exchange(releasing_, 0))) {
    schedulers_[scheduler].releases = 0;
  }
  if (!late_releases_.empty()) send_late_releases();
  return issues;
}

void IssueStage::issued(unsigned slot, const simt::Decoded& instruction, Cycle now) {
  Front& front = fronts_[slot];
  if (instruction.footprint.predicates_written != 0 &&
      instruction.kind == simt::Decoded::Kind::kArithmetic) {
    front.guard_ready[instruction.predicate_out] = now + config_.cycles(config_.guard_clocks);
  }
  const SlotMask bit = slot_bit(slot);
  if (is_plain_barrier(instruction)) front.barrier = &instruction;
  if (--front.buffered != 0) {
    if (config_.policy == isa::IssuePolicy::kGreedyThenOldest &&
        !feeds(instruction, (&instruction)[1])) {
      just_issued_ |= bit;
    }
  } else {
    empty_ |= bit;
  }
  log_front(slot, now);
  if (((decodable_ | missed_ | guarded_) & bit) == 0) advance(slot, now);
}

}  // namespace warpglass::sm
