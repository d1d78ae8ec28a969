// A thread block: its warps, its shared memory and its barriers.
#pragma once

#include <array>
#include <span>
#include <utility>
#include <vector>

#include "tb/golden/warp.h"

namespace warpglass::simt {

class SharedWatch;
struct Diagnosis;
struct Warnings;

// What fixed-function hardware gives a block of one warp, and takes back when the block has exited.
struct Exchange {
  unsigned threads = 0;
  std::vector<std::uint8_t> shared;  // the start of the block's shared memory
};

// Can be started again, so that an SM need not allocate for each block.
class Block {
 public:
  explicit Block(Divergence divergence);
  ~Block();
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;

  // The warps take the lowest of the SM's `free_slots`.
  void start(const Grid& grid, std::uint64_t index, Seat seat, std::uint64_t free_slots);

  // For a shader, just after start(): only the exchange's threads run, on its shared memory.
  void take(Exchange& exchange);
  // Once the block has exited: copies its shared memory back. Null if it took no exchange.
  Exchange* give_back();

  const Grid& grid() const { return *grid_; }
  Dim3 coordinates() const { return coordinates_; }
  std::span<Warp> warps() { return {warps_.data(), warp_count_}; }
  std::uint64_t slots() const { return slots_; }
  std::uint8_t* shared() { return shared_.data(); }
  Diagnosis& diagnosis() { return *diagnosis_; }
  SharedWatch* shared_watch() { return shared_watch_.get(); }  // null unless races are checked
  bool has_exited() const { return live_warps_ == 0; }

  // Executes a BAR.
  void arrive(Warp& warp, const Decoded& instruction, LaneMask lanes, Warnings& warnings);

  // Lanes of the warp have exited, and barriers no longer wait for them.
  void note_exit(Warp& warp, Warnings& warnings);

  // Throws a deadlock Fault if every thread that is left waits for another.
  void check_progress();

  // The slots of warps that a barrier has released since the last call.
  std::uint64_t take_released() { return std::exchange(released_, 0); }

  Work work;

 private:
  static constexpr unsigned kBarriers = 16;
  static constexpr unsigned kMaxWarps = 32;

  struct Barrier {
    std::array<LaneMask, kMaxWarps> arrived{};  // by warp
    std::array<LaneMask, kMaxWarps> waiting{};
    std::uint32_t complete_warps = 0;  // one bit a warp
    unsigned expected_warps = 0;       // 0 for all that have not exited
    unsigned true_votes = 0;
    unsigned votes = 0;
    Party first;  // to arrive
  };

  void release_if_complete(unsigned id, Warnings& warnings);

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
  std::unique_ptr<Diagnosis> diagnosis_;
  std::unique_ptr<SharedWatch> shared_watch_;
  std::array<Barrier, kBarriers> barriers_;
  std::uint32_t barriers_in_use_ = 0;
};

}  // namespace warpglass::simt
