// The life of a block on an SM: launch, retirement, and the wait for its last stores.
#include <algorithm>

#include "sc_models/sm/core.h"

namespace warpglass::sm {

void Core::launch(const BlockLaunch& block) {
  launches_.push_back(block);
  wake_at(block.cycle);
}

void Core::start_block(const BlockLaunch& launch) {
  count_residency();
  if (blocks_.empty()) load_store_.set_shared_kb(launch.shared_kb);
  load_store_.work_for(launch.grid->id);
  // L1s are not coherent, so a new kernel must not find lines from before it.
  if (launch.grid->id >= grids_seen_) {
    grids_seen_ = launch.grid->id + 1;
    load_store_.invalidate();
  }
  auto grid = std::ranges::find(grids_, launch.grid, &Unflushed::grid);
  if (grid == grids_.end()) grid = grids_.insert(grid, {launch.grid});

  simt::Block& block = block_pool_.take(config_.divergence, allocations_, outbox_.warnings);
  block.start(*launch.grid, launch.index, seat_, free_slots_, launch.exchange);
  if (retirement_) retirement_->start_block(block, launch.index, launch.exchange, now_);
  blocks_.push_back(&block);
  free_slots_ &= ~block.slots();
  ++grid->resident;
  grid->slots |= block.slots();
  for (simt::Warp& warp : block.warps()) issue_.admit(warp, now_);
}

void Core::retire_if_done(simt::Warp& warp) {
  if (in_flight_[warp.seat().slot] != 0) return;
  finished_ |= slot_bit(warp);
  log().add(Happened::kExit, warp, now_);
  auto& block = static_cast<simt::MonitoredBlock&>(warp.block());
  if ((block.slots() & ~finished_) != 0) return;

  count_residency();
  finished_ &= ~block.slots();
  free_slots_ |= block.slots();
  Unflushed& grid = *std::ranges::find(grids_, &block.grid(), &Unflushed::grid);
  --grid.resident;
  ++grid.retired;
  outbox_.retired.push_back({&block.grid(), std::exchange(block.work, {}), block.give_back()});
  if (retirement_) retirement_->end_block(block, outbox_.retired.back().exchange, now_);
  std::erase(blocks_, &block);
  block_pool_.give_back(block);
}

void Core::report_flushed() {
  std::erase_if(grids_, [this](Unflushed& grid) {
    if (grid.resident != 0) return false;
    for (const unsigned slot : isa::each_bit(grid.slots)) {
      if (!load_store_.drained(slot, isa::FenceMode::kDevice)) return false;
      grid.slots &= ~slot_bit(slot);
    }
    outbox_.flushed.push_back({grid.grid, grid.retired, now_});
    if (retirement_) retirement_->end_grid(*grid.grid, now_);
    return true;
  });
}

void Core::count_residency() {
  const Cycle elapsed = now_ - std::exchange(counted_until_, now_);
  if (!blocks_.empty()) resident_cycles_ += elapsed;
  resident_warp_cycles_ += elapsed * (config_.warps - std::popcount(free_slots_));
}

}  // namespace warpglass::sm
