// Lanes part in ways that outgrow the hardware's tokens and barrier registers, and must meet again.
// With an argument, it also tries what only independent threads can do.
#include "check.h"

constexpr unsigned kAll = 0xffffffff;

// The lanes that enter level N, in a warp where `rank` runs through 0 to 31. One drops out at
// every other level.
__device__ bool enters(int rank, int level) { return 2 * rank + 1 >= level; }

template <int kLevel>
__device__ __forceinline__ void nest(int rank, volatile int* visits) {
  const unsigned before = __activemask();
  if (enters(opaque(rank), kLevel)) {
    *visits = *visits + 1;
    if constexpr (kLevel < 40) nest<kLevel + 1>(rank, visits);
    *visits = *visits + 100;
  }
  if (__activemask() != before) *visits = -1000000;
}

__global__ void deep_nesting(int* visits) {
  const int rank = threadIdx.x * 7 % 32;
  visits[threadIdx.x] = 0;
  nest<1>(rank, visits + threadIdx.x);
  EXPECT(visits[threadIdx.x] == 101 * min(40, 2 * rank + 1));
}

__device__ __noinline__ int collatz(int n, int* apart) {
  if (n == 1) return 0;
  const unsigned before = __activemask();
  int steps;
  if (n % 2 == 0) {
    steps = opaque(collatz(n / 2, apart)) + 1;
  } else {
    steps = opaque(collatz(3 * n + 1, apart) + 1);
  }
  *apart += (__activemask() & before) != before;
  return steps;
}

__global__ void recursion() {
  int steps = 0, apart = 0;
  for (int n = threadIdx.x + 1; n != 1; ++steps) n = n % 2 == 0 ? n / 2 : 3 * n + 1;
  EXPECT(collatz(threadIdx.x + 1, &apart) == steps);
  EXPECT(apart == 0);
  EXPECT(__activemask() == kAll);
}

// A lane exits far down the call stack, and the others still find their way back.
__device__ __noinline__ int descend(int depth) {
  if (depth == 30 && threadIdx.x % 2 == 0) asm volatile("exit;");
  if (depth > int(threadIdx.x) + 16) return 0;
  return opaque(descend(depth + 1)) + 1;
}

__global__ void exit_in_recursion(int* returned) { returned[threadIdx.x] = descend(0); }

// The branch meets again before the barrier, although a way leads round that to the return.
__device__ __noinline__ int round_a_barrier(int depth, bool leaves, int* sum) {
  if (depth == 0) return 0;
  if (opaque(threadIdx.x) % 2 == 0) {
    if (leaves) return -1;
    atomicAdd(sum, 1);
  }
  const int votes = __syncthreads_count(threadIdx.x % 4 == 0);
  return opaque(round_a_barrier(depth - 1, leaves, sum)) + votes;
}

__global__ void barrier_in_function(bool leaves) {
  __shared__ int sum;
  sum = 0;
  __syncthreads();
  EXPECT(round_a_barrier(3, leaves, &sum) == 3 * 16);
  EXPECT(sum == 3 * 32);
}

template <int kFactor>
__device__ int times(int x) {
  return kFactor * x;
}
__device__ int (*functions[])(int) = {times<1>, times<2>, times<3>};

__global__ void pointers() {
  const int product = functions[threadIdx.x % 3](threadIdx.x);
  EXPECT(__activemask() == kAll);
  EXPECT(product == int((threadIdx.x % 3 + 1) * threadIdx.x));
}

__global__ void partners_on_both_sides() {
  const int lane = threadIdx.x;
  const long long wide = (long long)(lane / 4) << 32;
  int got;
  unsigned ballot, alike;
  if (opaque(lane) % 2 == 0) {
    got = __shfl_xor_sync(kAll, lane + 100, 1);
    ballot = __ballot_sync(kAll, lane < 8);
    alike = __match_any_sync(kAll, wide);
    got = opaque(got);
  } else {
    got = opaque(__shfl_xor_sync(kAll, opaque(lane) + 200, 3));
    ballot = opaque(__ballot_sync(kAll, opaque(lane) > 27));
    alike = opaque(__match_any_sync(kAll, opaque(wide)));
  }
  EXPECT(got == (lane % 2 == 0 ? (lane ^ 1) + 200 : (lane ^ 3) + 100));
  EXPECT(ballot == 0xa0000055);
  EXPECT(alike == 0xfu << lane / 4 * 4);
}

// The lanes keep parting and meeting, which must not prolong their turn for ever.
__device__ void wait_for(volatile int* flag, int value) {
  while (*flag < value) {
    if (threadIdx.x % 2 == 0) __threadfence_block();
  }
}

// Each half of the warp waits for the other, whichever runs first.
__global__ void busy_wait(volatile int* flag) {
  if (threadIdx.x < 16) {
    atomicMax((int*)flag, 1);
    wait_for(flag, 2);
    *flag = 3;
  } else {
    wait_for(flag, 1);
    atomicMax((int*)flag, 2);
    wait_for(flag, 3);
  }
}

int main(int argc, char**) {
  int* words = to_device(std::vector<int>(32, -1));
  exit_in_recursion<<<1, 32>>>(words);
  const std::vector<int> returned = to_host(words, 32);
  for (int lane = 0; lane < 32; ++lane) {
    EXPECT(returned[lane] == (lane % 2 == 0 && lane + 16 >= 29 ? -1 : lane + 17));
  }
  deep_nesting<<<1, 32>>>(words);
  recursion<<<1, 32>>>();
  barrier_in_function<<<1, 64>>>(false);
  pointers<<<1, 32>>>();
  if (argc > 1) {
    partners_on_both_sides<<<1, 32>>>();
    busy_wait<<<1, 32>>>(to_device(std::vector<int>(1)));
  }
  return verdict();
}
