// Half precision: half, half2 and their functions, on the host and the device.
#pragma once

#define __CUDA_FP16_H__  // programs test for these names
#define __CUDA_FP16_TYPES_EXIST__

#include <cstring>
#include <limits>
#include <type_traits>

#include "cuda_runtime.h"

#define WARPGLASS_MEMBER WARPGLASS_INLINE __host__ __device__

struct __half_raw {
  unsigned short x;
};

struct __align__(4) __half2_raw {
  unsigned short x, y;
};

// A half converts to the nearest integer that the type has, however narrow that is.
template <class Integer>
WARPGLASS_ANYWHERE Integer __warpglass_clamped(_Float16 value) {
  typedef std::numeric_limits<Integer> Range;
#ifdef __CUDA_ARCH__
  if (sizeof(Integer) >= 4) return Integer(value);
#endif
  const float x = value;
  if (x != x) return Integer(sizeof(Integer) == 8 ? 1ull << 63 : 0);
  return x <= float(Range::min())   ? Range::min()
         : x >= float(Range::max()) ? Range::max()
                                    : Integer(x);
}

struct __half {
  _Float16 value;

  __half() = default;
  template <class Type, class = decltype(_Float16(Type()))>
  WARPGLASS_MEMBER constexpr __half(Type number) : value(_Float16(number)) {}
  WARPGLASS_MEMBER constexpr __half(__half_raw raw) : value(__builtin_bit_cast(_Float16, raw)) {}
  WARPGLASS_MEMBER operator float() const { return float(value); }
  WARPGLASS_MEMBER operator __half_raw() const { return __builtin_bit_cast(__half_raw, value); }
  template <class Integer,
            class = typename std::enable_if<std::is_integral<Integer>::value &&
                                            !std::is_same<Integer, bool>::value>::type>
  WARPGLASS_MEMBER operator Integer() const {
    return __warpglass_clamped<Integer>(value);
  }
};

struct __align__(4) __half2 {
  __half x, y;

  __half2() = default;
  WARPGLASS_MEMBER constexpr __half2(__half low, __half high) : x(low), y(high) {}
  WARPGLASS_MEMBER __half2(__half2_raw raw) : x(__half_raw{raw.x}), y(__half_raw{raw.y}) {}
  WARPGLASS_MEMBER operator __half2_raw() const { return __builtin_bit_cast(__half2_raw, *this); }
};

typedef __half half, nv_half, __nv_half;
typedef __half2 half2, nv_half2, __nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;

#define CUDART_ZERO_FP16 __ushort_as_half(0)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(1)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)

// ---- Conversions ----

WARPGLASS_ANYWHERE half __float2half(float x) { return x; }
WARPGLASS_ANYWHERE half __double2half(double x) { return x; }
WARPGLASS_ANYWHERE half __float2half_rn(float x) { return x; }
WARPGLASS_ANYWHERE float __half2float(half x) { return x; }
WARPGLASS_ANYWHERE signed char __half2char_rz(half x) { return x; }
WARPGLASS_ANYWHERE unsigned char __half2uchar_rz(half x) { return x; }
WARPGLASS_ANYWHERE short __half_as_short(half x) { return __builtin_bit_cast(short, x); }
WARPGLASS_ANYWHERE unsigned short __half_as_ushort(half x) { return __half_as_short(x); }
WARPGLASS_ANYWHERE half __ushort_as_half(unsigned short x) { return __half_raw{x}; }
WARPGLASS_ANYWHERE half __short_as_half(short x) { return __ushort_as_half(x); }

