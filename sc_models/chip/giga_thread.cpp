#include "sc_models/chip/giga_thread.h"

#include <algorithm>
#include <cstring>

namespace warpglass::chip {
namespace {

void add(Resources& to, const Resources& block, int times) {
  to.blocks += times * block.blocks;
  to.warps += times * block.warps;
  to.registers += times * block.registers;
  to.shared_bytes += times * block.shared_bytes;
}

bool is_cooperative(const simt::Grid& grid) {
  std::uint32_t barrier = 0;
  std::memcpy(&barrier, &grid.parameters[isa::kGridBarrierOffset], sizeof barrier);
  return barrier != 0;
}

Activity activity(const simt::Work& work, std::uint64_t cycles) {
  return {cycles,        work.warp_instructions, work.thread_instructions,
          work.lane_ops, work.rtl_lane_ops,      work.checked_lane_ops};
}

}  // namespace

GigaThread::GigaThread(const Config& config, unsigned launch_latency)
    : config_(config), launch_latency_(launch_latency), loads_(config.sms) {}

void GigaThread::submit(simt::Grid grid, const Occupancy& fit, std::uint64_t now) {
  if (kernels_.empty()) {
    busy_since_ = now;
    next_sm_ = 0;
  }
  placing_.push_back(&kernels_.emplace_back(Kernel{std::move(grid), fit}));
  start_waiting_kernels(now);
}

void GigaThread::start_waiting_kernels(std::uint64_t now) {
  chip_is_full_ = false;
  unsigned running = 0;
  for (Kernel& kernel : kernels_) {
    if (running++ == config_.concurrent_kernels) break;
    if (!kernel.started_at) kernel.started_at = now;
  }
}

std::uint64_t GigaThread::ready_at() const {
  if (placing_.empty() || !placing_.front()->started_at) return 0;
  return *placing_.front()->started_at + launch_latency_;
}

bool GigaThread::has_room(const SmLoad& load, const Occupancy& fit) const {
  if (load.used.blocks == 0) return true;
  Resources after = load.used;
  add(after, fit.block, 1);
  // The split of the SM's memory cannot change under running blocks. The register limit is exact
  // for one kernel's blocks, and a sum for a mixture.
  return after.blocks <= config_.blocks_per_sm && after.warps <= config_.sm.warps &&
         after.shared_bytes <= load.shared_kb << 10 && after.registers <= config_.registers &&
         (after.registers != after.blocks * fit.block.registers ||
          after.warps != after.blocks * fit.block.warps || after.blocks <= fit.blocks);
}

std::optional<Placement> GigaThread::place(std::uint64_t now) {
  if (chip_is_full_ || placing_.empty() || !placing_.front()->started_at || now < ready_at()) {
    return std::nullopt;
  }
  // Kernels are placed in order, except that a program which has filled its share of the SMs holds
  // up no other.
  std::vector<unsigned> held_up;
  for (auto next = placing_.begin(); next != placing_.end(); ++next) {
    Kernel& kernel = **next;
    if (!kernel.started_at || now < *kernel.started_at + launch_latency_) return std::nullopt;
    if (std::ranges::count(held_up, kernel.grid.client) != 0) continue;
    if (const std::optional<Placement> placement = place_block_of(kernel)) {
      if (kernel.placed == kernel.grid.blocks.count()) placing_.erase(next);
      return placement;
    }
    if (kernel.grid.max_sms == 0) break;
    held_up.push_back(kernel.grid.client);
  }
  chip_is_full_ = true;
  return std::nullopt;
}

std::optional<Placement> GigaThread::place_block_of(Kernel& kernel) {
  const simt::Grid& grid = kernel.grid;
  const auto is_empty = [](const SmLoad& load) { return load.used.blocks == 0; };
  if (cooperative_start_alone_ && is_cooperative(grid) && kernel.placed == 0 &&
      !std::ranges::all_of(loads_, is_empty)) {
    return std::nullopt;
  }
  const auto is_own = [&](const SmLoad& load) {
    return load.blocks_by_client.contains(grid.client);
  };
  const bool may_spread = grid.max_sms == 0 || std::ranges::count_if(loads_, is_own) < grid.max_sms;
  for (unsigned tried = 0; tried < config_.sms; ++tried) {
    const unsigned sm = std::exchange(next_sm_, (next_sm_ + 1) % config_.sms);
    SmLoad& load = loads_[sm];
    if (!has_room(load, kernel.fit) || !(may_spread || is_own(load))) continue;
    if (load.used.blocks == 0) load.shared_kb = kernel.fit.shared_kb;
    add(load.used, kernel.fit.block, 1);
    if (grid.max_sms != 0) ++load.blocks_by_client[grid.client];
    ++changes_;
    return Placement{&grid, kernel.placed++, sm, load.shared_kb};
  }
  return std::nullopt;
}

std::list<GigaThread::Kernel>::iterator GigaThread::find(const simt::Grid& grid) {
  return std::ranges::find_if(kernels_,
                              [&grid](const Kernel& kernel) { return &kernel.grid == &grid; });
}

void GigaThread::vacate(unsigned sm, const simt::Grid& grid, const simt::Work& work) {
  Kernel& kernel = *find(grid);
  kernel.work += work;
  ++kernel.ended;
  add(loads_[sm].used, kernel.fit.block, -1);
  auto& by_client = loads_[sm].blocks_by_client;
  if (grid.max_sms != 0 && --by_client[grid.client] == 0) by_client.erase(grid.client);
  chip_is_full_ = false;
  ++changes_;
}

void GigaThread::flush(const simt::Grid& grid, std::uint64_t blocks, std::uint64_t now) {
  const auto kernel = find(grid);
  kernel->flushed += blocks;
  kernel->flushed_at = std::max(kernel->flushed_at, now);
  if (kernel->flushed < grid.blocks.count()) return;

  last_end_ = std::max(last_end_, kernel->flushed_at);
  finished_.push_back(record(*kernel, kernel->work, kernel->flushed_at));
  finished_work_ += kernel->work;
  kernels_.erase(kernel);
  if (kernels_.empty()) busy_cycles_ += last_end_ - busy_since_;
  start_waiting_kernels(last_end_);
}

std::optional<KernelRecord> GigaThread::take_finished() {
  if (finished_.empty()) return std::nullopt;
  KernelRecord first = std::move(finished_.front());
  finished_.pop_front();
  return first;
}

KernelRecord GigaThread::record(const Kernel& kernel, const simt::Work& work, std::uint64_t now) {
  const simt::Grid& grid = kernel.grid;
  const isa::Kernel& code = *grid.program.kernel;
  const std::uint64_t cycles = now - std::min(now, kernel.started_at.value_or(now));
  return {activity(work, cycles),
          grid.id,
          1,
          code.name,
          grid.blocks,
          grid.threads,
          code.registers,
          grid.shared_bytes,
          code.local_bytes,
          kernel.fit.blocks};
}

unsigned GigaThread::percent_done() const {
  return kernels_.empty() ? 100
                          : 100 * kernels_.front().ended / kernels_.front().grid.blocks.count();
}

std::uint64_t GigaThread::busy_cycles(std::uint64_t now) const {
  return busy_cycles_ + (idle() ? 0 : now - std::min(now, busy_since_));
}

Statistics GigaThread::statistics(std::span<simt::Block* const> resident, std::uint64_t now) const {
  Statistics result;
  result.running.assign(finished_.begin(), finished_.end());
  simt::Work total = finished_work_;
  for (const Kernel& kernel : kernels_) {
    simt::Work work = kernel.work;
    for (const simt::Block* block : resident) {
      if (&block->grid() == &kernel.grid) work += block->work;
    }
    total += work;
    result.running.push_back(record(kernel, work, now));
  }
  static_cast<Activity&>(result) = activity(total, busy_cycles(now));
  return result;
}

}  // namespace warpglass::chip
