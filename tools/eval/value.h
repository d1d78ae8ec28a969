// The values that a PTX instruction takes and gives, and their text.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "tb/benches/float_format.h"

namespace warpglass::eval {

struct ValueType {
  enum class Kind { kPredicate, kBits, kUnsigned, kSigned, kFloat, kHalfPair };
  Kind kind;
  int width;

  // "s32", "f16x2", "pred"; nothing for any other word.
  static std::optional<ValueType> named(std::string_view name);
  std::string name() const;

  bool is_float() const { return kind >= Kind::kFloat; }
  benches::FloatFormat format() const;  // of a float, or of each half of a pair

  bool operator==(const ValueType&) const = default;
};

// A bit pattern in hexadecimal, with or without 0x. Throws InputError if it is none, or too wide.
std::uint64_t parse_bits(std::string_view text, ValueType type);

// What a person types: a bit pattern if it has a prefix or exactly the type's number of hexadecimal
// digits, and otherwise a decimal number. Throws InputError.
std::uint64_t parse_operand(std::string_view text, ValueType type);

// Lower case, padded to the type's width.
std::string bits_text(std::uint64_t bits, ValueType type);

// The bits, then the number that they stand for: "3fc00000 (1.5)".
std::string describe(std::uint64_t bits, ValueType type);

long double number_of(std::uint64_t bits, benches::FloatFormat format);

}  // namespace warpglass::eval
