// Lays out routines whose registers are allocated, and encodes them.
#pragma once

#include "base/isa/target.h"
#include "sw/ptx/listing.h"

namespace warpglass::ptx {

inline constexpr unsigned kStackBytes = 16 * 1024;

struct AllocatedRoutine {
  Routine routine;
  std::vector<std::uint8_t> colours;
};

// Fills in the kernel's code, lines, registers and local bytes. With `with_table`, the instruction
// at index n jumps to routine n.
void assemble(const std::vector<AllocatedRoutine>& routines, bool with_table,
              isa::Divergence divergence, isa::Kernel& kernel);

}  // namespace warpglass::ptx
