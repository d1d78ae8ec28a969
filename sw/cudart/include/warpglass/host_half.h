// The host's side of the half-precision functions that are instructions on the device.
// cuda_fp16.h includes this.
#pragma once

namespace __warpglass_host {

// The nearest half on one side of x: above it if `side` is 1, and below it if -1.
inline half half_beside(long double x, int side) {
  const half nearest = double(x);
  if (!(side * (x - float(nearest)) > 0)) return nearest;
  const unsigned short bits = __half_as_ushort(nearest);
  return __ushort_as_half(bits + ((bits & 0x8000) != 0 ? -side : side));
}

inline half saturated(half x) { return x > half(1) ? half(1) : x > half(0) ? x : half(0); }

}  // namespace __warpglass_host

// clang-format off
#define WARPGLASS_HOST_HALF_FROM(name, Type)                                                       \
  static inline half __##name##2half_ru(Type x) { return __warpglass_host::half_beside(x, 1); }    \
  static inline half __##name##2half_rd(Type x) { return __warpglass_host::half_beside(x, -1); }   \
  static inline half __##name##2half_rz(Type x) {                                                  \
    return __warpglass_host::half_beside(x, x > 0 ? -1 : 1);                                       \
  }
#define WARPGLASS_HOST_HALF_INTEGER(name, Type)                                                    \
  WARPGLASS_HOST_HALF_FROM(name, Type)                                                             \
  static inline half __##name##2half_rn(Type x) { return x; }                                      \
  static inline Type __half2##name##_rz(half x) { return x; }                            
#define WARPGLASS_HOST_HALF_OPERATOR(name, op)                                                     \
  static inline half __h##name##_rn(half a, half b) { return a op b; }                             \
  static inline half2 __h##name##2_rn(half2 a, half2 b) { return a op b; }                         \
  static inline half __h##name##_sat(half a, half b) {                                             \
    return __warpglass_host::saturated(a op b);                                                    \
  }                                                                                                \
  static inline half2 __h##name##2_sat(half2 a, half2 b) {                                         \
    return {__h##name##_sat(a.x, b.x), __h##name##_sat(a.y, b.y)};                                 \
  }
// clang-format on
WARPGLASS_HOST_HALF_FROM(float, float)
WARPGLASS_HOST_HALF_INTEGER(short, short)
WARPGLASS_HOST_HALF_INTEGER(ushort, unsigned short)
WARPGLASS_HOST_HALF_INTEGER(int, int)
WARPGLASS_HOST_HALF_INTEGER(uint, unsigned)
WARPGLASS_HOST_HALF_INTEGER(ll, long long)
WARPGLASS_HOST_HALF_INTEGER(ull, unsigned long long)
WARPGLASS_HOST_HALF_OPERATOR(add, +)
WARPGLASS_HOST_HALF_OPERATOR(sub, -)
WARPGLASS_HOST_HALF_OPERATOR(mul, *)
