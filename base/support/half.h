// The host's reading of an FP16 bit pattern.
#pragma once

#include <cmath>
#include <cstdint>

namespace warpglass {

inline float half_value(std::uint16_t bits) {
  const int exponent = bits >> 10 & 31, fraction = bits & 1023;
  const float size = exponent == 31  ? (fraction == 0 ? INFINITY : NAN)
                     : exponent == 0 ? std::ldexp(float(fraction), -24)
                                     : std::ldexp(float(fraction + 1024), exponent - 25);
  return bits >> 15 != 0 ? -size : size;
}

}  // namespace warpglass
