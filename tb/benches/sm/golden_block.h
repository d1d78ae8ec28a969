// A thread block of the golden simulator with no program of its own, for benches that execute
// single instructions on its warps.
#pragma once

#include <cstdint>
#include <memory>

#include "base/isa/instruction.h"
#include "tb/golden/block.h"

namespace warpglass::benches {

class GoldenBlock {
 public:
  static constexpr unsigned kRegisters = 8;

  struct Place {
    std::uint64_t grid_id = 0;
    simt::Dim3 blocks, threads;
    std::uint64_t index = 0;  // in the grid
    simt::Seat seat{};
    std::uint64_t free_slots = ~std::uint64_t{0};
  };

  explicit GoldenBlock(const Place& place)
      : program_(empty_kernel()), grid_(place.grid_id, program_, launch_of(place), {}) {
    block_.start(grid_, place.index, place.seat, place.free_slots);
  }

  simt::Block* operator->() { return &block_; }

 private:
  static std::shared_ptr<const isa::Kernel> empty_kernel() {
    const auto kernel = std::make_shared<isa::Kernel>();
    kernel->registers = kRegisters;
    return kernel;
  }

  static simt::Launch launch_of(const Place& place) {
    simt::Launch launch;
    launch.grid = place.blocks;
    launch.block = place.threads;
    return launch;
  }

  simt::Program program_;
  simt::Grid grid_;
  simt::Block block_{simt::Divergence::kStack};
};

}  // namespace warpglass::benches
