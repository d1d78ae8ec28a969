// The types of rtl/sm/sm_pkg.sv, which explains them, for packed.h to move.
#pragma once

#include <array>
#include <cstdint>

#include "base/isa/operation.h"
#include "tb/pins/packed.h"

namespace warpglass::sm_pins {

inline constexpr unsigned kWarpBits = 6, kBlockBits = 5, kTagBits = 6, kRegisterBits = 11;
inline constexpr unsigned kArrayRowBits = 11, kThreadBits = 11, kPcBits = 24, kSizeBits = 24;
inline constexpr unsigned kLineBits = 41, kLineBytes = 128, kWritePorts = 2;

using Bytes = std::array<std::uint64_t, 2>;  // one bit for each byte of a line
using Operands = std::array<isa::Row, 6>;    // two rows each of a, b and c

// clang-format off
enum class Target {
  kInt32, kFp32, kFp64, kFp16, kConvert, kSfu,
  kMemory, kTexture, kBranch, kBarrier, kShuffle, kSpecial
};
// clang-format on
enum class Origin { kNowhere, kRegister, kConstant, kPredicate };
enum class Fault { kNone, kAddress, kAlignment, kTarget, kStack, kBarrier, kTrap };
enum class LineOp { kLoad, kLoadUncached, kStore, kStoreLocal, kAtomic, kFence, kFlushLocal };
enum class MemoryOp { kRead, kWrite, kAtomic };
enum class Client { kL1, kInstructions, kParameters };

struct Time {
  std::uint64_t nanoseconds;
  std::uint64_t clock;

  constexpr void fields(auto f) { f(nanoseconds, 64), f(clock, 64); }
  bool operator==(const Time&) const = default;
};

struct Split {
  std::uint32_t shared_rows;
  std::uint32_t l1_set_bits;
  std::uint32_t l1_ways;

  constexpr void fields(auto f) { f(shared_rows, kArrayRowBits), f(l1_set_bits, 4), f(l1_ways, 5); }
  bool operator==(const Split&) const = default;
};

struct LocalMemory {
  std::uint64_t base;
  std::uint32_t warp_lines;
  std::uint32_t bytes;
  std::uint32_t token_offset;
  std::uint32_t token_bytes;

  constexpr void fields(auto f) {
    f(base, kLineBits), f(warp_lines, kSizeBits), f(bytes, kSizeBits), f(token_offset, kSizeBits),
        f(token_bytes, kSizeBits);
  }
  bool operator==(const LocalMemory&) const = default;
};

struct ThreadId {
  std::uint32_t z;
  std::uint32_t y;
  std::uint32_t x;

  constexpr void fields(auto f) { f(z, kThreadBits), f(y, kThreadBits), f(x, kThreadBits); }
  bool operator==(const ThreadId&) const = default;
};

struct Launch {
  std::array<std::uint32_t, 3> block_id;
  std::uint32_t grid_id;
  std::uint32_t sm_id;
  std::uint32_t sms;
  ThreadId block_size;
  std::uint32_t threads;
  std::uint32_t registers;
  std::uint32_t shared_bytes;
  std::uint32_t exchange_rows;
  std::uint64_t code;
  std::uint32_t instructions;
  std::uint64_t parameters;
  std::uint32_t parameter_bytes;
  LocalMemory local_memory;
  Split split;
  bool new_grid;
  bool new_code;

  constexpr void fields(auto f) {
    f(block_id, 32), f(grid_id, 32), f(sm_id, 8), f(sms, 8), f(block_size), f(threads, kThreadBits),
        f(registers, 8), f(shared_bytes, kSizeBits), f(exchange_rows, kArrayRowBits),
        f(code, kLineBits), f(instructions, kPcBits), f(parameters, kLineBits),
        f(parameter_bytes, kSizeBits), f(local_memory), f(split), f(new_grid, 1), f(new_code, 1);
  }
  bool operator==(const Launch&) const = default;
};

struct Start {
  Launch launch;
  std::uint32_t block;
  std::uint32_t warp;
  std::uint32_t index;
  bool last;
  bool alone;
  std::uint32_t lanes;
  std::uint32_t register_base;
  std::uint32_t shared_base;

  constexpr void fields(auto f) {
    f(launch), f(block, kBlockBits), f(warp, kWarpBits), f(index, 5), f(last, 1), f(alone, 1),
        f(lanes, 32), f(register_base, kRegisterBits), f(shared_base, kArrayRowBits);
  }
  bool operator==(const Start&) const = default;
};

struct Ticket {
  std::uint32_t order;
  std::uint32_t warp;
  bool holds_tag;
  std::uint32_t tag;
  std::uint32_t d;
  std::uint32_t words;
  std::uint32_t p_out;
  std::uint32_t lanes;

  constexpr void fields(auto f) {
    f(order, 32), f(warp, kWarpBits), f(holds_tag, 1), f(tag, kTagBits), f(d, kRegisterBits),
        f(words, 3), f(p_out, 3), f(lanes, 32);
  }
  bool operator==(const Ticket&) const = default;
};

struct Predicate {
  bool negated;
  std::uint32_t index;

  constexpr void fields(auto f) { f(negated, 1), f(index, 3); }
  bool operator==(const Predicate&) const = default;
};

struct Operand {
  Origin origin;
  std::uint32_t words;
  std::uint32_t index;

