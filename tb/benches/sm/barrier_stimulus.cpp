#include "tb/benches/sm/barrier_stimulus.h"

#include <bit>

namespace warpglass::benches::control {
namespace {

using isa::BarrierMode;
using isa::Opcode;

enum Cause { kAllArrived, kEnoughArrived, kExited };
enum Arrival { kSync, kArrive, kTwice, kNoLane, kBeforeAllStarted, kTooManyExpected };
enum BadOperand { kSixteen, kHighBit, kPartOfWarp };
enum VoteStyle { kAllFor, kAllAgainst, kRareAgainst, kRareFor, kMixed, kVoteStyles };

}  // namespace

BarrierBins::BarrierBins(Coverage& coverage)
    : barriers(coverage.add("barrier released", numbered(simt::Block::kBarriers))),
      releases(coverage.add("warps released", {"all arrived", "enough arrived", "by an exit"},
                            {"1", "2 or more"})),
      exits(coverage.add("barriers that an exit releases", {"0", "1", "2 or more"})),
      arrivals(coverage.add("BAR", {".SYNC", ".ARRIVE", "a second time", "no lane",
                                    "before all have started", "more threads than any block"})),
      votes(coverage.add("B2R", {"has not waited", "none for", "some for", "all for"},
                         {".ALL", ".ANY"})),
      faults(coverage.add("fault", {"barrier 16", "a higher barrier", "part of a warp"})) {}

BlockWalk::BlockWalk(simt::Program& program, unsigned threads, Random& random, BarrierBins& bins)
    : random_(random),
      bins_(bins),
      golden_(program, threads),
      live_(isa::first_lanes(golden_.block().warps().size())),
      steps_left_(random.below(20 * std::popcount(live_))),
      vote_style_(random.below(kVoteStyles)) {
  golden_.block().set_observer(*this);
  for (Barrier& barrier : barriers_) {
    const unsigned warps = random.one_in(2) ? 0 : random.between(1, std::popcount(live_));
    barrier.usual_threads = warps * isa::kWarpSize;
  }
  favourites_.resize(random.pick({1, 1, 2, 3, 16}));
  for (unsigned& barrier : favourites_) barrier = random.below(kBarriers);
}

// ---- Stimulus ----

bool BlockWalk::is_last_to_run(unsigned index) const {
  std::uint32_t running = live_;
  for (const Barrier& barrier : barriers_) running &= ~barrier.waiting;
  return running == 1U << index;
}

std::optional<unsigned> BlockWalk::barrier_with_waiters() const {
  for (unsigned id = 0; id < kBarriers; ++id) {
    if (barriers_[id].waiting != 0) return id;
  }
  return std::nullopt;
}

bool BlockWalk::chooses_to_exit(unsigned index) {
  if (!random_.one_in(steps_left_ == 0 ? 2 : 64)) return false;
  const std::uint32_t others = live_ & ~(1U << index);
  if (const auto id = barrier_with_waiters(); id && is_last_to_run(index)) {
    if (!barriers_[*id].is_for_all || barriers_[*id].waiting != others) return false;
  }
  live_ = others;
  return true;
}

Case BlockWalk::choose(unsigned index) {
  steps_left_ -= steps_left_ != 0 ? 1 : 0;
  Case test(random_.one_in(4) ? Opcode::B2R : Opcode::BAR, random_);
  const isa::LaneMask active = golden_.warp(index).flow().active();
  if (random_.one_in(4)) test.guard = some_of(active, random_);
  if (test.operation.opcode == Opcode::B2R) {
    test.operation.mods.mode = isa::mode(random_.pick({isa::VoteMode::kAll, isa::VoteMode::kAny}));
    return test;
  }

  const isa::LaneMask lanes = active & test.guard;
  const isa::LaneMask rare = random_.one_in(8) ? one_of(active, random_) : 0;
  const std::array<isa::LaneMask, kVoteStyles> votes = {isa::kAllLanes, 0, ~rare, rare, test.p};
  test.p = (votes[vote_style_] & lanes) | (test.p & ~lanes);

  const bool waits = !random_.one_in(5);
  test.operation.mods.mode = isa::mode(waits ? BarrierMode::kSync : BarrierMode::kArrive);
  if (lanes == 0) return test;

  // Only the lowest lane's operands count.
  std::uint32_t& id = test.a[std::countr_zero(lanes)];
  std::uint32_t& threads = test.b[std::countr_zero(lanes)];
  id = random_.pick(favourites_);
  threads = barriers_[id].usual_threads;
  if (random_.one_in(32)) threads ^= 1U << random_.between(5, 31);
  if (waits && is_last_to_run(index)) {
    id = barrier_with_waiters().value_or(id);
    const Barrier& barrier = barriers_[id];
    const bool all_are_there = (barrier.waiting | 1U << index) == live_;
    const unsigned warps = std::popcount(barrier.waiting | barrier.arrived | 1U << index);
    threads = all_are_there && barrier.usual_threads == 0 ? 0 : warps * isa::kWarpSize;
  }

  if (random_.one_in(64)) {
    id = random_.pick({kBarriers, id | 1U << random_.between(4, 31)});
  } else if (random_.one_in(64)) {
    threads |= 1U << random_.below(5);
  } else {
    barriers_[id].is_for_all = threads == 0;
    if (waits) barriers_[id].waiting |= 1U << index;
  }
  return test;
}

// ---- What is expected ----

std::uint32_t BlockWalk::take_released() {
  const auto released = std::uint32_t(golden_.block().take_released());
  for (Barrier& barrier : barriers_) barrier.waiting &= ~released;
  return released;
}

void BlockWalk::on_release(unsigned id, std::uint32_t /*warps*/, bool /*is_for_all*/) {
  barriers_[id].arrived = 0;
  bins_.barriers.hit(id);
  ++releases_;
}

std::uint32_t BlockWalk::exit(unsigned index) {
  Execution unused{};
  releases_ = 0;
  golden_.execute(index, Case(Opcode::EXIT, random_), unused);
  const std::uint32_t released = take_released();
  bins_.releases.hit_if(released != 0, kExited, std::popcount(released) > 1);
  bins_.exits.hit(bucket(releases_, {1, 2}));
  return released;
}

std::uint32_t BlockWalk::execute(unsigned index, const Case& test, Execution& execution) {
  const isa::LaneMask lanes = execution.operation.ticket.lanes;
  if (test.operation.opcode == Opcode::B2R) {
    const auto [cast, in_favour] = golden_.warp(index).barrier_votes();
    bins_.votes.hit(bucket(cast == 0 ? -1 : std::int64_t{in_favour}, {0, 1, cast}),
                    test.operation.mods.mode);
    golden_.execute(index, test, execution);
    return 0;
  }

  bins_.arrivals.hit_if(lanes == 0, kNoLane);
  if (lanes != 0) note_arrival(index, test, std::countr_zero(lanes));
  golden_.execute(index, test, execution);
  if (execution.result.fault != sm_pins::Fault::kNone) return 0;

  const std::uint32_t released = take_released();
  if (released != 0) {
    const bool is_for_all = test.b[std::countr_zero(lanes)] == 0;
    bins_.releases.hit(is_for_all ? kAllArrived : kEnoughArrived, std::popcount(released) > 1);
  }
  const bool goes_on = golden_.warp(index).flow().active() != 0;
  return released | (goes_on ? 1U << index : 0);
}

void BlockWalk::note_arrival(unsigned index, const Case& test, unsigned lane) {
  const std::uint32_t id = test.a[lane], threads = test.b[lane];
  if (id >= kBarriers) return bins_.faults.hit(id == kBarriers ? kSixteen : kHighBit);
  if (threads % isa::kWarpSize != 0) return bins_.faults.hit(kPartOfWarp);

  const bool waits = test.operation.mods.mode_as<BarrierMode>() == BarrierMode::kSync;
  bins_.arrivals.hit(waits ? kSync : kArrive);
  bins_.arrivals.hit_if(isa::has_lane(barriers_[id].arrived, index), kTwice);
  bins_.arrivals.hit_if(!have_all_started_ && threads == 0, kBeforeAllStarted);
  bins_.arrivals.hit_if(threads >= 1U << 16, kTooManyExpected);
  barriers_[id].arrived |= 1U << index;
}

}  // namespace warpglass::benches::control