WARPGLASS_ANYWHERE half2 make_half2(half low, half high) { return {low, high}; }
WARPGLASS_ANYWHERE half2 __halves2half2(half low, half high) { return {low, high}; }
WARPGLASS_ANYWHERE half2 __half2half2(half x) { return {x, x}; }
WARPGLASS_ANYWHERE half2 __float2half2_rn(float x) { return {x, x}; }
WARPGLASS_ANYWHERE half2 __floats2half2_rn(float low, float high) { return {low, high}; }
WARPGLASS_ANYWHERE half2 __float22half2_rn(float2 v) { return {v.x, v.y}; }
WARPGLASS_ANYWHERE float2 __half22float2(half2 v) { return {v.x, v.y}; }
WARPGLASS_ANYWHERE half __low2half(half2 v) { return v.x; }
WARPGLASS_ANYWHERE half __high2half(half2 v) { return v.y; }
WARPGLASS_ANYWHERE float __low2float(half2 v) { return v.x; }
WARPGLASS_ANYWHERE float __high2float(half2 v) { return v.y; }
WARPGLASS_ANYWHERE half2 __low2half2(half2 v) { return {v.x, v.x}; }
WARPGLASS_ANYWHERE half2 __high2half2(half2 v) { return {v.y, v.y}; }
WARPGLASS_ANYWHERE half2 __lowhigh2highlow(half2 v) { return {v.y, v.x}; }
WARPGLASS_ANYWHERE half2 __lows2half2(half2 a, half2 b) { return {a.x, b.x}; }
WARPGLASS_ANYWHERE half2 __highs2half2(half2 a, half2 b) { return {a.y, b.y}; }

// ---- Arithmetic ----

// On the device a half2 is worked on as a vector, so that one instruction does both halves.
// clang-format off
#ifdef __CUDA_ARCH__
typedef _Float16 __warpglass_halves __attribute__((ext_vector_type(2)));
#define WARPGLASS_HALVES(v) __builtin_bit_cast(__warpglass_halves, v)
#define WARPGLASS_PAIRWISE(op) __builtin_bit_cast(half2, WARPGLASS_HALVES(a) op WARPGLASS_HALVES(b))
#else
#define WARPGLASS_PAIRWISE(op) half2(a.x op b.x, a.y op b.y)
#endif

#define WARPGLASS_HALF_OPERATOR(op, name, name2)                                                   \
  WARPGLASS_ANYWHERE half operator op(half a, half b) { return _Float16(a.value op b.value); }     \
  WARPGLASS_ANYWHERE half2 operator op(half2 a, half2 b) { return WARPGLASS_PAIRWISE(op); }        \
  WARPGLASS_ANYWHERE half& operator op##=(half& a, half b) { return a = a op b; }                  \
  WARPGLASS_ANYWHERE half2& operator op##=(half2& a, half2 b) { return a = a op b; }               \
  WARPGLASS_ANYWHERE half name(half a, half b) { return a op b; }                                  \
  WARPGLASS_ANYWHERE half2 name2(half2 a, half2 b) { return a op b; }
WARPGLASS_HALF_OPERATOR(+, __hadd, __hadd2)
WARPGLASS_HALF_OPERATOR(-, __hsub, __hsub2)
WARPGLASS_HALF_OPERATOR(*, __hmul, __hmul2)
WARPGLASS_HALF_OPERATOR(/, __hdiv, __h2div)

// The `u` forms are also true when an operand is NaN; the `b` forms ask about both halves.
#define WARPGLASS_HALF_TEST(name, suffix, test)                                                    \
  WARPGLASS_ANYWHERE bool __h##name##suffix(half a, half b) { return test; }                       \
  WARPGLASS_ANYWHERE half2 __h##name##suffix##2(half2 a, half2 b) {                                \
    return {__h##name##suffix(a.x, b.x), __h##name##suffix(a.y, b.y)};                             \
  }                                                                                                \
  WARPGLASS_ANYWHERE unsigned __h##name##suffix##2_mask(half2 a, half2 b) {                        \
    return __h##name##suffix(a.x, b.x) * 0xffffu | __h##name##suffix(a.y, b.y) * 0xffff0000u;      \
  }                                                                                                \
  WARPGLASS_ANYWHERE bool __hb##name##suffix##2(half2 a, half2 b) {                                \
    return __h##name##suffix(a.x, b.x) && __h##name##suffix(a.y, b.y);                             \
  }
#define WARPGLASS_HALF_COMPARISON(op, name)                                                        \
  WARPGLASS_ANYWHERE bool operator op(half a, half b) { return a.value op b.value; }               \
  WARPGLASS_ANYWHERE bool operator op(half2 a, half2 b) { return a.x op b.x && a.y op b.y; }       \
  WARPGLASS_HALF_TEST(name, , !__builtin_isunordered(a.value, b.value) && a op b)                  \
  WARPGLASS_HALF_TEST(name, u, __builtin_isunordered(a.value, b.value) || a op b)
