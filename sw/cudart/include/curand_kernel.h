// cuRAND's device API: the distributions. Each takes the draws that cuRAND's takes, in the same
// order, so that a program sees the same numbers. The fitted constants are NVIDIA's.
#pragma once

#include <memory.h>

#include "curand.h"
#include "warpglass/generators.h"

#define WARPGLASS_NO_GENERATOR(name)                                                   \
  typedef struct name name WARPGLASS_ABSENT("use curandState, or Philox or MRG32k3a"), \
      name##_t WARPGLASS_ABSENT("use curandState, or Philox or MRG32k3a");
WARPGLASS_NO_GENERATOR(curandStateMtgp32)
WARPGLASS_NO_GENERATOR(curandStateSobol32)
WARPGLASS_NO_GENERATOR(curandStateSobol64)
WARPGLASS_NO_GENERATOR(curandStateScrambledSobol32)
WARPGLASS_NO_GENERATOR(curandStateScrambledSobol64)

#ifdef __CUDACC__

#define WARPGLASS_DRAW   \
  template <class State> \
  WARPGLASS_DEVICE

namespace __warpglass_random {

constexpr float kStep = 1 / 4294967296.0f, kTurn = 6.2831855f;

// In (0, 1].
WARPGLASS_DEVICE float uniform(unsigned x) { return x * kStep + kStep / 2; }
WARPGLASS_DEVICE double uniform(unsigned x, unsigned y) {
  constexpr double kFineStep = 1 / 9007199254740992.0;
  return (x ^ (unsigned long long)y << 21) * kFineStep + kFineStep / 2;
}

// Box and Muller's method.
WARPGLASS_DEVICE float2 polar(float u, float angle) {
  const float radius = sqrtf(-2 * logf(u));
  return {__sinf(angle) * radius, __cosf(angle) * radius};
}
WARPGLASS_DEVICE double2 polar(double u, double turns) {
  const double radius = sqrt(-2 * log(u));
  return {sinpi(2 * turns) * radius, cospi(2 * turns) * radius};
}
WARPGLASS_DEVICE float2 normals(unsigned x, unsigned y) {
  return polar(uniform(x), y * (kStep * kTurn) + kStep * kTurn / 2);
}

template <class Pair, class Real>
WARPGLASS_DEVICE Pair exponentials(Pair v, Real mean, Real deviation) {
  return {exp(mean + deviation * v.x), exp(mean + deviation * v.y)};
}

// The number that waits, if it is of this kind; or else the first of a new pair.
template <class Real, class Draw>
WARPGLASS_DEVICE Real one_of_pair(int kind, int& flag, Real& spare, Draw draw) {
  if (flag == kind) return flag = 0, spare;
  const auto pair = draw();
  flag = kind, spare = pair.y;
  return pair.x;
}

}  // namespace __warpglass_random

// ---- Uniform ----

WARPGLASS_DRAW float curand_uniform(State* state) {
  return __warpglass_random::uniform(curand(state));
}
WARPGLASS_DEVICE double curand_uniform_double(curandStateXORWOW* state) {
  const unsigned first = curand(state);
  return __warpglass_random::uniform(first, curand(state));
}
WARPGLASS_DEVICE double curand_uniform_double(curandStatePhilox4_32_10* state) {
  return (curand(state) + 1.0) * __warpglass_random::kStep;
}
WARPGLASS_DEVICE double curand_uniform_double(curandStateMRG32k3a* state) {
  return curand_MRG32k3a(state) * 2.3283065498378288e-10;
}
WARPGLASS_DEVICE float curand_uniform(curandStateMRG32k3a* state) {
  return float(curand_uniform_double(state));
}
WARPGLASS_DEVICE float4 curand_uniform4(curandStatePhilox4_32_10* state) {
  using __warpglass_random::uniform;
  const uint4 v = curand4(state);
  return {uniform(v.x), uniform(v.y), uniform(v.z), uniform(v.w)};
}
WARPGLASS_DEVICE double2 curand_uniform2_double(curandStatePhilox4_32_10* state) {
  const uint4 v = curand4(state);
  return {__warpglass_random::uniform(v.x, v.y), __warpglass_random::uniform(v.z, v.w)};
}
WARPGLASS_DEVICE double4 curand_uniform4_double(curandStatePhilox4_32_10* state) {
  const double2 a = curand_uniform2_double(state), b = curand_uniform2_double(state);
  return {a.x, a.y, b.x, b.y};
}

// ---- Normal and log-normal ----

