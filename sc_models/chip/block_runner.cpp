#include "sc_models/chip/block_runner.h"

#include <utility>

namespace warpglass::chip {

BlockRunner::BlockRunner(const Config& config, const simt::Allocations& allocations,
                         GigaThread& giga_thread, simt::Host& host, Hooks hooks)
    : config_(config),
      allocations_(allocations),
      giga_thread_(giga_thread),
      host_(host),
      hooks_(std::move(hooks)),
      datapaths_(config.sfu_tables),
      memory_(config.memory.memory_bytes()),
      simulator_(datapaths_, allocations, memory_, host, config.sm.hot_mhz),
      used_slots_(config.sms) {
  warnings_.before_access = [this] { hooks_.on_touch(warnings_); };
}

void BlockRunner::start_block(const simt::Grid& grid, std::uint64_t index, unsigned sm,
                              simt::Exchange* exchange) {
  simt::Block& block = pool_.take(config_.sm.divergence, allocations_, warnings_);
  block.start(grid, index, {sm, config_.sms, 0, config_.sm.warps}, ~used_slots_[sm], exchange);
  used_slots_[sm] |= block.slots();
  blocks_.push_back(&block);
}

bool BlockRunner::run_round(bool host_waits, std::uint64_t now) {
  const std::uint64_t launched = now + config_.launch_latency_cycles;
  while (const std::optional<Placement> placed = giga_thread_.place(launched)) {
    start_block(*placed->grid, placed->block, placed->sm);
  }
  for (simt::Block* block : blocks_) {
    simulator_.run(*block, turn_);
    hooks_.after_turn(warnings_);
  }
  std::erase_if(blocks_, [&](simt::Block* block) { return retire(*block, now); });

  // Blocks that change nothing get short turns, so that a full chip of spinning warps is cheap.
  const std::uint64_t changes = simulator_.changes() + giga_thread_.changes();
  turn_ = changes == std::exchange(changes_, changes) ? 1 : kTurn;
  return host_waits && watchdog_.due(++rounds_) &&
         watchdog_.look(rounds_, changes, blocks_, [](const simt::Warp&) { return false; }, host_);
}

bool BlockRunner::retire(simt::Block& block, std::uint64_t now) {
  if (!block.has_exited()) return false;
  const unsigned sm = block.warps().front().seat().sm;
  used_slots_[sm] &= ~block.slots();
  if (simt::Exchange* exchange = block.give_back()) {
    hooks_.retire_shader(*exchange, std::exchange(block.work, {}));
  } else {
    giga_thread_.vacate(sm, block.grid(), std::exchange(block.work, {}));
    giga_thread_.flush(block.grid(), 1, now);
  }
  pool_.give_back(static_cast<simt::MonitoredBlock&>(block));
  return true;
}

}  // namespace warpglass::chip