WARPGLASS_HALF_COMPARISON(==, eq)
WARPGLASS_HALF_COMPARISON(!=, ne)
WARPGLASS_HALF_COMPARISON(<, lt)
WARPGLASS_HALF_COMPARISON(<=, le)
WARPGLASS_HALF_COMPARISON(>, gt)
WARPGLASS_HALF_COMPARISON(>=, ge)
// clang-format on

WARPGLASS_ANYWHERE half operator+(half a) { return a; }
WARPGLASS_ANYWHERE half2 operator+(half2 a) { return a; }
WARPGLASS_ANYWHERE half operator-(half a) { return _Float16(-a.value); }
WARPGLASS_ANYWHERE half2 operator-(half2 a) { return {-a.x, -a.y}; }
// clang-format off
#define WARPGLASS_HALF_STEP(Half, op, ...)                                                         \
  WARPGLASS_ANYWHERE Half& operator op##op(Half& a) { return a op##= Half(__VA_ARGS__); }          \
  WARPGLASS_ANYWHERE Half operator op##op(Half& a, int) {                                          \
    const Half old = a;                                                                            \
    return op##op a, old;                                                                          \
  }
WARPGLASS_HALF_STEP(half, +, 1)
WARPGLASS_HALF_STEP(half, -, 1)
WARPGLASS_HALF_STEP(half2, +, 1, 1)
WARPGLASS_HALF_STEP(half2, -, 1, 1)
// clang-format on
WARPGLASS_ANYWHERE half __hneg(half a) { return -a; }
WARPGLASS_ANYWHERE half2 __hneg2(half2 a) { return -a; }
WARPGLASS_ANYWHERE half __habs(half a) { return __ushort_as_half(__half_as_ushort(a) & 0x7fff); }
WARPGLASS_ANYWHERE half2 __habs2(half2 a) { return {__habs(a.x), __habs(a.y)}; }
WARPGLASS_ANYWHERE bool __hisnan(half a) { return a != a; }
WARPGLASS_ANYWHERE half2 __hisnan2(half2 a) { return __hneu2(a, a); }
WARPGLASS_ANYWHERE int __hisinf(half a) { return __builtin_isinf_sign(float(a)); }

// -0 is less than +0. The `_nan` forms give NaN if either operand is one, and the others if both
// are.
// clang-format off
#ifdef __CUDA_ARCH__
#define WARPGLASS_HALF_PICK(name, zeros) half(__builtin_f##name##f(a, b))
#else
#define WARPGLASS_HALF_PICK(name, zeros)                                                           \
  a == b ? __ushort_as_half(__half_as_ushort(a) zeros __half_as_ushort(b))                         \
  : __hisnan(a) && __hisnan(b) ? CUDART_NAN_FP16 : half(__builtin_f##name##f(a, b))
#endif
#define WARPGLASS_HALF_ORDER(name, suffix, result)                                                 \
  WARPGLASS_ANYWHERE half __h##name##suffix(half a, half b) { return result; }                     \
  WARPGLASS_ANYWHERE half2 __h##name##2##suffix(half2 a, half2 b) {                                \
    return {__h##name##suffix(a.x, b.x), __h##name##suffix(a.y, b.y)};                             \
  }
WARPGLASS_HALF_ORDER(min, , WARPGLASS_HALF_PICK(min, |))
WARPGLASS_HALF_ORDER(max, , WARPGLASS_HALF_PICK(max, &))
WARPGLASS_HALF_ORDER(min, _nan, __hisnan(a) || __hisnan(b) ? CUDART_NAN_FP16 : __hmin(a, b))
WARPGLASS_HALF_ORDER(max, _nan, __hisnan(a) || __hisnan(b) ? CUDART_NAN_FP16 : __hmax(a, b))
// clang-format on

#include "warpglass/host_half.h"
#ifdef __CUDACC__
#include "warpglass/half_instructions.h"
#endif
