// A kernel launch.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "base/isa/kernel.h"

namespace warpglass::simt {

struct Dim3 {
  std::uint32_t x = 1, y = 1, z = 1;

  std::uint64_t count() const { return std::uint64_t{x} * y * z; }

  // The coordinates of element `index`, with x changing fastest.
  Dim3 at(std::uint64_t index) const {
    return {std::uint32_t(index % x), std::uint32_t(index / x % y), std::uint32_t(index / x / y)};
  }
};

// cudaFuncCache: how the on-chip memory is split between shared memory and the L1.
enum class CachePreference { kNone, kShared, kL1, kEqual };

// The checks that are made only on request.
struct Checks {
  bool races = false;          // in shared memory
  bool uninitialised = false;  // of each read that finds nothing written, even if it goes unused
};

struct Launch {
  std::shared_ptr<const isa::Kernel> kernel;
  Dim3 grid;
  Dim3 block;
  std::uint64_t dynamic_shared_bytes = 0;
  std::vector<std::uint8_t> arguments;  // laid out as kernel->arguments says
  CachePreference cache_preference = CachePreference::kNone;
  isa::Address grid_barrier = 0;  // of a cooperative launch; in the first 4 GB of device memory
  bool large_shared = false;      // the program asked for more than the default limit of a block
  unsigned max_sms = 0;  // at most this many SMs hold its client's blocks at once; 0 for no limit
  unsigned client = 0;   // which of the programs that share the chip
};

}  // namespace warpglass::simt
