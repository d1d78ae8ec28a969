// What passes the ports of an SM in RTL, beyond plain loads and stores. It must draw no warning.
#include <cooperative_groups.h>

#include <cstdint>
#include <cstdlib>

#include "check.h"

__global__ void scale(int* values, int count, unsigned long long* sum) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  values[i] *= 3;
  atomicAdd(&values[i], 1);
  atomicAdd(sum, (unsigned long long)i << 30);
}

void check_scaled(int* values, int count, unsigned long long* sum) {
  for (int i = 0; i < count; ++i) values[i] = i;
  *sum = 0;
  for (int round = 0; round < 2; ++round) {
    scale<<<2, 64>>>(values, count, sum);
    OK(cudaDeviceSynchronize());
    values[0] += 100;
  }
  EXPECT(values[0] == 404);
  for (int i = 1; i < count; ++i) EXPECT(values[i] == 9 * i + 4);
  EXPECT(*sum == (unsigned long long)count * (count - 1) << 30);
}

// The host's own pointers reach these, and two of them share a line there.
void registered_memory() {
  constexpr int kCount = 99;
  char* page = static_cast<char*>(aligned_alloc(4096, 4096));
  auto* sum = reinterpret_cast<unsigned long long*>(page + 40);
  auto* values = reinterpret_cast<int*>(page + 52);
  OK(cudaHostRegister(sum, sizeof *sum, cudaHostRegisterMapped));
  OK(cudaHostRegister(values, kCount * sizeof(int), cudaHostRegisterMapped));
  check_scaled(values, kCount, sum);
  OK(cudaHostUnregister(sum));
  OK(cudaHostUnregister(values));
  free(page);
}

void managed_memory() {
  int* values;
  unsigned long long* sum;
  OK(cudaMallocManaged(&values, 100 * sizeof(int)));
  OK(cudaMallocManaged(&sum, sizeof *sum));
  check_scaled(values, 100, sum);
}

__global__ void fetch(cudaTextureObject_t texture, int* out) { *out = tex1Dfetch<int>(texture, 3); }

void texture_in_managed_memory() {
  int *texels, *out = to_device(std::vector{0});
  OK(cudaMallocManaged(&texels, 8 * sizeof(int)));
  cudaResourceDesc resource = {cudaResourceTypeLinear};
  resource.res.linear = {texels, cudaCreateChannelDesc<int>(), 8 * sizeof(int)};
  const cudaTextureDesc description = {};
  cudaTextureObject_t texture;
  OK(cudaCreateTextureObject(&texture, &resource, &description, nullptr));
  texels[3] = 42;
  fetch<<<1, 1>>>(texture, out);
  EXPECT(to_host(out, 1)[0] == 42);
}

__global__ void greet() {
  __shared__ char text[8];
  text[threadIdx.x] = threadIdx.x < 7 ? 'a' + threadIdx.x : 0;
  __syncthreads();
  char own[3] = {char('0' + threadIdx.x), '!', 0};
  if (threadIdx.x == 5) printf("%s %s\n", text, own);
}

// The last block reads what the others have written, while their other warps wait for DRAM.
__global__ void sum_blocks(const int* far_apart, int* partial, unsigned* done, int* total) {
  if (threadIdx.x >= 32) {
    int seen = 0;
    for (int i = 0; i < 4; ++i) seen += far_apart[((blockIdx.x * 4 + i) * 128 + threadIdx.x) * 32];
    EXPECT(seen == 0);
  } else if (threadIdx.x == 0) {
    partial[blockIdx.x] = blockIdx.x + 1;
    __threadfence();
    if (atomicAdd(done, 1) != gridDim.x - 1) return;
    __threadfence();
    for (int i = 0; i < gridDim.x; ++i) *total += partial[i];
  }
}

void writes_of_other_sms() {
  int *far_apart = to_device(std::vector<int>(4 * 4 * 128 * 32)), *partial;
  OK(cudaMalloc(&partial, 4 * sizeof(int)));
  int* total = to_device(std::vector{0});
  sum_blocks<<<4, 128>>>(far_apart, partial, to_device(std::vector{0U}), total);
  EXPECT(to_host(total, 1)[0] == 10);
}

template <int kStep>
__global__ void add_through_local(int* values) {
  int own[8];
  for (int i = 0; i < 8; ++i) own[opaque(i)] = values[threadIdx.x] + i * kStep;
  values[threadIdx.x] = own[opaque(1)];
}

// Two kernels at once, and then both splits of the L1 in turn.
void kernels_side_by_side() {
  int* values = to_device(std::vector<int>(128));
  cudaStream_t streams[2];
  for (cudaStream_t& stream : streams) OK(cudaStreamCreate(&stream));
  OK(cudaFuncSetCacheConfig(add_through_local<1>, cudaFuncCachePreferL1));
  for (int round = 0; round < 3; ++round) {
    add_through_local<1><<<1, 64, 0, streams[0]>>>(values);
    add_through_local<2><<<1, 64, 0, streams[1]>>>(values + 64);
  }
  add_through_local<1><<<1, 128>>>(values);
  add_through_local<2><<<1, 128>>>(values);
  const std::vector<int> sums = to_host(values, 128);
  for (int i = 0; i < 128; ++i) EXPECT(sums[i] == (i < 64 ? 6 : 9));
}

__global__ void linger() {
  for (const long long start = clock64(); clock64() - start < 3000;) continue;
}

__global__ void meet() { cooperative_groups::this_grid().sync(); }

// Beside the first kernel's blocks, the second's would leave no gap that fits the rest of them.
void cooperative_beside_another() {
  int sms;
  OK(cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0));
  cudaStream_t streams[2];
  for (cudaStream_t& stream : streams) OK(cudaStreamCreate(&stream));
  OK(cudaLaunchCooperativeKernel(meet, 1, 32, nullptr, 0, streams[1]));
  OK(cudaDeviceSynchronize());
  linger<<<sms, 32, 8 << 10, streams[0]>>>();
  OK(cudaLaunchCooperativeKernel(meet, 2 * sms, 32, nullptr, 24 << 10, streams[1]));
  OK(cudaDeviceSynchronize());
}

int main() {
  registered_memory();
  managed_memory();
  texture_in_managed_memory();
  writes_of_other_sms();
  kernels_side_by_side();
  cooperative_beside_another();
  greet<<<1, 8>>>();
  return verdict();
}
