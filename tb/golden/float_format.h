// IEEE 754 binary formats, and what their bit patterns mean.
#pragma once

#include <cstdint>

#include "base/isa/operation.h"

namespace warpglass::golden {

// A value of any format is a bit pattern in the low bits of this, with zeros above.
using Bits = std::uint64_t;

struct FloatFormat {
  int exponent_bits;
  int fraction_bits;

  constexpr bool operator==(const FloatFormat&) const = default;

  constexpr int bias() const { return (1 << (exponent_bits - 1)) - 1; }
  constexpr int min_exponent() const { return 1 - bias(); }  // of a normal number

  constexpr Bits sign_bit() const { return Bits{1} << (exponent_bits + fraction_bits); }
  constexpr Bits min_normal() const { return Bits{1} << fraction_bits; }
  constexpr Bits one() const { return bias() * min_normal(); }
  constexpr Bits infinity() const { return sign_bit() - min_normal(); }
  constexpr Bits quiet_bit() const { return min_normal() >> 1; }
  constexpr Bits zero(bool negative) const { return negative * sign_bit(); }

  constexpr Bits magnitude(Bits x) const { return x & (sign_bit() - 1); }
  constexpr Bits fraction(Bits x) const { return x & (min_normal() - 1); }
  constexpr int exponent_field(Bits x) const { return int(magnitude(x) >> fraction_bits); }

  constexpr bool is_negative(Bits x) const { return (x & sign_bit()) != 0; }
  constexpr bool is_zero(Bits x) const { return magnitude(x) == 0; }
  constexpr bool is_finite(Bits x) const { return magnitude(x) < infinity(); }
  constexpr bool is_infinite(Bits x) const { return magnitude(x) == infinity(); }
  constexpr bool is_nan(Bits x) const { return magnitude(x) > infinity(); }

  // .ftz on an operand: a subnormal becomes a zero of the same sign.
  constexpr Bits flush(Bits x) const { return magnitude(x) < min_normal() ? x & sign_bit() : x; }

  // .sat: clamps to [+0, 1]. The patterns above infinity's are the NaNs and all that is negative.
  constexpr Bits saturate(Bits x) const {
    if (x > infinity()) return 0;
    return x < one() ? x : one();
  }
};

inline constexpr FloatFormat kFp16{5, 10}, kFp32{8, 23}, kFp64{11, 52};

// For a packed pair, the format of each half.
constexpr FloatFormat format_of(isa::Type type) {
  if (type == isa::Type::kF64) return kFp64;
  return type == isa::Type::kF32 ? kFp32 : kFp16;
}

}  // namespace warpglass::golden
