// One warp's load, store or atomic, after its addresses have been formed and checked.
#pragma once

#include <array>
#include <cstdint>

#include "base/isa/lanes.h"
#include "base/isa/operation.h"

namespace warpglass::simt {

inline bool is_atomic(const isa::Operation& operation) {
  return operation.opcode == isa::Opcode::ATOM || operation.opcode == isa::Opcode::RED;
}
inline bool writes_memory(const isa::Operation& operation) {
  return operation.opcode == isa::Opcode::ST || is_atomic(operation);
}
// What messages call an access.
inline const char* verb_of(const isa::Operation& operation) {
  if (is_atomic(operation)) return "atomic";
  return writes_memory(operation) ? "write" : "read";
}

struct Access {
  isa::Operation operation;  // LD, ST, ATOM or RED

  // The lanes that go to each space. Only a generic access may use more than one.
  isa::LaneMask global = 0;
  isa::LaneMask constant = 0;
  isa::LaneMask shared = 0;
  isa::LaneMask local = 0;

  // Aligned to the size of the access. Global and constant: from the start of device memory.
  // Shared: from the start of the block's. Local: from the start of the thread's.
  std::array<std::uint64_t, isa::kWarpSize> address;

  // In: operand b from row 0, and a compare-and-swap's c from row 2. Out: the loaded or old values
  // from row 0, narrow ones extended to 32 bits. Lanes that go nowhere keep what they hold.
  alignas(64) std::array<isa::Row, 4> data;

  // Move one lane's bytes between `data` and memory.
  void load_lane(unsigned lane, const std::uint8_t* from);
  void store_lane(unsigned lane, std::uint8_t* to) const;
};

inline void Access::load_lane(unsigned lane, const std::uint8_t* from) {
  const auto as = [from]<typename Value>(Value value, unsigned offset = 0) -> std::uint32_t {
    __builtin_memcpy(&value, from + offset, sizeof value);
    return value;
  };
  switch (const isa::Type type = operation.mods.type) {
    case isa::Type::kU8: data[0][lane] = as(std::uint8_t{}); break;
    case isa::Type::kS8: data[0][lane] = as(std::int8_t{}); break;
    case isa::Type::kF16:
    case isa::Type::kU16: data[0][lane] = as(std::uint16_t{}); break;
    case isa::Type::kS16: data[0][lane] = as(std::int16_t{}); break;
    default:
      for (unsigned i = 0; i < isa::words_of(type); ++i) data[i][lane] = as(std::uint32_t{}, 4 * i);
  }
}

inline void Access::store_lane(unsigned lane, std::uint8_t* to) const {
  switch (const unsigned bytes = isa::bytes_of(operation.mods.type)) {
    case 1: __builtin_memcpy(to, &data[0][lane], 1); break;
    case 2: __builtin_memcpy(to, &data[0][lane], 2); break;
    default:
      for (unsigned i = 0; i < bytes / 4; ++i) __builtin_memcpy(to + 4 * i, &data[i][lane], 4);
  }
}

}  // namespace warpglass::simt
