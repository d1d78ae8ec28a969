// Random numbers in kernels, by the names of cuRAND's device API. Every kind of state is SplitMix64
// (Steele, Lea and Flood), so the distributions are cuRAND's and the numbers are not.
#pragma once

#pragma message "curand_kernel.h: the random numbers will differ from cuRAND's"

#include "cuda_runtime.h"

typedef struct curandStateXORWOW {
  unsigned long long position;
} curandState, curandState_t, curandStateXORWOW_t;

// Types of their own, since programs overload on them.
#ifdef __cplusplus
typedef struct curandStatePhilox4_32_10 : curandState {
} curandStatePhilox4_32_10_t;
typedef struct curandStateMRG32k3a : curandState {
} curandStateMRG32k3a_t;
#else
typedef curandState curandStatePhilox4_32_10_t, curandStateMRG32k3a, curandStateMRG32k3a_t;
#endif

#ifdef __CUDACC__

WARPGLASS_DEVICE unsigned long long __warpglass_mix(unsigned long long x) {
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

WARPGLASS_DEVICE void skipahead(unsigned long long steps, curandState* state) {
  state->position += steps * 0x9e3779b97f4a7c15;
}
WARPGLASS_DEVICE unsigned long long __warpglass_draw(curandState* state) {
  skipahead(1, state);
  return __warpglass_mix(state->position);
}

WARPGLASS_DEVICE void curand_init(unsigned long long seed, unsigned long long subsequence,
                                  unsigned long long offset, curandState* state) {
  state->position = __warpglass_mix(__warpglass_mix(seed) + subsequence);
  skipahead(offset, state);
}

WARPGLASS_DEVICE unsigned curand(curandState* state) { return __warpglass_draw(state) >> 32; }

// In (0, 1].
WARPGLASS_DEVICE float curand_uniform(curandState* state) {
  return ((curand(state) >> 8) + 1) / 16777216.0f;
}
WARPGLASS_DEVICE double curand_uniform_double(curandState* state) {
  return ((__warpglass_draw(state) >> 11) + 1) / 9007199254740992.0;
}

// By Box and Muller's method.
// clang-format off
#define WARPGLASS_NORMAL(Real, suffix)                                                             \
  WARPGLASS_DEVICE Real##2 curand_normal2##suffix(curandState* state) {                            \
    const Real radius = sqrt(-2 * log(curand_uniform##suffix(state)));                             \
    const Real angle = Real(6.283185307179586) * curand_uniform##suffix(state);                    \
    return make_##Real##2(radius * sin(angle), radius * cos(angle));                               \
  }                                                                                                \
  WARPGLASS_DEVICE Real curand_normal##suffix(curandState* state) {                                \
    return curand_normal2##suffix(state).x;                                                        \
  }                                                                                                \
  WARPGLASS_DEVICE Real curand_log_normal##suffix(curandState* state, Real mean, Real deviation) { \
    return exp(mean + deviation * curand_normal##suffix(state));                                   \
  }
// clang-format on
WARPGLASS_NORMAL(float, )
WARPGLASS_NORMAL(double, _double)

// By Knuth's product of uniform draws, in parts whose limit is a normal number. A large mean gets
// the normal approximation.
WARPGLASS_DEVICE unsigned curand_poisson(curandState* state, double mean) {
  if (mean > 4000) return unsigned(rint(mean + sqrt(mean) * curand_normal_double(state)));
  unsigned count = 0;
  for (; mean > 0; mean -= 500) {
    const double limit = exp(-fmin(mean, 500.0));
    for (double product = 1; (product *= curand_uniform_double(state)) > limit;) ++count;
  }
  return count;
}

WARPGLASS_DEVICE uint4 curand4(curandState* state) {
  return {curand(state), curand(state), curand(state), curand(state)};
}
WARPGLASS_DEVICE double2 curand_uniform2_double(curandState* state) {
  return {curand_uniform_double(state), curand_uniform_double(state)};
}
WARPGLASS_DEVICE float4 curand_uniform4(curandState* state) {
  return {curand_uniform(state), curand_uniform(state), curand_uniform(state),
          curand_uniform(state)};
}
WARPGLASS_DEVICE float4 curand_normal4(curandState* state) {
  const float2 first = curand_normal2(state), second = curand_normal2(state);
  return {first.x, first.y, second.x, second.y};
}

#endif
