// Atomic operations on bytes of memory, singly and as the batch that a warp sends to one line.
#pragma once

#include <array>
#include <cstdint>

#include "base/isa/lanes.h"
#include "base/simt/access.h"

namespace warpglass::memory {

// One lane's atomic.
struct AtomicLane {
  AtomicLane() = default;
  AtomicLane(const simt::Access& access, unsigned lane, unsigned at);

  // Updates `memory + offset` and keeps what it held. True if a byte changed.
  bool apply(isa::Modifiers mods, isa::Space space, std::uint8_t* memory);
  void return_old(simt::Access& access, unsigned lane) const;

  unsigned offset;
  std::uint64_t b, c, old;
};

// The lanes are applied in order.
struct AtomicBatch {
  isa::Modifiers mods;
  bool returns_old;
  unsigned count;
  std::array<AtomicLane, isa::kWarpSize> lanes;

  unsigned operand_bytes() const;
  unsigned result_bytes() const { return returns_old ? count * isa::bytes_of(mods.type) : 0; }

  // The most lanes that name one word, and so must take turns.
  unsigned most_on_one_word() const;
  // Whether the lanes could be summed first, and applied as one.
  bool is_one_sum() const;
};

}  // namespace warpglass::memory
