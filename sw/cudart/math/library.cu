// The device's math library: libclc's functions and ours, under the names that warpglass/math.h
// calls. It is compiled to bitcode with the product, so a program links a small file and not all of
// libclc. The functions are not inlined and have no source lines; that is how the PTX compiler
// knows to keep them fused on a chip whose programs get a truncating multiply-add.
#include <host_defines.h>

#define WARPGLASS_FAST(name) WARPGLASS_UNARY(name)
#define WARPGLASS_UNARY(name) FUNCTION(name, (float x), (double x), x)
#define WARPGLASS_BINARY(name) FUNCTION(name, (float x, float y), (double x, double y), x, y)
#define OTHER_FUNCTIONS                                      \
  WARPGLASS_BINARY(pow)                                      \
  FUNCTION(ldexp, (float x, int n), (double x, int n), x, n) \
  FUNCTION(frexp, (float x, int* n), (double x, int* n), x, n)

// ---- libclc's functions, which link by their C++ names. Most need no mending. ----

#define FUNCTION(name, of_float, of_double, ...) \
  __device__ float name of_float;                \
  __device__ double name of_double;              \
  namespace mended {                             \
  template <class... Reals>                      \
  WARPGLASS_DEVICE auto name(Reals... x) {       \
    return ::name(x...);                         \
  }                                              \
  }
#include <warpglass/math_library.def>
OTHER_FUNCTIONS
#undef FUNCTION

#include "fast_float.h"
#include "special.h"
#include "xorshift.h"

namespace mended {

// This would flush subnormals.
WARPGLASS_DEVICE float frexp(float x, int* n) { return float(::frexp(double(x), n)); }

// These would be too far off for some arguments.
WARPGLASS_DEVICE float sinpi(float x) { return float(::sinpi(double(x))); }
WARPGLASS_DEVICE float cospi(float x) { return float(::cospi(double(x))); }
WARPGLASS_DEVICE float erfc(float x) { return float(::erfc(double(x))); }
WARPGLASS_DEVICE float lgamma(float x) { return float(::lgamma(double(x))); }

// These would index a table by NaN, or lose it.
WARPGLASS_DEVICE double sinh(double x) { return x != x ? x : ::sinh(x); }
WARPGLASS_DEVICE double cosh(double x) { return x != x ? x : ::cosh(x); }

// This would lose NaN too, and overflow in adding the exponents.
WARPGLASS_DEVICE double ldexp(double x, int n) {
  return x != x ? x : ::ldexp(x, n < -4096 ? -4096 : n > 4096 ? 4096 : n);
}
WARPGLASS_DEVICE float ldexp(float x, int n) { return float(ldexp(double(x), n)); }

// These would overflow on the way for the largest dividends, and flush in float.
WARPGLASS_DEVICE double fmod(double x, double y) {
  return ::fmod(__builtin_fabs(x) > 0x1p1023 ? 2 * ::fmod(x / 2, y) : x, y);
}
WARPGLASS_DEVICE double remainder(double x, double y) { return ::remainder(fmod(x, 2 * y), y); }
WARPGLASS_DEVICE float fmod(float x, float y) {
  return __builtin_fabsf(y) < 0x1p-100f ? float(::fmod(double(x), double(y))) : ::fmod(x, y);
}
WARPGLASS_DEVICE float remainder(float x, float y) {
  return float(::remainder(double(x), double(y)));
}

WARPGLASS_DEVICE float erfcx(float x) { return float(erfcx(double(x))); }
WARPGLASS_DEVICE float erfinv(float x) { return float(erfinv(double(x))); }
WARPGLASS_DEVICE float erfcinv(float x) { return float(erfcinv(double(x))); }
WARPGLASS_DEVICE float tgamma(float x) { return float(tgamma(double(x))); }

}  // namespace mended

// ---- What programs call ----

#define LIBRARY extern "C" __attribute__((noinline)) __device__
#define FUNCTION(name, of_float, of_double, ...)                                   \
  LIBRARY float __library_##name##f of_float { return mended::name(__VA_ARGS__); } \
  LIBRARY double __library_##name of_double { return mended::name(__VA_ARGS__); }
#include <warpglass/math_library.def>
OTHER_FUNCTIONS
