// Ends in the way that its argument names. The tests find lines by the comments beside them.
#include <semaphore.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cassert>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>

__global__ void store(int* data, int index) {
  data[threadIdx.x == 5 && blockIdx.x == 1 ? index : 0] = 1;  // the store
}

__global__ void load(const int* data, int* out) {
  out[0] = data[threadIdx.x];  // the load
}

__global__ void increment(int* data) {
  atomicAdd(data, 1);  // the atomic
}

__global__ void insist(int limit) {
  assert(threadIdx.x < limit);  // the assertion
}

__global__ void count(volatile int* data, int times) {
  for (int i = 0; i < times; ++i) *data = *data + 1;
  printf("counted to %d\n", *data);
}

__device__ int depth_of(int n) {  // the recursion
  return n == 0 ? 0 : depth_of(n - 1) % 100000 + 1;
}
__global__ void recurse(int n) { printf("depth %d\n", depth_of(n)); }

__global__ void diverge(int* data, unsigned some) {
  if (threadIdx.x < some) {
    data[1] = 1;
    __syncthreads();  // the skipped barrier
  }
  data[2] = 1;
  __syncthreads();
}

__global__ void exchange(int* data, bool with_barrier, int written) {
  __shared__ volatile int slots[64];
  if (threadIdx.x < written) slots[threadIdx.x] = data[0];  // the first use
  if (with_barrier) __syncthreads();
  data[1] = slots[63 - threadIdx.x];  // the second use
}

__global__ void chatter() { printf("%6000d\n", 0); }

// How many MiB the process's peak memory grows by, in launches that print 86 MiB.
long growth_in_many_launches() {
  rusage before, after;
  getrusage(RUSAGE_SELF, &before);
  for (int i = 0; i < 15'000; ++i) chatter<<<1, 1>>>();
  cudaDeviceSynchronize();
  getrusage(RUSAGE_SELF, &after);
  return (after.ru_maxrss - before.ru_maxrss) >> 10;
}

// Makes no CUDA call until the function has run.
void await_host_function() {
  static sem_t done;
  sem_init(&done, 0, 0);
  cudaLaunchHostFunc(0, [](void*) { puts("host function"), sem_post(&done); }, nullptr);
  sem_wait(&done);
}

struct LaunchesAtExit {
  int* data = nullptr;
  ~LaunchesAtExit() {
    if (data != nullptr) count<<<1, 1>>>(data, 1);
  }
} last_words;

int main(int, char** argv) {
  const std::string ending = argv[1];
  int* data;
  cudaMalloc(&data, 10 * sizeof(int));
  cudaMemset(data, 0, 10 * sizeof(int));
  if (ending == "queued") {
    count<<<1, 1>>>(last_words.data = data, 2);
    return 7;
  }
  if (ending == "echo") {
    printf("%c %s", getchar(), argv[2]);
    return 0;
  }
  if (ending == "many") return !freopen("/dev/null", "w", stdout) || growth_in_many_launches() > 48;
  if (ending.find("host ") == 0) {
    for (int i = 0; i < 20; ++i) count<<<1, 1>>>(data, 1);
    cudaDeviceSynchronize();
  }
  if (ending == "host crash") return *(volatile int*)data;
  if (ending == "host crash in a copy") cudaMemcpy((void*)8, data, 4, cudaMemcpyDeviceToHost);
  if (ending == "host exit") _exit(0);
  if (ending == "host killed") raise(SIGKILL);
  if (ending == "host interrupt") kill(getppid(), SIGINT), pause();
  if (ending == "interrupt") {
    count<<<1, 1>>>(data, 1 << 30);
    for (int i = 0; i < 3; ++i) cudaStreamQuery(0);
    kill(getppid(), SIGINT);
  }

  if (ending.find("stray") == 0) store<<<2, 8>>>(data, 10);
  if (ending == "stray, await") await_host_function();
  for (int i = 0; i < 20 && ending == "await"; ++i)
    count<<<1, 1>>>(data, 30), await_host_function();
  if (ending == "misaligned") store<<<1, 1>>>((int*)((char*)data + 2), 0);
  if (ending == "wild") increment<<<1, 1>>>(nullptr);
  if (ending == "overread") load<<<4, 12>>>(data, data);
  if (ending == "assert") insist<<<1, 4>>>(3);
  if (ending == "long") count<<<1, 1>>>(data, 1 << 30);
  if (ending == "freed") {
    int* later;
    cudaFree(data);
    cudaMalloc(&later, 4);
    increment<<<1, 1>>>(data);
  }
  if (ending == "deep, with room") cudaDeviceSetLimit(cudaLimitStackSize, 48'000);
  if (ending.find("deep") == 0) recurse<<<1, 1>>>(900);
  if (ending == "divergent lanes") diverge<<<1, 32>>>(data, 5);
  if (ending == "divergent warps") diverge<<<1, 64>>>(data, 32);
  if (ending == "orderly") diverge<<<1, 64>>>(data, 64), exchange<<<1, 64>>>(data, true, 64);
  if (ending == "race") exchange<<<1, 64>>>(data, false, 64);
  if (ending == "unwritten") cudaMalloc(&data, 8), exchange<<<1, 64>>>(data, true, 60);
  if (ending == "misfit") store<<<1, 4096>>>(data, 0);  // the launch
  printf("launch: %s\n", cudaGetErrorName(cudaGetLastError()));
  printf("wait: %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
  printf("later: %s\n", cudaGetErrorName(cudaMalloc(&data, 4)));

  if (ending == "stray, abort") abort();
  if (ending == "stray, loop")
    while (cudaDeviceSynchronize() != cudaSuccess) {
    }
  if (ending == "stray, reset") {
    cudaDeviceReset();
    cudaMalloc(&data, 4);
    cudaMemset(data, 0, 4);
    count<<<1, 1>>>(data, 4);
  }
}
