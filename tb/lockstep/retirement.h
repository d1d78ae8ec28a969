// All that an SM and the L2 tell the retirement checker. It is plain data, so that a wrapper can
// fill it from an RTL SM's pins. docs/lockstep.md gives the rules.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <optional>
#include <variant>

#include "base/isa/lanes.h"
#include "base/simt/grid.h"
#include "tb/golden/block.h"

namespace warpglass::lockstep {

using Clock = std::uint64_t;  // hot clocks, as S2R reads them

// The instructions through which warps can affect each other.
inline bool takes_turn(const simt::Decoded& instruction) {
  return instruction.kind == simt::Decoded::Kind::kAccess ||
         instruction.opcode == isa::Opcode::MEMBAR || instruction.opcode == isa::Opcode::BAR ||
         instruction.opcode == isa::Opcode::EXIT;
}

// One warp instruction is complete. An SM may send these in any order, since two numbers put them
// back in order. An instruction that is replayed has one record, and a spill of tokens has none.
struct Retirement {
  Clock issued, retired;
  std::uint32_t warp;  // its slot
  // Counts the warp's instructions in program order, from 0.
  std::uint32_t order;
  // Counts the whole SM's instructions that take a turn, from 1, in the order in which they take
  // effect. 0 for all others.
  std::uint32_t turn;

  std::uint32_t pc;
  isa::LaneMask active;  // before the guard
  isa::LaneMask lanes;   // after it; the rest of the record matters only in these

  // What it wrote: `words` registers from `d` on, and a predicate unless that is PT.
  std::uint8_t d, words, predicate;
  isa::LaneMask predicate_values;
  std::array<isa::Row, 4> values;

  // Of a load, store or atomic; each as in simt::Access.
  isa::LaneMask global, constant, shared, local;
  std::array<std::uint64_t, isa::kWarpSize> addresses;
  std::array<isa::Row, 4> stored;

  // These two come only from an SM in RTL. The lanes in which it wrote each register:
  std::optional<std::array<isa::LaneMask, 4>> written;
  // And why it could not execute the instruction, which then did nothing:
  struct Fault {
    simt::FaultKind kind;
    const char* what;
  };
  std::optional<Fault> fault;
};

// Before any of its warps' records.
struct BlockStart {
  Clock clock;
  const simt::Grid* grid;  // need only last until the checker has taken this
  std::uint64_t index;
  std::uint64_t slots;                     // one bit a slot; its warps take them from the lowest up
  std::optional<simt::Exchange> exchange;  // of a shader
};

// After all of its warps' records.
struct BlockEnd {
  Clock clock;
  std::uint32_t warp;  // any of its slots
  std::optional<simt::Exchange> exchange;
};

// The SM holds no block of the grid, and says that all their stores are done.
struct GridEnd {
  Clock clock;
  std::uint64_t grid;  // its id
};

using SmEvent = std::variant<Retirement, BlockStart, BlockEnd, GridEnd>;

// A write or an atomic has taken effect in the L2, where all SMs meet.
struct MemoryWrite {
  static constexpr unsigned kLineBytes = 128;
  using Bytes = std::bitset<kLineBytes>;
  using Line = std::array<std::uint8_t, kLineBytes>;

  Clock clock;
  std::optional<unsigned> sm;  // none for the host and for fixed-function hardware
  // The request's tag: whose lanes it carries. The turn is 0 for local memory.
  std::uint32_t turn;
  isa::LaneMask lanes;

  std::uint64_t line;  // the address of its first byte
  Bytes bytes;
  Line data;  // those bytes afterwards
};

}  // namespace warpglass::lockstep
