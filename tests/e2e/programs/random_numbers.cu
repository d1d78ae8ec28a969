// Digests of cuRAND's numbers, for each generator, over many seeds, subsequences and offsets. The
// expected ones are what nvcc's build of this file prints, with NVIDIA's curand_kernel.h.
#include <curand_kernel.h>

#include "check.h"

typedef unsigned long long u64;
constexpr int kThreads = 32;

// Weighted by position. The exact numbers must match; the others come through functions such as
// logf, whose last bits may differ.
struct Digest {
  u64 exact;
  double rough;

  __device__ void add(unsigned x) { exact = exact * 1000003 + x; }
  __device__ void add(float x) { add(__float_as_uint(x)); }
  __device__ void add(double x) { add(unsigned(__double2hiint(x) ^ __double2loint(x))); }
  __device__ void add_rough(double x) { rough = rough * 0.9 + x; }
};
#define PAIR(method, draw) \
  for (const auto v : {draw}) digest.method(v.x), digest.method(v.y)
#define QUAD(method, draw)    \
  for (const auto v : {draw}) \
  digest.method(v.x), digest.method(v.y), digest.method(v.z), digest.method(v.w)

__device__ void own_draws(curandState*, Digest&) {}
__device__ void own_draws(curandStateMRG32k3a* state, Digest&) {
  skipahead_subsequence(threadIdx.x, state);
}
__device__ void own_draws(curandStatePhilox4_32_10_t* state, Digest& digest) {
  QUAD(add, curand4(state));
  QUAD(add, curand_uniform4(state));
  PAIR(add, curand_uniform2_double(state));
  QUAD(add_rough, curand_normal4(state));
  QUAD(add_rough, curand_log_normal4(state, 0.5f, 0.25f));
  QUAD(add, curand_poisson4(state, 3));
  QUAD(add, curand_poisson4(state, 1e4));
}

template <class State>
__global__ void draw(Digest* digests) {
  const u64 id = threadIdx.x, wild = id * 0x9e3779b97f4a7c15;
  State state;
  curand_init(id % 2 ? wild : id, id < 24 ? id : wild >> 14, id % 3 ? id : wild, &state);
  Digest digest = {};
  digest.add(curand(&state));
  digest.add(curand_uniform(&state));
  digest.add(curand_uniform_double(&state));
#pragma unroll 1
  for (int i = 0; i < 3; ++i) {
    digest.add_rough(curand_normal(&state));
    digest.add_rough(curand_normal_double(&state));
  }
  digest.add_rough(curand_log_normal(&state, 0.5f, 0.25f));
  digest.add_rough(curand_log_normal_double(&state, 0.5, 0.25));
  PAIR(add_rough, curand_normal2(&state));
  PAIR(add_rough, curand_log_normal2_double(&state, 0.5, 0.25));
  own_draws(&state, digest);
  skipahead(wild >> 40, &state);
  skipahead_sequence(wild, &state);
#pragma unroll 1
  for (const double mean : {0.5, 20.0, 64.0, 300.0, 5000.0})
    digest.add(curand_poisson(&state, mean));
  digest.add(curand(&state));
  digests[id] = digest;
}

template <class State>
void check(size_t bytes, u64 exact, double rough) {
  Digest *digests = to_device(std::vector<Digest>(kThreads)), all = {};
  draw<State><<<1, kThreads>>>(digests);
  for (const Digest& each : to_host(digests, kThreads)) {
    all = {all.exact * 31 + each.exact, all.rough * 0.99 + each.rough};
  }
  printf("%zu, %#llx, %.5f\n", sizeof(State), all.exact, all.rough);
  EXPECT(sizeof(State) == bytes && all.exact == exact && fabs(all.rough - rough) < 1e-3);
}

int main() {
  check<curandState>(48, 0x5a5c9b8a92c45d8b, 149.08444);
  check<curandStatePhilox4_32_10_t>(64, 0x81a0cb7333def997, 223.93886);
  check<curandStateMRG32k3a>(48, 0xc15a93559a056cf1, 146.25819);
  return verdict();
}