WARPGLASS_DRAW float2 curand_normal2(State* state) {
  const unsigned first = curand(state);
  return __warpglass_random::normals(first, curand(state));
}
WARPGLASS_DEVICE float2 curand_normal2(curandStateMRG32k3a* state) {
  const float first = curand_uniform(state);
  return __warpglass_random::polar(first, curand_uniform(state) * __warpglass_random::kTurn);
}
WARPGLASS_DRAW double2 curand_normal2_double(State* state) {
  const double first = curand_uniform_double(state);
  return __warpglass_random::polar(first, curand_uniform_double(state));
}
WARPGLASS_DEVICE double2 curand_normal2_double(curandStatePhilox4_32_10* state) {
  const double2 v = curand_uniform2_double(state);
  return __warpglass_random::polar(v.x, v.y);
}
WARPGLASS_DEVICE float4 curand_normal4(curandStatePhilox4_32_10* state) {
  const uint4 v = curand4(state);
  const float2 a = __warpglass_random::normals(v.x, v.y), b = __warpglass_random::normals(v.z, v.w);
  return {a.x, a.y, b.x, b.y};
}
WARPGLASS_DEVICE double4 curand_normal4_double(curandStatePhilox4_32_10* state) {
  const double2 a = curand_normal2_double(state), b = curand_normal2_double(state);
  return {a.x, a.y, b.x, b.y};
}

// clang-format off
#define WARPGLASS_NORMAL(Real, suffix)                                                             \
  WARPGLASS_DRAW Real curand_normal##suffix(State* state) {                                        \
    return __warpglass_random::one_of_pair(1, state->boxmuller_flag##suffix,                       \
        state->boxmuller_extra##suffix, [=] { return curand_normal2##suffix(state); });            \
  }                                                                                                \
  WARPGLASS_DRAW Real##2 curand_log_normal2##suffix(State* state, Real mean, Real deviation) {     \
    return __warpglass_random::exponentials(curand_normal2##suffix(state), mean, deviation);       \
  }                                                                                                \
  WARPGLASS_DRAW Real curand_log_normal##suffix(State* state, Real mean, Real deviation) {         \
    return __warpglass_random::one_of_pair(2, state->boxmuller_flag##suffix,                       \
        state->boxmuller_extra##suffix,                                                            \
        [=] { return curand_log_normal2##suffix(state, mean, deviation); });                       \
  }                                                                                                \
  WARPGLASS_DRAW Real##4 curand_log_normal4##suffix(State* state, Real mean, Real deviation) {     \
    const Real##4 v = curand_normal4##suffix(state);                                               \
    return {exp(mean + deviation * v.x), exp(mean + deviation * v.y),                              \
            exp(mean + deviation * v.z), exp(mean + deviation * v.w)};                             \
  }
// clang-format on
WARPGLASS_NORMAL(float, )
WARPGLASS_NORMAL(double, _double)

// ---- Poisson ----

namespace __warpglass_random {

constexpr double kSmallMean = 64, kLargeMean = 4000;

// Knuth's product of uniform draws.
WARPGLASS_DRAW unsigned small_poisson(State* state, float mean) {
  unsigned count = 0;
  for (float product = expf(mean); (product *= curand_uniform(state)) > 1;) ++count;
  return count;
}

// By rejection, from a distribution whose integral is the square of a logistic curve.
WARPGLASS_DRAW unsigned middling_poisson(State* state, float mean) {
  const auto exp = [](float x) { return __exp2f(float(x * 1.4426950408889634)); };
  const auto log = [](float x) { return float(__log2f(x) * 0.6931471805599453); };
  const float slope = 1.43248035f * rsqrtf(mean - 0.124009793f) + 0.000253610749f;
  const float shift = 0.210967349f * rsqrtf(mean - 1.97381164f) + 0.942017341f;
  const auto integral = [=](float x) {
    const float root = 1 + exp(slope * (mean - x) - shift);
    return __fdividef(1, root * root);
  };
  while (true) {
    const float spread = shift + log(rsqrtf(curand_uniform(state)) - 1);
    const float count = floorf(mean - spread * __fdividef(1, slope));
    const float envelope = (integral(count + 1) - integral(count)) * 1.3f;
    const float chance = exp(count * log(mean) - mean - float(lgamma(count + 1.0)));
    if (curand_uniform(state) * envelope < chance && envelope >= 1e-20) return unsigned(count);
  }
}

WARPGLASS_DEVICE unsigned large_poisson(double normal, double mean) {
  return unsigned(sqrt(mean) * normal + mean + 0.5);
}

}  // namespace __warpglass_random

WARPGLASS_DRAW unsigned curand_poisson(State* state, double mean) {
  using namespace __warpglass_random;
  if (mean < kSmallMean) return small_poisson(state, float(mean));
  return mean > kLargeMean ? large_poisson(curand_normal_double(state), mean)
                           : middling_poisson(state, float(mean));
}
WARPGLASS_DRAW uint4 curand_poisson4(State* state, double mean) {
  using namespace __warpglass_random;
  if (mean > kLargeMean) {
    const double4 v = curand_normal4_double(state);
    return {large_poisson(v.x, mean), large_poisson(v.y, mean), large_poisson(v.z, mean),
            large_poisson(v.w, mean)};
  }
  return {curand_poisson(state, mean), curand_poisson(state, mean), curand_poisson(state, mean),
          curand_poisson(state, mean)};
}

#endif
