// The golden model of the load/store unit. It does each instruction at once, lane by lane, and says
// what the unit must then be seen to do.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/isa/lanes.h"
#include "base/isa/operation.h"
#include "tb/pins/sm_types.h"

namespace warpglass::benches::lsu {

using isa::kWarpSize;
using isa::LaneMask;
using sm_pins::kLineBytes;

inline constexpr std::uint32_t kReadSlack = 4096;  // how far outside its space a load may stray

inline bool has_byte(const sm_pins::Bytes& bytes, unsigned byte) {
  return (bytes[byte / 64] >> byte % 64 & 1) != 0;
}
inline void add_bytes(sm_pins::Bytes& bytes, unsigned first, unsigned count) {
  for (unsigned byte = first; byte < first + count; ++byte) bytes[byte / 64] |= 1ULL << byte % 64;
}

// Virtual memory, with the array of shared memory above it. What nobody has written is noise.
class Memory {
 public:
  static constexpr std::uint64_t kArray = 1ULL << 60;

  std::uint8_t* at(std::uint64_t address);  // good to the end of its line
  std::uint64_t read(std::uint64_t address, unsigned bytes);
  static std::string describe(std::uint64_t address);

 private:
  std::unordered_map<std::uint64_t, std::array<std::uint8_t, kLineBytes>> lines_;
};

struct Instruction {
  sm_pins::Ticket ticket;
  isa::Operation operation;
  std::int32_t offset;
  sm_pins::Operands operands;

  unsigned bytes() const { return isa::bytes_of(operation.mods.type); }
  bool is(isa::Opcode opcode) const { return operation.opcode == opcode; }
  bool is_access() const { return !is(isa::Opcode::MEMBAR) && !is(isa::Opcode::SYS); }
  bool is_atomic() const { return is(isa::Opcode::ATOM) || is(isa::Opcode::RED); }
  bool writes() const { return is(isa::Opcode::ST) || is_atomic(); }
  std::string describe() const;
};

// One lane's operands of a global atomic take this many bytes of the request's row.
unsigned record_bytes(isa::AtomicMode mode, isa::Type type);

// What the requests of one kind for one line must add up to. A fence's line is 0.
struct LineUse {
  sm_pins::Bytes bytes{};
  LaneMask global_lanes = 0;
  bool is_local = false;
};
using LineKey = std::pair<sm_pins::LineOp, std::uint64_t>;

struct Outcome {
  sm_pins::Fault fault = sm_pins::Fault::kNone;
  std::map<isa::Space, LaneMask> routes;  // no generic one
  LaneMask stray = 0;
  std::array<std::uint64_t, kWarpSize> addresses{};  // as the retirement port gives them
  std::array<isa::Row, 4> values{};                  // loaded

  std::map<LineKey, LineUse> lines;
  std::vector<std::uint64_t> written;  // the address of each byte, once for each lane
  unsigned line_requests = 0;          // at most
  unsigned shared_passes = 0;          // at most

  LaneMask lanes_in(isa::Space space) const {
    return routes.contains(space) ? routes.at(space) : 0;
  }
};

using Tokens = std::array<std::uint32_t, 8>;

struct Transfer {
  sm_pins::Spill spill;
  Tokens tokens;  // that it stores, or must load
  bool overflows = false;
  std::uint64_t address = 0;
};

class Model {
 public:
  explicit Model(unsigned warps) : warps_(warps) {}

  void start(const sm_pins::Start& start) { warps_[start.warp] = start; }
  Outcome execute(const Instruction& instruction);
  Transfer transfer(const sm_pins::Spill& spill, const Tokens& tokens);

  const sm_pins::Start& warp(unsigned warp) const { return warps_[warp]; }
  // Of shared, local or parameter memory.
  std::uint32_t size_of(unsigned warp, isa::Space space) const;
  // Where in memory() a lane's byte of a space lies.
  std::uint64_t locate(unsigned warp, unsigned lane, isa::Space space, std::uint64_t address) const;
  Memory& memory() { return memory_; }

 private:
  sm_pins::Fault route(const Instruction& instruction, unsigned lane, Outcome& outcome) const;
  void access(const Instruction& instruction, unsigned lane, isa::Space space, Outcome& outcome);
  void fence(const Instruction& instruction, Outcome& outcome) const;

  std::vector<sm_pins::Start> warps_;
  Memory memory_;
};

}  // namespace warpglass::benches::lsu
