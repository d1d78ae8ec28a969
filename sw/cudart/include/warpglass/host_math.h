// CUDA's additions to <math.h>, for the host. They work in long double, with the C library's own.
#pragma once

static inline float rsqrtf(float x) { return float(1 / __builtin_sqrt(x)); }
static inline float rsqrt(float x) { return rsqrtf(x); }
static inline double rsqrt(double x) { return 1 / __builtin_sqrt(x); }

namespace __warpglass_host {

typedef long double Wide;
const Wide kPi = 3.14159265358979323846L, kRootTwo = 1.41421356237309504880L;
const Wide kHalfRootPi = 0.886226925452758013649L;

// Whole and half turns are taken off exactly, before the product with pi is rounded.
inline Wide sinpi(Wide x) {
  const Wide turn = __builtin_remainderl(x, 2), rest = __builtin_remainderl(x, 1);
  if (rest == 0) return __builtin_copysignl(0, x);
  return __builtin_sinl(kPi * (turn == rest ? rest : -rest));
}

inline Wide cospi(Wide x) {
  return __builtin_sinl(kPi * (0.5L - __builtin_fabsl(__builtin_remainderl(x, 2))));
}

inline Wide erfcx(Wide x) {
  if (x < 26) return __builtin_expl(x * x) * __builtin_erfcl(x);
  Wide series = 1;
  for (int odd = 15; odd > 0; odd -= 2) series = 1 - series * odd / (2 * x * x);
  return series / (2 * kHalfRootPi * x);
}

// The x at which erf is `near` and erfc is `far`, by Newton's method on the smaller of the two.
inline Wide invert_erf(Wide near, Wide far) {
  if (!(far > 0)) return far == 0 ? __builtin_infl() : __builtin_nanl("");
  Wide x = near < far ? 0 : __builtin_sqrtl(-__builtin_logl(far));
  for (int step = 0; step < 8; ++step) {
    x += kHalfRootPi * (near < far ? (near - __builtin_erfl(x)) * __builtin_expl(x * x)
                                   : __builtin_logl(__builtin_erfcl(x) / far) * erfcx(x));
  }
  return x;
}

inline Wide erfinv(Wide y) {
  return __builtin_copysignl(invert_erf(__builtin_fabsl(y), 1 - __builtin_fabsl(y)), y);
}

inline Wide erfcinv(Wide y) { return y > 1 ? -invert_erf(y - 1, 2 - y) : invert_erf(1 - y, y); }
inline Wide normcdf(Wide x) { return __builtin_erfcl(-x / kRootTwo) / 2; }
inline Wide normcdfinv(Wide y) { return -kRootTwo * erfcinv(2 * y); }
inline Wide rcbrt(Wide x) { return 1 / __builtin_cbrtl(x); }

}  // namespace __warpglass_host

// As templates, these give way to a program's own, and to those of a newer C library.
#define WARPGLASS_ON_HOST(name)               \
  template <class = void>                     \
  double name(double x) {                     \
    return double(__warpglass_host::name(x)); \
  }                                           \
  template <class = void>                     \
  float name##f(float x) {                    \
    return float(__warpglass_host::name(x));  \
  }
WARPGLASS_ON_HOST(sinpi)
WARPGLASS_ON_HOST(cospi)
WARPGLASS_ON_HOST(erfcx)
WARPGLASS_ON_HOST(erfinv)
WARPGLASS_ON_HOST(erfcinv)
WARPGLASS_ON_HOST(normcdf)
WARPGLASS_ON_HOST(normcdfinv)
WARPGLASS_ON_HOST(rcbrt)

template <class = void>
void sincospi(double x, double* sine, double* cosine) {
  *sine = double(__warpglass_host::sinpi(x)), *cosine = double(__warpglass_host::cospi(x));
}
template <class = void>
void sincospif(float x, float* sine, float* cosine) {
  *sine = float(__warpglass_host::sinpi(x)), *cosine = float(__warpglass_host::cospi(x));
}
