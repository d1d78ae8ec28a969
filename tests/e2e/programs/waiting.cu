// Threads that wait for each other, in the way that the argument names. Some never stop. The tests
// find lines by the comments beside them.
#include <string>

#include "check.h"

__global__ void two_barriers() {
  if (threadIdx.x < 32) {
    asm volatile("bar.sync 1;");  // the first barrier
  } else {
    asm volatile("bar.sync 2;");  // the second barrier
  }
}

__global__ void flag_behind_barrier(volatile int* flag) {
  if (threadIdx.x < 32)
    while (*flag == 0) continue;  // the poll
  __syncthreads();                // the block's barrier
  *flag = 1;
}

__global__ void absent_partner(int* out) {
  if (threadIdx.x == 0) {
    *out = __shfl_sync(3, 7, 1);  // the shuffle
  } else {
    __syncthreads();
  }
}

// Block 0 computes for a long time without touching memory, while the others spin.
__global__ void long_wait(volatile int* flag, int steps) {
  if (blockIdx.x == 0) {
    unsigned state = 1;
    for (int i = 0; i < steps; ++i) state = state * 1664525 + 1013904223;
    *flag = int(state | 1);
  }
  while (*flag == 0) continue;
}

// Every warp but one repeats its state, and that one is always found at the barrier.
__global__ void long_count(int steps) {
  __shared__ volatile int done;
  done = 0;
  __syncthreads();
  for (int left = steps; __syncthreads_or(done) == 0;) {
    if (threadIdx.x == 0 && --left == 0) done = 1;
  }
}

__global__ void timed_wait(long long clocks) {
  for (const long long end = clock64() + clocks; clock64() < end;) continue;
}

// Partners meet though they are at different instructions.
__global__ void meet_across_branches() {
  const int lane = threadIdx.x;
  int got;
  if (opaque(lane % 2) != 0) {
    got = __shfl_xor_sync(~0U, opaque(lane) * 3, 1);
    EXPECT(got == (lane - 1) * 5);
  } else {
    got = __shfl_down_sync(~0U, opaque(lane) * 5, 1);
    EXPECT(got == (lane + 1) * 3);
  }
  __syncwarp();
  EXPECT(__ballot_sync(lane < 16 ? 0xffffU : 0xffff0000U, lane % 2) ==
         (lane < 16 ? 0xaaaaU : 0xaaaa0000U));
}

__global__ void meet_after_loop(unsigned* masks) {
  unsigned state = 1;
  for (unsigned i = 0; i < opaque(threadIdx.x); ++i) state = state * 3 + 1;
  masks[threadIdx.x] = __activemask();
  masks[32 + threadIdx.x] = state;
}

// Under greedy-then-oldest the youngest warp never issues, since an older one is always ready.
__global__ void wait_for_last_warp() {
  volatile __shared__ int flag;
  flag = 0;
  __syncthreads();
  if (threadIdx.x < blockDim.x - 32) {
    while (flag == 0) continue;
  } else {
    int value = 1;
    for (int i = 0; i < 20; ++i) value = opaque(value + 1);
    flag = value;
  }
}

int main(int, char** argv) {
  const std::string kind = argv[1];
  int* flag = to_device(std::vector<int>(64));
  if (kind == "two barriers") two_barriers<<<1, 64>>>();
  if (kind == "flag behind barrier") flag_behind_barrier<<<40, 96>>>(flag);
  if (kind == "starved") wait_for_last_warp<<<1, 1024>>>();
  if (kind == "absent partner") absent_partner<<<1, 32>>>(flag);
  if (kind == "across branches") meet_across_branches<<<1, 32>>>();
  if (kind == "after loop") {
    meet_after_loop<<<1, 32>>>(reinterpret_cast<unsigned*>(flag));
    for (const int mask : to_host(flag, 32)) EXPECT(mask == -1);
  }
  if (kind == "finite") {
    long_wait<<<3, 32>>>(flag, 100'000);
    long_count<<<1, 128>>>(5'000);
    timed_wait<<<1, 32>>>(500'000);
  }
  OK(cudaDeviceSynchronize());
  return verdict();
}
