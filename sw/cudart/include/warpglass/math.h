// <math.h> and <cmath> for the device. What is one instruction is inlined; the rest calls the math
// library, which the compiler links in.
#pragma once

#include "host_math.h"
#include "intrinsics.h"

// Makes an argument of any integer type a double, as <cmath> does.
template <class Type>
using __warpglass_if_integer = decltype(Type() % 1, double());

// Each defines namef(float), name(float) and name(double), globally and in std, from an expression
// in x (and y) for each precision.
// clang-format off
#define WARPGLASS_MATH_1(Float, Double, name, of_float, of_double)                                 \
  WARPGLASS_DEVICE Float name##f(float x) { return of_float; }                                     \
  WARPGLASS_DEVICE Float name(float x) { return of_float; }                                        \
  WARPGLASS_DEVICE Double name(double x) { return of_double; }                                     \
  template <class Type, class = __warpglass_if_integer<Type>>                                      \
  WARPGLASS_DEVICE Double name(Type x) { return name(double(x)); }                                 \
  namespace std { using ::name; using ::name##f; }
#define WARPGLASS_MATH_2(name, FloatY, DoubleY, of_float, of_double)                               \
  WARPGLASS_DEVICE float name##f(float x, FloatY y) { return of_float; }                           \
  WARPGLASS_DEVICE float name(float x, FloatY y) { return of_float; }                              \
  WARPGLASS_DEVICE double name(double x, DoubleY y) { return of_double; }                          \
  namespace std { using ::name; using ::name##f; }

// ---- Instructions ----

#define WARPGLASS_NATIVE_1(name) \
  WARPGLASS_MATH_1(float, double, name, __builtin_##name##f(x), __builtin_##name(x))
#define WARPGLASS_NATIVE_2(name) \
  WARPGLASS_MATH_2(name, float, double, __builtin_##name##f(x, y), __builtin_##name(x, y))
// clang-format on
WARPGLASS_NATIVE_1(ceil)
WARPGLASS_NATIVE_1(fabs)
WARPGLASS_NATIVE_1(floor)
WARPGLASS_NATIVE_1(nearbyint)
WARPGLASS_NATIVE_1(rint)
WARPGLASS_NATIVE_1(round)
WARPGLASS_NATIVE_1(trunc)
WARPGLASS_NATIVE_2(copysign)
WARPGLASS_NATIVE_2(fmax)
WARPGLASS_NATIVE_2(fmin)
#ifdef WARPGLASS_APPROXIMATE_SQRT
WARPGLASS_MATH_1(float, double, sqrt, __nvvm_sqrt_approx_f(x), __builtin_sqrt(x))
#else
WARPGLASS_NATIVE_1(sqrt)
#endif
WARPGLASS_MATH_1(float, double, rsqrt, __nvvm_rsqrt_approx_f(x), 1 / sqrt(x))
WARPGLASS_MATH_1(long, long, lrint, __float2ll_rn(x), __double2ll_rn(x))
WARPGLASS_MATH_1(long long, long long, llrint, __float2ll_rn(x), __double2ll_rn(x))
WARPGLASS_MATH_1(long, long, lround, __float2ll_rz(round(x)), __double2ll_rz(round(x)))
WARPGLASS_MATH_1(long long, long long, llround, lround(x), lround(x))

WARPGLASS_DEVICE float fmaf(float x, float y, float z) { return __builtin_fmaf(x, y, z); }
WARPGLASS_DEVICE float fma(float x, float y, float z) { return __builtin_fmaf(x, y, z); }
WARPGLASS_DEVICE double fma(double x, double y, double z) { return __builtin_fma(x, y, z); }
#ifdef __USE_FAST_MATH__
WARPGLASS_DEVICE float fdividef(float x, float y) { return __fdividef(x, y); }
#else
WARPGLASS_DEVICE float fdividef(float x, float y) { return x / y; }
#endif
WARPGLASS_DEVICE double fdivide(double x, double y) { return x / y; }
WARPGLASS_DEVICE float nanf(const char*) { return __builtin_nanf(""); }
WARPGLASS_DEVICE double nan(const char*) { return __builtin_nan(""); }

WARPGLASS_DEVICE int abs(int x) { return __builtin_elementwise_abs(x); }
WARPGLASS_DEVICE long abs(long x) { return __builtin_elementwise_abs(x); }
WARPGLASS_DEVICE long long abs(long long x) { return __builtin_elementwise_abs(x); }
WARPGLASS_DEVICE float abs(float x) { return fabs(x); }
WARPGLASS_DEVICE double abs(double x) { return fabs(x); }
WARPGLASS_DEVICE long labs(long x) { return abs(x); }
WARPGLASS_DEVICE long long llabs(long long x) { return abs(x); }

namespace std {
using ::abs;
using ::fma;
using ::fmaf;
using ::labs;
using ::llabs;
using ::nan;
using ::nanf;
}  // namespace std

#define WARPGLASS_CLASSIFIERS(Real, suffix)                                       \
  WARPGLASS_DEVICE int __isnan##suffix(Real x) { return __builtin_isnan(x); }     \
  WARPGLASS_DEVICE int __isinf##suffix(Real x) { return __builtin_isinf(x); }     \
  WARPGLASS_DEVICE int __finite##suffix(Real x) { return __builtin_isfinite(x); } \
  WARPGLASS_DEVICE int __signbit##suffix(Real x) { return __builtin_signbit(x); }
WARPGLASS_CLASSIFIERS(float, f)
WARPGLASS_CLASSIFIERS(double, )

// ---- The math library ----

#ifdef __USE_FAST_MATH__
#define WARPGLASS_FLOAT(name) __##name##f
#else
#define WARPGLASS_FLOAT(name) __library_##name##f
#endif

// clang-format off
#define WARPGLASS_LIBRARY_1(name, of_float)                                                        \
  extern "C" __device__ float __library_##name##f(float);                                          \
  extern "C" __device__ double __library_##name(double);                                           \
  WARPGLASS_MATH_1(float, double, name, of_float(x), __library_##name(x))
#define WARPGLASS_LIBRARY_2(name, FloatY, DoubleY, of_float)                                       \
  extern "C" __device__ float __library_##name##f(float, FloatY);                                  \
  extern "C" __device__ double __library_##name(double, DoubleY);                                  \
  WARPGLASS_MATH_2(name, FloatY, DoubleY, of_float(x, y), __library_##name(x, y))
// clang-format on
#define WARPGLASS_FAST(name) WARPGLASS_LIBRARY_1(name, WARPGLASS_FLOAT(name))
#define WARPGLASS_UNARY(name) WARPGLASS_LIBRARY_1(name, __library_##name##f)
#define WARPGLASS_BINARY(name) WARPGLASS_LIBRARY_2(name, float, double, __library_##name##f)
#include "math_library.def"
WARPGLASS_LIBRARY_2(pow, float, double, WARPGLASS_FLOAT(pow))
WARPGLASS_LIBRARY_2(ldexp, int, int, __library_ldexpf)
WARPGLASS_LIBRARY_2(frexp, int*, int*, __library_frexpf)

// ---- Built from the above ----

WARPGLASS_MATH_1(float, double, rcbrt, 1 / cbrt(x), 1 / cbrt(x))
WARPGLASS_MATH_1(float, double, normcdfinv, float(erfcinv(2.0 * x) * -1.4142135623730951),
                 erfcinv(2 * x) * -1.4142135623730951)
WARPGLASS_MATH_2(rhypot, float, double, float(1 / hypot(double(x), double(y))), 1 / hypot(x, y))
WARPGLASS_MATH_2(scalbln, long, long, ldexp(x, __double2int_rz(y)), ldexp(x, __double2int_rz(y)))

// erfc magnifies the error of rounding its argument, so that error is made up for.
WARPGLASS_DEVICE double __warpglass_normcdf(double x) {
  const double t = x * -0.70710678118654757, result = erfc(t) / 2;
  const double lost = fma(x, 4.8336466567264567e-17, fma(x, -0.70710678118654757, -t));
  return t > 1 && result != 0 ? fma(-2 * t * lost, result, result) : result;
}
WARPGLASS_MATH_1(float, double, normcdf, float(erfc(x * -0.70710678118654752) / 2),
                 __warpglass_normcdf(x))

// The last three bits of the quotient are those of x modulo 8 y.
WARPGLASS_DEVICE double remquo(double x, double y, int* quotient) {
  const double divisor = fabs(y), low = fmod(fabs(x), 8 * divisor), rest = remainder(low, divisor);
  const int last_bits = __double2int_rn(low / divisor - rest / divisor) & 7;
  *quotient = (x < 0) == (y < 0) ? last_bits : -last_bits;
  return __builtin_signbit(x) ? -rest : rest;
}
WARPGLASS_DEVICE float remquof(float x, float y, int* quotient) {
  return float(remquo(double(x), double(y), quotient));
}
WARPGLASS_DEVICE float remquo(float x, float y, int* quotient) { return remquof(x, y, quotient); }
namespace std {
using ::remquo;
using ::remquof;
}  // namespace std

WARPGLASS_MATH_2(scalbn, int, int, ldexp(x, y), ldexp(x, y))

// clang-format off
#define WARPGLASS_BOTH_PRECISIONS(Real, suffix)                                                    \
  WARPGLASS_DEVICE void sincos##suffix(Real x, Real* s, Real* c) { *s = sin(x), *c = cos(x); }     \
  WARPGLASS_DEVICE void sincospi##suffix(Real x, Real* s, Real* c) {                               \
    *s = sinpi(x), *c = cospi(x);                                                                  \
  }                                                                                                \
  WARPGLASS_DEVICE Real modf##suffix(Real x, Real* whole) {                                        \
    *whole = trunc(x);                                                                             \
    return copysign(x == *whole ? Real(0) : x - *whole, x);                                        \
  }                                                                                                \
  WARPGLASS_DEVICE int ilogb##suffix(Real x) {                                                     \
    return x != x ? -__INT_MAX__ - 1 : __double2int_rz(logb(x));                                   \
  }                                                                                                \
  namespace std { using ::ilogb##suffix; using ::modf##suffix; }
#define WARPGLASS_NORMS(Real, suffix)                                                              \
  WARPGLASS_DEVICE Real norm##suffix(int count, const Real* x) {                                   \
    double length = 0;                                                                             \
    for (int i = 0; i < count; ++i) length = hypot(length, double(x[i]));                          \
    return Real(length);                                                                           \
  }                                                                                                \
  WARPGLASS_DEVICE Real norm4d##suffix(Real x, Real y, Real z, Real w) {                           \
    return Real(hypot(hypot(double(x), double(y)), hypot(double(z), double(w))));                  \
  }                                                                                                \
  WARPGLASS_DEVICE Real norm3d##suffix(Real x, Real y, Real z) {                                   \
    return Real(hypot(hypot(double(x), double(y)), double(z)));                                    \
  }                                                                                                \
  WARPGLASS_DEVICE Real rnorm##suffix(int n, const Real* x) { return 1 / norm##suffix(n, x); }     \
  WARPGLASS_DEVICE Real rnorm3d##suffix(Real x, Real y, Real z) {                                  \
    return 1 / norm3d##suffix(x, y, z);                                                            \
  }                                                                                                \
  WARPGLASS_DEVICE Real rnorm4d##suffix(Real x, Real y, Real z, Real w) {                          \
    return 1 / norm4d##suffix(x, y, z, w);                                                         \
  }
