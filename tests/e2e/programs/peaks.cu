// Kernels that each drive one part of the chip as hard as they can. The argument says how the
// program then ends; with one, only a little is run.
#include <unistd.h>

#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <string>

__constant__ int table[32];

__global__ void copy(const float4* in, float4* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i];
}

// Its warps end long before their stores have arrived.
__global__ void scatter(float4* out) { out[8 * (blockIdx.x * blockDim.x + threadIdx.x)] = {}; }

__global__ void integers(int* out, int factor) {
  int a = threadIdx.x, b = a + 1, c = a + 2, d = a + 3;
#pragma unroll 8
  for (int i = 0; i < 96; ++i)
    a = (a ^ b) * factor, b = (b ^ c) & a, c = (c ^ d) >> 1, d = d * c + i;
  out[threadIdx.x] = a ^ b ^ c ^ d;
}

__global__ void multiplies(float* out, float factor) {
  float a = threadIdx.x, b = a + 1, c = a + 2, d = a + 3;
#pragma unroll 64
  for (int i = 0; i < 128; ++i) a = a * factor + 1, b *= factor, c = c * factor + 2, d *= factor;
  out[threadIdx.x] = a + b + c + d;
}

// Each access is to one line, which takes the L1 several passes to give to all the lanes.
__global__ void wide_loads(const float4* in, float* out, int step) {
  float sum = 0;
#pragma unroll 8
  for (int i = 0; i < 64; ++i) {
    const float4 value = __ldg(in + i * step + threadIdx.x % 8);  // the wide load
    sum += value.x * value.y + value.z * value.w;
  }
  out[threadIdx.x] = sum;
}

__global__ void constants(int* out, int step) {
  int sum = 0;
#pragma unroll 8
  for (int i = 0; i < 32; ++i) sum += table[(threadIdx.x + i * step) % 32];
  out[threadIdx.x] = sum;
}

__global__ void leave_early(int* out, unsigned staying) {
  if (threadIdx.x >= staying) return;
  for (int i = 0; i < 16; ++i) out[32 * i + threadIdx.x] = out[32 * i + threadIdx.x] * 3 + i;
}

__global__ void side_by_side(float* out, int turns) {
  float x = threadIdx.x;
  for (int i = 0; i < turns; ++i) x = x * x + 0.25f;
  out[threadIdx.x] = x;
}

__global__ void insist(int limit) { assert(threadIdx.x < limit); }

int main(int argc, char** argv) {
  const std::string ending = argc > 1 ? argv[1] : "";
  if (ending == "early") return 6;
  constexpr int kBytes = 1 << 20;
  static char zeros[kBytes];
  float4 *in, *out;
  cudaMalloc(&in, kBytes);
  cudaMalloc(&out, 4 * kBytes);
  cudaMemcpy(in, zeros, kBytes, cudaMemcpyHostToDevice);
  if (ending == "reset") {
    leave_early<<<1, 32>>>((int*)in, 5);
    cudaDeviceReset();
    cudaMalloc(&out, kBytes);
  }
  multiplies<<<1, ending.empty() ? 512 : 32>>>((float*)out, 1.1f);
  leave_early<<<1, 32>>>((int*)out, 5);
  if (ending.empty()) {
    copy<<<kBytes / 16 / 256, 256>>>(in, out);
    cudaMemcpy(zeros, out, kBytes, cudaMemcpyDeviceToHost);
    scatter<<<128, 32>>>(out);
    integers<<<2, 512>>>((int*)out, 3);
    wide_loads<<<1, 512>>>(in, (float*)out, 0);
    constants<<<1, 256>>>((int*)out, 1);
    for (int i = 0; i < 4; ++i) {
      cudaStream_t stream;
      cudaStreamCreate(&stream);
      side_by_side<<<1, 32, 0, stream>>>((float*)out, 4000);
    }
  }
  if (ending == "refused") insist<<<1, 4096>>>(0), cudaMemcpy(out, nullptr, 4, cudaMemcpyDefault);
  if (ending == "assert") insist<<<1, 4>>>(3);
  if (ending == "stray") leave_early<<<1, 32>>>(nullptr, 5);
  cudaDeviceSynchronize();
  if (ending == "abort") abort();
  if (ending == "_exit") _exit(9);
  if (ending == "fail" || ending == "stray") return 7;
  puts("PASS");
}
