// What C++ leaves undefined and the GPU defines, on literals, on values that the optimiser works
// out, and on values that it cannot know. With FLUSHES, for a build with --ftz.
#include <cuda_fp16.h>

#include <cfloat>
#include <climits>

#include "check.h"

typedef long long i64;
typedef unsigned long long u64;

template <class T>
__device__ T passed(T value) {
  return value;
}

// `expression` is of x.
#define EVERY_WAY(expression, value, wanted)                             \
  {                                                                      \
    const auto x = value;                                                \
    EXPECT((expression) == (wanted));                                    \
  }                                                                      \
  for (const auto x : {passed(value)}) EXPECT((expression) == (wanted)); \
  for (const auto x : {opaque(value)}) EXPECT((expression) == (wanted))

template <class Real>
__global__ void conversions() {
  EVERY_WAY(int(x), Real(INFINITY), INT_MAX);
  EVERY_WAY(int(x), Real(-3e9), INT_MIN);
  EVERY_WAY(int(x), Real(NAN), sizeof(Real) == 4 ? 0 : INT_MIN);
  EVERY_WAY(unsigned(x), Real(-1.5), 0);
  EVERY_WAY(unsigned(x), Real(5e9), UINT_MAX);
  EVERY_WAY(i64(x), Real(1e19), LLONG_MAX);
  EVERY_WAY(i64(x), Real(NAN), LLONG_MIN);
  EVERY_WAY(u64(x), Real(FLT_MAX), ULLONG_MAX);
  EVERY_WAY(u64(x), Real(-7), 0);
  // These are the low bits of a conversion to 32.
  EVERY_WAY((unsigned char)x, Real(300), 44);
  EVERY_WAY((unsigned char)x, Real(-3), 0);
  EVERY_WAY((signed char)x, Real(200), -56);
  EVERY_WAY((short)x, Real(70000), 4464);
  EVERY_WAY((unsigned short)x, Real(INFINITY), 0xffff);
}

__global__ void half_conversions() {
  EVERY_WAY((signed char)half(x), 200.0f, 127);
  EVERY_WAY((unsigned char)half(x), 300.0f, 255);
  EVERY_WAY((unsigned char)half(x), -3.0f, 0);
  EVERY_WAY((short)half(x), -60000.0f, SHRT_MIN);
  EVERY_WAY((unsigned short)half(x), INFINITY, 0xffff);
  EVERY_WAY((short)half(x), NAN, 0);
  EVERY_WAY((int)half(x), 1e6f, INT_MAX);
  EVERY_WAY((unsigned)half(x), -INFINITY, 0);
  EVERY_WAY((i64)half(x), NAN, LLONG_MIN);
}

#define LOW_BITS(count) ((1u << count) - 1)
template <int kBits>
constexpr u64 kMask = (1ull << kBits) - 1;

__global__ void shifts() {
  EXPECT(LOW_BITS(warpSize) == ~0u && kMask<64> == ~0ull && kMask<3> == 7);
  EVERY_WAY((1u << x) - 1, 32, ~0u);
  EVERY_WAY((1u << x) == 0, 33, true);
  EVERY_WAY(~0u >> x, 32, 0);
  EVERY_WAY(~0u >> x - 1, 33, 0);
  EVERY_WAY(opaque(7u) << x, 257, 0);
  EVERY_WAY(opaque(7u) << x, -1, 0);
  EVERY_WAY(-8 >> x, 40, -1);
  EVERY_WAY(opaque(-8ll) >> x, 64, -1);
  EVERY_WAY(1ull << x, 64, 0);
  EVERY_WAY(3ull << x, 65, 0);
  EVERY_WAY(~0ull >> x, 64, 0);
  EVERY_WAY(5u << (x | 32), 1, 0);
  unsigned word = opaque(9u);
  word <<= 32;
  EXPECT(word == 0);
}

template <class To, class From>
__device__ To bits_as(From x) {
  To y;
  memcpy(&y, &x, sizeof y);
  return y;
}

// The float is opaque on both sides of the mask, so that LLVM sees an operation on floats.
#define MASKED(Real, Bits, word, mask)                                                            \
  (bits_as<Bits>(opaque(bits_as<Real>(Bits(bits_as<Bits>(opaque(bits_as<Real>(word))) mask)))) == \
   Bits(word mask))

__global__ void masks() {
  for (const unsigned word : {0x80000007u, 7u, 0xff8040c0u, 0x7fc00001u}) {
    EXPECT(MASKED(float, unsigned, word, &0x7fffffff));
    EXPECT(MASKED(float, unsigned, word, | 0x80000000));
    EXPECT(MASKED(float, unsigned, word, ^0x80000000));
    const float x = opaque(__uint_as_float(word)), y = opaque(-1.0f);
    const unsigned copied = __float_as_uint(x) & 0x7fffffff | __float_as_uint(y) & 0x80000000;
    EXPECT(__float_as_uint(opaque(__uint_as_float(copied))) == (word | 0x80000000));
    EXPECT(__float_as_uint(opaque(copysignf(x, y))) == (word | 0x80000000));
    EXPECT((__float_as_uint(opaque(x)) & 0x7fffffff) != 0 && __float_as_uint(opaque(x)) != 0);
  }
  for (const u64 word : {0xfff0000000000123ull, 0x7ff8000000000001ull}) {
    EXPECT(MASKED(double, u64, word, &~0ull >> 1));
    EXPECT(MASKED(double, u64, word, ^1ull << 63));
  }
  const unsigned short nan = 0xfc01;
  const half h = __ushort_as_half(opaque(nan));
  EXPECT(opaque(__half_as_ushort(__ushort_as_half(__half_as_ushort(h) ^ 0x8000))) == 0x7c01);
}

#ifdef FLUSHES
__global__ void flushing() {
  const float tiny = opaque(1e-40f), small = opaque(1e-20f);
  const auto is_zero = [](float x) { return __float_as_uint(opaque(x)) << 1 == 0; };
  EXPECT(is_zero(fabsf(tiny)) && is_zero(-tiny) && is_zero(__saturatef(tiny)));
  EXPECT(is_zero(__fadd_rz(tiny, tiny)) && is_zero(__fmul_ru(small, small)));
  EXPECT(is_zero(__fdiv_rn(small, 1e20f)) && is_zero(__frcp_rd(opaque(FLT_MAX))));
  EXPECT(is_zero(__fsqrt_rn(tiny)) && is_zero(sqrtf(tiny)) && rsqrtf(tiny) == INFINITY);
  EXPECT(is_zero(__double2float_ru(opaque(1e-40))) && __float2ll_ru(tiny) == 0);
  EXPECT(is_zero(__exp10f(opaque(-40.0f))) && __log2f(tiny) == -INFINITY);
  // Neither these nor a program's own PTX flush.
  EXPECT(!is_zero(__fmaf_ieee_rn(small, small, 0)));
  float sum;
  asm("add.f32 %0, %1, %1;" : "=f"(sum) : "f"(tiny));
  EXPECT(!is_zero(sum));
}
#endif

int main() {
  // On the host, as with g++.
  const volatile float large = 300;
  EXPECT(int(INFINITY) == INT_MAX && int(-FLT_MAX) == INT_MIN && (unsigned char)large == 44);
  conversions<float><<<1, 1>>>();
  conversions<double><<<1, 1>>>();
  half_conversions<<<1, 1>>>();
  shifts<<<1, 1>>>();
  masks<<<1, 1>>>();
#ifdef FLUSHES
  flushing<<<1, 1>>>();
#endif
  return verdict();
}
