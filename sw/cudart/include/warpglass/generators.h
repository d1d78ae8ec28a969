// The generators of cuRAND's device API. The algorithms are the published ones; the constants that
// turn a seed into a state, and the states' sizes, are those of NVIDIA's curand_kernel.h.
#pragma once

#include "../vector_types.h"

// Normal numbers are made in pairs. The second waits here, and its flag says which kind it is.
#define WARPGLASS_SPARE_NORMALS              \
  int boxmuller_flag, boxmuller_flag_double; \
  float boxmuller_extra;                     \
  double boxmuller_extra_double;

typedef struct curandStateXORWOW {
  unsigned d, v[5];
  WARPGLASS_SPARE_NORMALS
} curandState, curandState_t, curandStateXORWOW_t;

typedef struct curandStatePhilox4_32_10 {
  uint4 ctr, output;
  uint2 key;
  unsigned STATE;  // the next word of the output
  WARPGLASS_SPARE_NORMALS
} curandStatePhilox4_32_10_t;

typedef struct curandStateMRG32k3a {
  unsigned s1[3], s2[3];
  WARPGLASS_SPARE_NORMALS
} curandStateMRG32k3a_t;

#ifdef __CUDACC__

// ---- XORWOW (Marsaglia, "Xorshift RNGs", 2003). Subsequences are 2^67 draws apart. ----

struct __warpglass_xorshift {
  unsigned v[5];
};

WARPGLASS_ANYWHERE constexpr unsigned __warpglass_xorshifted(unsigned oldest, unsigned newest) {
  return newest ^ newest << 4 ^ oldest ^ oldest >> 2 ^ (oldest ^ oldest >> 2) << 1;
}

extern "C" __device__ __warpglass_xorshift __library_xorshift_skip(__warpglass_xorshift state,
                                                                   unsigned long long count,
                                                                   bool of_subsequences);

WARPGLASS_DEVICE unsigned curand(curandStateXORWOW* state) {
  const unsigned next = __warpglass_xorshifted(state->v[0], state->v[4]);
  for (int i = 0; i < 4; ++i) state->v[i] = state->v[i + 1];
  return (state->v[4] = next) + (state->d += 362437);
}

WARPGLASS_DEVICE void __warpglass_skip(unsigned long long count, bool of_subsequences,
                                       curandStateXORWOW* state) {
  auto& words = *(__warpglass_xorshift*)state->v;
  if (count != 0) words = __library_xorshift_skip(words, count, of_subsequences);
}
WARPGLASS_DEVICE void skipahead(unsigned long long draws, curandStateXORWOW* state) {
  __warpglass_skip(draws, false, state);
  state->d += 362437 * unsigned(draws);
}
WARPGLASS_DEVICE void skipahead_sequence(unsigned long long count, curandStateXORWOW* state) {
  __warpglass_skip(count, true, state);
}

WARPGLASS_DEVICE void curand_init(unsigned long long seed, unsigned long long subsequence,
                                  unsigned long long offset, curandStateXORWOW* state) {
  const unsigned a = (unsigned(seed) ^ 0xaad26b49) * 1099087573;
  const unsigned b = (unsigned(seed >> 32) ^ 0xf7dcefdd) * 2591861531u;
  *state = {6615241 + a + b,
            {123456789 + a, 362436069 ^ a, 521288629 + b, 88675123 ^ b, 5783321 + a}};
  skipahead_sequence(subsequence, state);
  skipahead(offset, state);
}

// ---- Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011): a cipher of a 128-bit counter ----

WARPGLASS_DEVICE void __warpglass_count(unsigned __int128 blocks, curandStatePhilox4_32_10* state) {
  uint4 x = state->ctr =
      __builtin_bit_cast(uint4, __builtin_bit_cast(unsigned __int128, state->ctr) + blocks);
#pragma unroll
  for (unsigned round = 0; round < 10; ++round) {
    const unsigned long long p = 0xd2511f53ull * x.x, q = 0xcd9e8d57ull * x.z;
    x = {unsigned(q >> 32) ^ x.y ^ (state->key.x + round * 0x9e3779b9), unsigned(q),
         unsigned(p >> 32) ^ x.w ^ (state->key.y + round * 0xbb67ae85), unsigned(p)};
  }
  state->output = x;
}

WARPGLASS_DEVICE unsigned curand(curandStatePhilox4_32_10* state) {
  const uint4 x = state->output;
  const unsigned at = state->STATE;
  if ((state->STATE = (at + 1) % 4) == 0) __warpglass_count(1, state);
  return at == 0 ? x.x : at == 1 ? x.y : at == 2 ? x.z : x.w;
}
WARPGLASS_DEVICE uint4 curand4(curandStatePhilox4_32_10* state) {
  uint4 x = state->output;
  __warpglass_count(1, state);
  uint4 next = state->output;
  for (unsigned i = 0; i < state->STATE; ++i) {
    x = {x.y, x.z, x.w, next.x};
    next = {next.y, next.z, next.w, 0};
  }
  return x;
}

WARPGLASS_DEVICE void skipahead(unsigned long long draws, curandStatePhilox4_32_10* state) {
  const unsigned __int128 words = (unsigned __int128)draws + state->STATE;
  state->STATE = unsigned(words % 4);
  __warpglass_count(words / 4, state);
}
WARPGLASS_DEVICE void skipahead_sequence(unsigned long long count,
                                         curandStatePhilox4_32_10* state) {
  __warpglass_count((unsigned __int128)count << 64, state);
}

