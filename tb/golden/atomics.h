// What a store or an atomic leaves in memory.
#pragma once

#include <cstdint>

#include "base/isa/operation.h"
#include "base/simt/access.h"

namespace warpglass::golden {

// `old` is the value in memory; `b` and `c` are the instruction's operands. All are zero-extended.
// An FP32 addition flushes subnormals in global memory, and keeps them in shared memory.
std::uint64_t apply_atomic(isa::AtomicMode mode, isa::Type type, isa::Space space,
                           std::uint64_t old, std::uint64_t b, std::uint64_t c);

// Does one lane's ST, ATOM or RED on `bytes`. An atomic leaves the old value in the access's data.
// Returns whether a byte changed.
bool write_lane(simt::Access& access, unsigned lane, isa::Space space, std::uint8_t* bytes);

}  // namespace warpglass::golden