// clang-format on
WARPGLASS_NORMS(float, f)
WARPGLASS_NORMS(double, )
WARPGLASS_BOTH_PRECISIONS(float, f)
WARPGLASS_BOTH_PRECISIONS(float, )
WARPGLASS_BOTH_PRECISIONS(double, )

// ---- For the host too, as nvcc has them ----

// clang-format off
#define WARPGLASS_MIN_MAX(Result, prefix, Left, Right)                                             \
  WARPGLASS_ANYWHERE Result prefix##min(Left a, Right b) {                                         \
    return __builtin_elementwise_min((Result)a, (Result)b);                                        \
  }                                                                                                \
  WARPGLASS_ANYWHERE Result prefix##max(Left a, Right b) {                                         \
    return __builtin_elementwise_max((Result)a, (Result)b);                                        \
  }
// Mixed arguments are converted to `Wider`.
#define WARPGLASS_MIN_MAX_PAIR(Type, Wider)                                                        \
  WARPGLASS_MIN_MAX(Type, , Type, Type) WARPGLASS_MIN_MAX(Wider, , Wider, Wider)                   \
  WARPGLASS_MIN_MAX(Wider, , Type, Wider) WARPGLASS_MIN_MAX(Wider, , Wider, Type)
// clang-format on
WARPGLASS_MIN_MAX_PAIR(int, unsigned)
WARPGLASS_MIN_MAX_PAIR(long, unsigned long)
WARPGLASS_MIN_MAX_PAIR(long long, unsigned long long)
WARPGLASS_MIN_MAX_PAIR(float, double)
WARPGLASS_MIN_MAX(unsigned, u, unsigned, unsigned)
WARPGLASS_MIN_MAX(long long, ll, long long, long long)
WARPGLASS_MIN_MAX(unsigned long long, ull, unsigned long long, unsigned long long)
