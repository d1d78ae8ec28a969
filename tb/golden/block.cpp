#include "tb/golden/block.h"

#include <algorithm>

namespace warpglass::simt {

void Block::start(const Grid& grid, std::uint64_t index, Seat seat, std::uint64_t free_slots,
                  Exchange* exchange) {
  grid_ = &grid;
  coordinates_ = grid.blocks.at(index);
  warp_count_ = grid.warps_per_block();
  live_warps_ = isa::first_lanes(warp_count_);
  slots_ = 0;
  released_ = 0;
  // Padded, since a read may start inside and end just outside.
  shared_.assign(grid.shared_bytes + isa::bytes_of(isa::Type::kB128), 0);
  for (const unsigned id : isa::each_bit(std::exchange(barriers_in_use_, 0))) barriers_[id] = {};
  while (warps_.size() < warp_count_) warps_.emplace_back(divergence_);
  for (unsigned i = 0; i < warp_count_; ++i) {
    seat.slot = std::countr_zero(free_slots & ~slots_);
    slots_ |= std::uint64_t{1} << seat.slot;
    warps_[i].start(*this, grid, i, seat);
  }
  exchange_ = exchange;
  if (exchange != nullptr) {
    std::ranges::copy(exchange->shared, shared_.begin());
    warps_[0].flow().start(isa::first_lanes(exchange->threads));
  }
  observer_->on_start(*this);
}

Exchange* Block::give_back() {
  if (exchange_ != nullptr) {
    std::copy_n(shared_.begin(), exchange_->shared.size(), exchange_->shared.begin());
  }
  return std::exchange(exchange_, nullptr);
}

void Block::arrive(Warp& warp, const Decoded& instruction, LaneMask lanes) {
  isa::Operands in;
  warp.read(instruction, in);
  const unsigned first = std::countr_zero(lanes);
  const std::uint32_t id = in.sources[0][0][first], threads = in.sources[1][0][first];
  if (id >= kBarriers || threads % isa::kWarpSize != 0) {
    const std::string what = fmt::format(
        "barrier {} for {} threads: barriers are numbered 0 to {} and count whole warps", id,
        threads, kBarriers - 1);
    throw Fault(FaultKind::kTrap, warp.report(instruction, first, what));
  }

  Barrier& barrier = barriers_[id];
  barriers_in_use_ |= 1U << id;
  observer_->on_barrier({&warp, &instruction, lanes}, id, threads == 0);
  barrier.expected_warps = threads / isa::kWarpSize;
  barrier.votes += std::popcount(lanes);
  barrier.true_votes += std::popcount(lanes & in.p);

  // Before Volta a barrier counts warps, however few of their lanes reach it.
  Reconvergence& flow = warp.flow();
  LaneMask& arrived = barrier.arrived[warp.index()];
  arrived |= flow.lanes_wait_alone() ? lanes : flow.live();
  if ((flow.live() & ~arrived) == 0) barrier.complete_warps |= 1U << warp.index();

  const auto mode = instruction.mods.mode_as<isa::BarrierMode>();
  if (mode == isa::BarrierMode::kArrive) {
    flow.advance();
  } else {
    barrier.waiting[warp.index()] |= lanes;
    flow.wait(lanes);
  }
  release_if_complete(id);
}

void Block::note_exit(Warp& warp) {
  const LaneMask live = warp.flow().live();
  if (live == 0) live_warps_ &= ~(1U << warp.index());
  for (const unsigned id : isa::each_bit(barriers_in_use_)) {
    const LaneMask arrived = barriers_[id].arrived[warp.index()];
    if (arrived != 0 && (live & ~arrived) == 0) barriers_[id].complete_warps |= 1U << warp.index();
    release_if_complete(id);
  }
}

void Block::release_if_complete(unsigned id) {
  Barrier& barrier = barriers_[id];
  const bool complete =
      barrier.expected_warps == 0
          ? (live_warps_ & ~barrier.complete_warps) == 0
          : unsigned(std::popcount(barrier.complete_warps)) >= barrier.expected_warps;
  if (!complete) return;

  if (barrier.votes != 0) {
    observer_->on_release(id, barrier.complete_warps, barrier.expected_warps == 0);
  }
  for (const unsigned index : isa::each_bit(barrier.complete_warps)) {
    Warp& warp = warps_[index];
    const LaneMask waiting = std::exchange(barrier.waiting[index], 0);
    barrier.arrived[index] = 0;
    if (waiting == 0) continue;
    warp.barrier_votes() = {barrier.votes, barrier.true_votes};
    warp.flow().wake(waiting);
    released_ |= std::uint64_t{1} << warp.seat().slot;
  }
  barrier.complete_warps = barrier.votes = barrier.true_votes = 0;
}

}  // namespace warpglass::simt
