// The golden simulator at work on a chip's blocks: the same blocks on the same SMs, with no timing.
#pragma once

#include <functional>
#include <vector>

#include "sc_models/chip/giga_thread.h"
#include "sc_models/sm/pool.h"
#include "tb/golden/simulator.h"
#include "tb/monitor/deadlock.h"
#include "tb/monitor/monitor.h"

namespace warpglass::chip {

class BlockRunner {
 public:
  struct Hooks {
    std::function<void(simt::Warnings&)> on_touch, after_turn;
    std::function<void(simt::Exchange&, const simt::Work&)> retire_shader;
  };

  BlockRunner(const Config& config, const simt::Allocations& allocations, GigaThread& giga_thread,
              simt::Host& host, Hooks hooks);

  void start_block(const simt::Grid& grid, std::uint64_t index, unsigned sm,
                   simt::Exchange* exchange = nullptr);

  // Starts the blocks that have room, and gives each a turn. Kernels end at the hot clock `now`.
  // Returns whether the host wants a pause.
  bool run_round(bool host_waits, std::uint64_t now = 0);

  const std::vector<simt::Block*>& blocks() const { return blocks_; }
  std::uint64_t instructions() const { return simulator_.instructions(); }
  simt::SparseMemory& memory() { return memory_; }

 private:
  // Warp instructions that a block runs before the next has its turn.
  static constexpr std::uint64_t kTurn = 1 << 14;

  bool retire(simt::Block& block, std::uint64_t now);

  const Config& config_;
  const simt::Allocations& allocations_;
  GigaThread& giga_thread_;
  simt::Host& host_;
  const Hooks hooks_;
  golden::Datapaths datapaths_;
  simt::SparseMemory memory_;
  golden::Simulator simulator_;
  simt::Warnings warnings_;
  sm::Pool<simt::MonitoredBlock> pool_;
  std::vector<simt::Block*> blocks_;
  std::vector<std::uint64_t> used_slots_;  // by SM
  simt::Watchdog watchdog_{1};
  std::uint64_t rounds_ = 0;
  std::uint64_t turn_ = kTurn;
  std::uint64_t changes_ = 0;
};

}  // namespace warpglass::chip
