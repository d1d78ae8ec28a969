// What CUDA leaves to the chip, all at once: races, the order of atomics, clocks, the heap, and
// kernels that overlap. The retirement checker must follow each of them.
#include "check.h"

constexpr int kBlocks = 6, kThreads = 96, kAll = kBlocks * kThreads;

struct Shared {
  float sum;
  unsigned tickets, lock, guarded;
  unsigned long long wide;
  unsigned char bytes[16];
  int last;
};

__global__ void race(Shared* shared, unsigned* seen) {
  __shared__ unsigned counter;
  const int id = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x == 0) counter = 0;
  __syncthreads();
  unsigned mix = atomicAdd(&counter, 1) + clock();
  for (int i = 0; i < 2; ++i) {
    atomicAdd(&shared->sum, 1.0f / (id + 1));  // rounds differently in each order
    mix += atomicAdd(&shared->tickets, 1) + atomicMax(&shared->wide, 1ULL * id << 30);
    shared->bytes[(id + i) % 16] = id;
    shared->last = id;
    mix += *(volatile unsigned*)&shared->tickets + opaque(shared)->last;
    mix += ((const unsigned*)opaque(shared)->bytes)[i];
  }
  if (threadIdx.x == 0) {
    while (atomicCAS(&shared->lock, 0, 1) != 0) {
    }
    __threadfence();
    ++shared->guarded;
    __threadfence();
    atomicExch(&shared->lock, 0);
  }
  seen[id] = mix;
}

// The other warps' slow loads keep the checker behind the calls of free().
__global__ void use_heap(const unsigned* far, unsigned* out) {
  if (threadIdx.x >= 32) {
    for (int i = 0; i < 24; ++i) out[threadIdx.x] += __ldcg(&far[(threadIdx.x * 24 + i) * 32]);
    return;
  }
  for (int i = 0; i < 4; ++i) {
    volatile int* own = (int*)malloc(8);
    own[1] = threadIdx.x;
    EXPECT(own[1] == threadIdx.x);
    free((void*)own);
  }
  if (threadIdx.x == 3) printf("thread %d\n", threadIdx.x);
}

int main() {
  Shared* managed;
  OK(cudaMallocManaged(&managed, sizeof(Shared)));
  *managed = {};
  Shared* plain = to_device(std::vector<Shared>(1));
  unsigned* seen = to_device(std::vector<unsigned>(3 * kAll));
  unsigned* far = to_device(std::vector<unsigned>(kThreads * 24 * 32));
  cudaStream_t streams[3];
  for (cudaStream_t& stream : streams) OK(cudaStreamCreate(&stream));
  race<<<kBlocks, kThreads, 0, streams[0]>>>(plain, seen);
  race<<<kBlocks, kThreads, 0, streams[1]>>>(plain, seen + kAll);
  use_heap<<<1, kThreads, 0, streams[2]>>>(far, seen + 2 * kAll);
  OK(cudaDeviceSynchronize());
  race<<<kBlocks, kThreads>>>(managed, seen);
  OK(cudaDeviceSynchronize());

  const Shared twice = to_host(plain, 1)[0];
  EXPECT(twice.tickets == 4 * kAll && twice.guarded == 2 * kBlocks);
  EXPECT(managed->tickets == 2 * kAll && managed->guarded == kBlocks);
  return verdict();
}
