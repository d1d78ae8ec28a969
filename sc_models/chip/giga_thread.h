// The GigaThread engine: starts kernels in order, and deals their blocks to SMs that have room.
// Times are hot clocks.
#pragma once

#include <cstdint>
#include <deque>
#include <list>
#include <map>
#include <optional>
#include <vector>

#include "sc_models/chip/device.h"
#include "sc_models/chip/occupancy.h"
#include "tb/golden/block.h"

namespace warpglass::chip {

struct Placement {
  const simt::Grid* grid;
  std::uint64_t block;
  unsigned sm;
  unsigned shared_kb;
};

class GigaThread {
 public:
  GigaThread(const Config& config, unsigned launch_latency);

  // For SMs in which other kernels' blocks may leave gaps that are too small to use.
  void start_cooperative_kernels_alone() { cooperative_start_alone_ = true; }

  void submit(simt::Grid grid, const Occupancy& fit, std::uint64_t now);

  // The next block, if one can start now.
  std::optional<Placement> place(std::uint64_t now);
  // A block has ended, and its place is free.
  void vacate(unsigned sm, const simt::Grid& grid, const simt::Work& work);
  // All that this many ended blocks wrote is in memory. `grid` is destroyed with its last block.
  void flush(const simt::Grid& grid, std::uint64_t blocks, std::uint64_t now);

  // The graphics pipeline has the idle chip from one to the other, and places its own blocks.
  void begin_drawing(std::uint64_t now) {
    is_drawing_ = true;
    busy_since_ = now;
  }
  void end_drawing(std::uint64_t now) {
    is_drawing_ = false;
    busy_cycles_ += now - busy_since_;
  }
  bool is_drawing() const { return is_drawing_; }
  void count_shader(const simt::Work& work) {
    finished_work_ += work;
    ++changes_;
  }

  std::optional<KernelRecord> take_finished();
  bool has_finished() const { return !finished_.empty(); }
  bool has_one_kernel() const { return kernels_.size() == 1 && finished_.empty(); }
  bool idle() const { return kernels_.empty() && !is_drawing_; }

  // When the kernel that is next to place a block has been launched; 0 if there is none.
  std::uint64_t ready_at() const;
  // Of the oldest kernel's blocks.
  unsigned percent_done() const;
  // Grows whenever a block starts or ends.
  std::uint64_t changes() const { return changes_; }
  // Hot clocks in which a kernel was launching or running.
  std::uint64_t busy_cycles(std::uint64_t now) const;

  // Everything so far. `resident` are the blocks that have not yet ended.
  Statistics statistics(std::span<simt::Block* const> resident, std::uint64_t now) const;

 private:
  struct Kernel {
    simt::Grid grid;
    Occupancy fit;
    std::optional<std::uint64_t> started_at;  // nothing while too many others run
    std::uint64_t placed = 0;
    std::uint64_t ended = 0;
    std::uint64_t flushed = 0;
    std::uint64_t flushed_at = 0;
    simt::Work work;
  };
  struct SmLoad {
    Resources used;
    unsigned shared_kb = 0;
    std::map<unsigned, unsigned> blocks_by_client;  // of those that have a share of the SMs
  };

  void start_waiting_kernels(std::uint64_t now);
  std::optional<Placement> place_block_of(Kernel& kernel);
  bool has_room(const SmLoad& load, const Occupancy& fit) const;
  std::list<Kernel>::iterator find(const simt::Grid& grid);
  static KernelRecord record(const Kernel& kernel, const simt::Work& work, std::uint64_t now);

  const Config& config_;
  const unsigned launch_latency_;
  std::list<Kernel> kernels_;    // in launch order
  std::deque<Kernel*> placing_;  // those with blocks left to place
  std::deque<KernelRecord> finished_;
  std::vector<SmLoad> loads_;
  unsigned next_sm_ = 0;
  bool chip_is_full_ = false, cooperative_start_alone_ = false;
  bool is_drawing_ = false;
  std::uint64_t changes_ = 0;
  simt::Work finished_work_;
  std::uint64_t busy_cycles_ = 0;  // before busy_since_
  std::uint64_t busy_since_ = 0;
  std::uint64_t last_end_ = 0;
};

}  // namespace warpglass::chip
