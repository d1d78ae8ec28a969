// A thread block: its warps, its shared memory and its barriers.
#pragma once

#include <array>
#include <span>
#include <utility>
#include <vector>

#include "tb/golden/warp.h"

namespace warpglass::simt {

// What fixed-function hardware gives a block of one warp, and takes back when the block has exited.
struct Exchange {
  unsigned threads = 0;
  std::vector<std::uint8_t> shared;  // the start of the block's shared memory
};

// Can be started again, so that an SM need not allocate for each block.
class Block {
 public:
  static constexpr unsigned kBarriers = 16;

  explicit Block(Divergence divergence) : divergence_(divergence) {}
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;

  // Before start().
  void set_observer(Observer& observer) { observer_ = &observer; }
  Observer& observer() const { return *observer_; }

  // The warps take the lowest of the SM's `free_slots`. A shader has an `exchange`: only its
  // threads run, on its shared memory.
  void start(const Grid& grid, std::uint64_t index, Seat seat, std::uint64_t free_slots,
             Exchange* exchange = nullptr);
  // Once the block has exited: copies its shared memory back. Null if it took no exchange.
  Exchange* give_back();

  const Grid& grid() const { return *grid_; }
  Dim3 coordinates() const { return coordinates_; }
  std::span<Warp> warps() { return {warps_.data(), warp_count_}; }
  std::uint64_t slots() const { return slots_; }
  std::uint8_t* shared() { return shared_.data(); }
  bool is_shader() const { return exchange_ != nullptr; }
  bool has_exited() const { return live_warps_ == 0; }

  // Executes a BAR.
  void arrive(Warp& warp, const Decoded& instruction, LaneMask lanes);

  // Lanes of the warp have exited, and barriers no longer wait for them.
  void note_exit(Warp& warp);

  // The slots of warps that a barrier has released since the last call.
  std::uint64_t take_released() { return std::exchange(released_, 0); }

  Work work;

 private:
  static constexpr unsigned kMaxWarps = 32;

  struct Barrier {
    std::array<LaneMask, kMaxWarps> arrived{};  // by warp
    std::array<LaneMask, kMaxWarps> waiting{};
    std::uint32_t complete_warps = 0;  // one bit a warp
    unsigned expected_warps = 0;       // 0 for all that have not exited
    unsigned true_votes = 0;
    unsigned votes = 0;
  };

  void release_if_complete(unsigned id);

  Divergence divergence_;
  const Grid* grid_ = nullptr;
  Dim3 coordinates_;
  std::vector<Warp> warps_;
  unsigned warp_count_ = 0;
  std::uint32_t live_warps_ = 0;
  std::uint64_t slots_ = 0;
  std::uint64_t released_ = 0;
  std::vector<std::uint8_t> shared_;
  Exchange* exchange_ = nullptr;
  Observer nobody_;
  Observer* observer_ = &nobody_;
  std::array<Barrier, kBarriers> barriers_;
  std::uint32_t barriers_in_use_ = 0;
};

}  // namespace warpglass::simt