  constexpr void fields(auto f) { f(origin, 2), f(words, 3), f(index, kRegisterBits); }
  bool operator==(const Operand&) const = default;
};

struct Action {
  Target target;
  isa::Opcode op;
  std::uint32_t mods;
  std::uint32_t pc;
  std::uint32_t immediate;
  std::uint32_t active;

  constexpr void fields(auto f) {
    f(target, 4), f(op, 8), f(mods, 32), f(pc, kPcBits), f(immediate, 32), f(active, 32);
  }
  bool operator==(const Action&) const = default;
};

struct Issued {
  Ticket ticket;
  Action action;
  Predicate guard;
  Predicate p_in;
  std::array<Operand, 3> sources;
  std::uint64_t constant;

  constexpr void fields(auto f) {
    f(ticket), f(action), f(guard), f(p_in), f(sources), f(constant, 64);
  }
  bool operator==(const Issued&) const = default;
};

struct Operation {
  Ticket ticket;
  Action action;
  std::uint32_t p;
  bool upper;
  bool more;

  constexpr void fields(auto f) { f(ticket), f(action), f(p, 32), f(upper, 1), f(more, 1); }
  bool operator==(const Operation&) const = default;
};

struct Result {
  Ticket ticket;
  std::uint32_t word;
  std::uint32_t written;
  std::uint32_t predicate;
  bool last;
  Fault fault;

  constexpr void fields(auto f) {
    f(ticket), f(word, 2), f(written, 32), f(predicate, 32), f(last, 1), f(fault, 3);
  }
  bool operator==(const Result&) const = default;
};

struct Retired {
  std::uint32_t warp;
  bool holds_tag;
  std::uint32_t tag;

  constexpr void fields(auto f) { f(warp, kWarpBits), f(holds_tag, 1), f(tag, kTagBits); }
  bool operator==(const Retired&) const = default;
};

struct Redirect {
  std::uint32_t warp;
  std::uint32_t pc;
  std::uint32_t active;

  constexpr void fields(auto f) { f(warp, kWarpBits), f(pc, kPcBits), f(active, 32); }
  bool operator==(const Redirect&) const = default;
};

struct Spill {
  std::uint32_t warp;
  bool is_fill;
  std::uint32_t group;

  constexpr void fields(auto f) { f(warp, kWarpBits), f(is_fill, 1), f(group, 16); }
  bool operator==(const Spill&) const = default;
};

struct Atomic {
  isa::AtomicMode mode;
  isa::Type data_type;
  bool returns_old;
  std::array<std::uint8_t, isa::kWarpSize> offsets;

  constexpr void fields(auto f) { f(mode, 4), f(data_type, 4), f(returns_old, 1), f(offsets, 7); }
  bool operator==(const Atomic&) const = default;
};

struct Owner {
  std::uint32_t order;
  std::uint32_t warp;
  std::uint32_t lanes;

  constexpr void fields(auto f) { f(order, 32), f(warp, kWarpBits), f(lanes, 32); }
  bool operator==(const Owner&) const = default;
};

struct Cookie {
  std::uint32_t entry;
  std::uint32_t lanes;
  std::uint32_t weight = 0;
  bool is_local = false;
  std::uint32_t word = 0;

  constexpr void fields(auto f) {
    f(entry, 8), f(lanes, 32), f(weight, 8), f(is_local, 1), f(word, 2);
  }
  bool operator==(const Cookie&) const = default;
};

struct LineRequest {
  LineOp op;
  std::uint64_t line;
  bool is_local;
  Bytes bytes;
  Atomic atomic;
  Owner owner;
  Cookie cookie;

  constexpr void fields(auto f) {
    f(op, 3), f(line, kLineBits), f(is_local, 1), f(bytes, 64), f(atomic), f(owner), f(cookie);
  }
  bool operator==(const LineRequest&) const = default;
};

struct BankRequest {
  std::array<std::uint16_t, isa::kWarpSize> rows;
  Bytes write;

  constexpr void fields(auto f) { f(rows, kArrayRowBits), f(write, 64); }
  bool operator==(const BankRequest&) const = default;
};

struct MemoryId {
  Client client;
  std::uint32_t index;

  constexpr void fields(auto f) { f(client, 2), f(index, 9); }
  bool operator==(const MemoryId&) const = default;
};

struct MemoryRequest {
  MemoryOp op;
  MemoryId id;
  std::uint64_t line;
  Bytes bytes;
  Atomic atomic;
  Owner owner;

  constexpr void fields(auto f) {
    f(op, 2), f(id), f(line, kLineBits), f(bytes, 64), f(atomic), f(owner);
  }
  bool operator==(const MemoryRequest&) const = default;
};

struct LineRead {
  MemoryId id;
  std::uint64_t line;

  constexpr void fields(auto f) { f(id), f(line, kLineBits); }
  bool operator==(const LineRead&) const = default;
};

struct Mailbox {
  isa::Service service;
  Owner owner;

  constexpr void fields(auto f) { f(service, 4), f(owner); }
  bool operator==(const Mailbox&) const = default;
};

struct Access {
  std::uint32_t order;
  std::uint32_t warp;
  std::uint32_t to_global;
  std::uint32_t to_constant;
  std::uint32_t to_shared;
  std::uint32_t to_local;

  constexpr void fields(auto f) {
    f(order, 32), f(warp, kWarpBits), f(to_global, 32), f(to_constant, 32), f(to_shared, 32),
        f(to_local, 32);
  }
  bool operator==(const Access&) const = default;
};

}  // namespace warpglass::sm_pins
