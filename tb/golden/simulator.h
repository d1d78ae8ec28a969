// The golden instruction-set simulator: runs machine code with the golden arithmetic, on flat
// memory, with no timing. It is the `functional` engine.
#pragma once

#include <cstdint>

#include "base/simt/sparse_memory.h"
#include "tb/golden/datapaths.h"
#include "tb/golden/execute.h"

namespace warpglass::golden {

class Simulator {
 public:
  // Its clock counts warp instructions; `mhz` turns that into %globaltimer.
  Simulator(const Datapaths& datapaths, const simt::Allocations& allocations,
            simt::SparseMemory& memory, simt::Host& host, unsigned mhz)
      : datapaths_(datapaths), allocations_(allocations), memory_(memory), host_(host), mhz_(mhz) {}

  // Gives the block's warps turns until it has exited, a round of them has changed no memory, or
  // about `budget` instructions have run.
  void run(simt::Block& block, std::uint64_t budget);

  std::uint64_t instructions() const { return instructions_; }
  // Grows whenever a store or an atomic changes a byte, or the host is called.
  std::uint64_t changes() const { return changes_; }

 private:
  void step(simt::Warp& warp);
  void access_memory(simt::Warp& warp, const simt::Decoded& instruction, isa::LaneMask lanes);
  void access_lane(unsigned lane, std::uint8_t* bytes, isa::Space space);
  void access_local(simt::Warp& warp, unsigned lane);

  const Datapaths& datapaths_;
  const simt::Allocations& allocations_;
  simt::SparseMemory& memory_;
  simt::Host& host_;
  const unsigned mhz_;
  std::uint64_t instructions_ = 0;
  std::uint64_t changes_ = 0;
  isa::Operands operands_{};
  isa::Results results_{};
  simt::Access access_{};
};

}  // namespace warpglass::golden
