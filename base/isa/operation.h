// An operation: an opcode with its modifiers. This is all that an execution unit is told.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "base/isa/opcode.h"

namespace warpglass::isa {

// Round, Compare, Combine, Type, Space, Geometry, each opcode's mode, and SpecialRegister.
#define SPELT(identifier, suffix) identifier,
#define ISA_ENUM(name, prefix, bits, ...) enum class name : std::uint32_t { __VA_ARGS__ };
#include "base/isa/modifiers.def"
#undef SPELT

constexpr bool is_layered(Geometry geometry) { return geometry >= Geometry::kLayered1D; }
constexpr bool is_cube(Geometry geometry) {
  return geometry == Geometry::kCube || geometry == Geometry::kLayeredCube;
}
// Without the layer, which follows them.
constexpr unsigned coordinates_of(Geometry geometry) {
  return is_cube(geometry) ? 3 : static_cast<unsigned>(geometry) % 4 + 1;
}

// HMMA's mode: the step in the low two bits, and the layouts of A and B.
inline constexpr unsigned kMmaStepMask = 3, kMmaAColumnMajor = 4, kMmaBRowMajor = 8;

// One word, lowest field first. rtl/common/isa_pkg.sv has the same struct.
struct Modifiers {
  Round round : 2 = Round::kNearest;
  std::uint32_t ftz : 1 = 0;
  std::uint32_t sat : 1 = 0;
  std::uint32_t neg_a : 1 = 0;  // negates a number; inverts bits, a predicate or a lane mask
  std::uint32_t neg_b : 1 = 0;
  std::uint32_t neg_c : 1 = 0;
  std::uint32_t abs_a : 1 = 0;  // applied before neg_a
  std::uint32_t abs_b : 1 = 0;
  std::uint32_t is_signed : 1 = 0;
  std::uint32_t carry : 1 = 0;  // the predicate that is read is the carry in
  Compare compare : 4 = Compare::kFalse;
  Combine combine : 2 = Combine::kAnd;
  std::uint32_t mode : 4 = 0;
  Type type : 4 = Type::kU8;  // of the result, or of the data in memory
  Type from : 4 = Type::kU8;  // of a conversion's source; TEX keeps its Geometry here
  Space space : 3 = Space::kGeneric;

  bool operator==(const Modifiers&) const = default;

  std::uint32_t bits() const { return std::bit_cast<std::uint32_t>(*this); }

  Geometry geometry() const { return static_cast<Geometry>(from); }

  template <typename Mode>
  Mode mode_as() const {
    return static_cast<Mode>(mode);
  }
};

// For `.mode = mode(MultiplyMode::kWide)`.
template <typename Mode>
constexpr std::uint32_t mode(Mode value) {
  return static_cast<std::uint32_t>(value);
}

constexpr unsigned bytes_of(Type type) {
  constexpr std::array<unsigned, 16> kBytes = {1, 1, 2, 2, 4, 4, 8, 8, 2, 4, 8, 4, 16};
  return kBytes[static_cast<unsigned>(type)];
}
constexpr unsigned words_of(Type type) { return (bytes_of(type) + 3) / 4; }
constexpr bool is_float(Type type) { return type >= Type::kF16 && type <= Type::kF16x2; }
constexpr bool is_signed(Type type) { return type <= Type::kS64 && (mode(type) & 1) != 0; }

struct Operation {
  Opcode opcode = Opcode::NOP;
  Modifiers mods;

  bool operator==(const Operation&) const = default;
};

// How many consecutive registers each operand takes: 0 (unused), 1, 2 or 4, low word first.
struct Widths {
  unsigned d;
  std::array<unsigned, 3> sources;
};
Widths widths(const Operation& operation);

}  // namespace warpglass::isa
