// What an atomic instruction leaves in memory.
#pragma once

#include <cstdint>

#include "base/isa/operation.h"

namespace warpglass::golden {

// `old` is the value in memory; `b` and `c` are the instruction's operands. All are zero-extended.
// An FP32 addition flushes subnormals in global memory, and keeps them in shared memory.
std::uint64_t apply_atomic(isa::AtomicMode mode, isa::Type type, isa::Space space,
                           std::uint64_t old, std::uint64_t b, std::uint64_t c);

}  // namespace warpglass::golden
