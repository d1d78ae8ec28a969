#include "tb/golden/atomics.h"

#include <array>
#include <cstring>

#include "tb/golden/float_arithmetic.h"

namespace warpglass::golden {
namespace {

using isa::Type;

Bits add(Type type, isa::Space space, Bits old, Bits b) {
  switch (type) {
    case Type::kF16: return FloatArithmetic<kFp16>::add(old, b);
    case Type::kF16x2:
      return FloatArithmetic<kFp16>::add(old >> 16, b >> 16) << 16 |
             FloatArithmetic<kFp16>::add(old & 0xffff, b & 0xffff);
    case Type::kF32:
      if (space == isa::Space::kShared) return FloatArithmetic<kFp32>::add(old, b);
      return FloatArithmetic<kFp32>::add(kFp32.flush(old), kFp32.flush(b), {.flush = true});
    case Type::kF64: return FloatArithmetic<kFp64>::add(old, b);
    default: return (old + b) & ~Bits{0} >> (64 - 8 * isa::bytes_of(type));
  }
}

// Flipping the sign bits puts signed integers in unsigned order.
bool less(Type type, Bits x, Bits y) {
  const Bits sign_bit = Bits{isa::is_signed(type)} << (8 * isa::bytes_of(type) - 1);
  return (x ^ sign_bit) < (y ^ sign_bit);
}

}  // namespace

std::uint64_t apply_atomic(isa::AtomicMode mode, Type type, isa::Space space, std::uint64_t old,
                           std::uint64_t b, std::uint64_t c) {
  using enum isa::AtomicMode;
  switch (mode) {
    case kAdd: return add(type, space, old, b);
    case kMin: return less(type, b, old) ? b : old;
    case kMax: return less(type, old, b) ? b : old;
    case kInc: return old >= b ? 0 : old + 1;
    case kDec: return old == 0 || old > b ? b : old - 1;
    case kAnd: return old & b;
    case kOr: return old | b;
    case kXor: return old ^ b;
    case kExch: return b;
    case kCas: return old == b ? c : old;
  }
  return old;
}

bool write_lane(simt::Access& access, unsigned lane, isa::Space space, std::uint8_t* bytes) {
  const isa::Modifiers mods = access.operation.mods;
  const unsigned size = isa::bytes_of(mods.type);
  std::array<std::uint64_t, 2> old{}, updated{};
  std::memcpy(old.data(), bytes, size);
  access.store_lane(lane, reinterpret_cast<std::uint8_t*>(updated.data()));
  if (access.operation.opcode != isa::Opcode::ST) {
    const std::uint64_t c = isa::pair_at(&access.data[2], lane) & (~0ULL >> (64 - 8 * size));
    updated[0] =
        apply_atomic(mods.mode_as<isa::AtomicMode>(), mods.type, space, old[0], updated[0], c);
    access.load_lane(lane, bytes);
  }
  std::memcpy(bytes, updated.data(), size);
  return old != updated;
}

}  // namespace warpglass::golden