WARPGLASS_DEVICE void curand_init(unsigned long long seed, unsigned long long subsequence,
                                  unsigned long long offset, curandStatePhilox4_32_10* state) {
  *state = {{}, {}, {unsigned(seed), unsigned(seed >> 32)}};
  skipahead_sequence(subsequence, state);
  skipahead(offset, state);
}

// ---- MRG32k3a (L'Ecuyer, 1999). Subsequences are 2^76 draws apart, and sequences 2^127. ----

// Each of the two recurrences: the next word is a s[0] + b s[1] + c s[2], modulo 2^32 - kGap.
template <unsigned kGap, int a, int b, int c>
struct __warpglass_recurrence {
  typedef unsigned long long Wide;
  static constexpr unsigned kModulus = -kGap;

  WARPGLASS_ANYWHERE constexpr unsigned reduced(Wide x) { return unsigned(x % kModulus); }
  WARPGLASS_ANYWHERE constexpr Wide times(int factor, unsigned x) {
    return factor < 0 ? Wide(-factor) * (kModulus - x) : Wide(factor) * x;
  }
  WARPGLASS_DEVICE unsigned step(unsigned* s) {
    const unsigned next = reduced(times(a, s[0]) + times(b, s[1]) + times(c, s[2]));
    s[0] = s[1], s[1] = s[2];
    return s[2] = next;
  }

  // A polynomial in the step, lowest power first. By the recurrence it has only three terms.
  struct Jump {
    unsigned k0, k1, k2;
  };
  // factor * p + q * step
  WARPGLASS_ANYWHERE constexpr Jump horner(unsigned factor, Jump p, Jump q) {
    return {reduced(reduced(Wide(factor) * p.k0) + times(a, q.k2)),
            reduced(reduced(Wide(factor) * p.k1) + times(b, q.k2) + q.k0),
            reduced(reduced(Wide(factor) * p.k2) + times(c, q.k2) + q.k1)};
  }
  WARPGLASS_ANYWHERE constexpr Jump product(Jump p, Jump q) {
    return horner(q.k0, p, horner(q.k1, p, horner(q.k2, p, {})));
  }
  WARPGLASS_ANYWHERE constexpr Jump squared(Jump p, int count) {
    return count == 0 ? p : squared(product(p, p), count - 1);
  }

  // By count * 2^kScale steps.
  template <int kScale>
  WARPGLASS_DEVICE void skip(Wide count, unsigned* s) {
    constexpr Jump kUnit = squared({0, 1, 0}, kScale);
    Jump jump = {1, 0, 0};
    for (Jump power = kUnit; count != 0; count /= 2, power = product(power, power)) {
      if (count % 2 != 0) jump = product(jump, power);
    }
    unsigned old[3] = {s[0], s[1], s[2]};
    for (int i = 0; i < 3; ++i, step(old)) {
      s[i] = reduced(Wide(reduced(Wide(jump.k0) * old[0])) + reduced(Wide(jump.k1) * old[1]) +
                     reduced(Wide(jump.k2) * old[2]));
    }
  }
};
typedef __warpglass_recurrence<209, -810728, 1403580, 0> __warpglass_mrg1;
typedef __warpglass_recurrence<22853, -1370589, 0, 527612> __warpglass_mrg2;

// From 1 to the first modulus.
WARPGLASS_DEVICE double curand_MRG32k3a(curandStateMRG32k3a* state) {
  const unsigned x = __warpglass_mrg1::step(state->s1), y = __warpglass_mrg2::step(state->s2);
  return x - y + (x > y ? 0 : __warpglass_mrg1::kModulus);
}
WARPGLASS_DEVICE unsigned curand(curandStateMRG32k3a* state) {
  return unsigned(curand_MRG32k3a(state) * 1.000000048662);
}

#define WARPGLASS_MRG_SKIP(name, scale)                                              \
  WARPGLASS_DEVICE void name(unsigned long long count, curandStateMRG32k3a* state) { \
    __warpglass_mrg1::skip<scale>(count, state->s1);                                 \
    __warpglass_mrg2::skip<scale>(count, state->s2);                                 \
  }
WARPGLASS_MRG_SKIP(skipahead, 0)
WARPGLASS_MRG_SKIP(skipahead_subsequence, 76)
WARPGLASS_MRG_SKIP(skipahead_sequence, 127)

WARPGLASS_DEVICE void curand_init(unsigned long long seed, unsigned long long subsequence,
                                  unsigned long long offset, curandStateMRG32k3a* state) {
  const unsigned long long x = 12345ull * (seed == 0 ? 1 : unsigned(seed) ^ 0x55555555);
  const unsigned long long y = 12345ull * (seed == 0 ? 1 : unsigned(seed >> 32) ^ 0xaaaaaaaa);
  const unsigned m1 = __warpglass_mrg1::kModulus, m2 = __warpglass_mrg2::kModulus;
  *state = {{unsigned(x % m1), unsigned(y % m1), unsigned(x % m1)},
            {unsigned(y % m2), unsigned(x % m2), unsigned(y % m2)}};
  skipahead_subsequence(subsequence, state);
  skipahead(offset, state);
}

#endif
