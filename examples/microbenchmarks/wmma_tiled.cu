// A well-tiled product on the tensor cores, C = A B, with A by rows and B by columns.
//
// A block makes 128 x 128 of C, and each of its four warps 64 x 64. While they multiply one slab of
// A and B from shared memory, the next is on its way into registers.
//
//   wmma_tiled gemm m=1280 n=2048 k=512  sizes are rounded up to whole tiles
#include <mma.h>

#include "bench.h"

using namespace nvcuda::wmma;

constexpr int kTile = 128, kSlab = 32, kThreads = 128;
constexpr int kPitch = kSlab + 8;  // puts the rows that are read together in different banks

__global__ void __launch_bounds__(kThreads, 2)
    gemm(const half* a, const half* b, float* c, int n, int k) {
  __shared__ __align__(32)
      half slabs[2][2 * kTile][kPitch];  // two buffers, of A's rows and then B's
  const int warp = threadIdx.x / 32, row = warp / 2 * 64, column = warp % 2 * 64;
  // Eight threads store together. Their two lines are four apart, and so in different banks.
  const int line = warp * 8 + threadIdx.x / 8 % 4 + (threadIdx.x & 4), place = threadIdx.x % 4 * 8;
  a += (blockIdx.y * kTile + line) * k + place;
  b += (blockIdx.x * kTile + line) * k + place;

  int4 next[8];
  const auto fetch = [&](int from) {
#pragma unroll
    for (int i = 0; i < 8; ++i)
      next[i] = *reinterpret_cast<const int4*>((i < 4 ? a : b) + i % 4 * 32 * k + from);
  };
  fragment<accumulator, 16, 16, 16, float> sums[4][4];
#pragma unroll
  for (int i = 0; i < 16; ++i) fill_fragment(sums[i / 4][i % 4], 0.0f);

  fetch(0);
#pragma unroll 1
  for (int done = 0; done < k; done += kSlab) {
    auto& slab = slabs[done / kSlab % 2];
#pragma unroll
    for (int i = 0; i < 8; ++i) *reinterpret_cast<int4*>(&slab[line + 32 * i][place]) = next[i];
    __syncthreads();
    if (done + kSlab < k) fetch(done + kSlab);
#pragma unroll
    for (int step = 0; step < kSlab; step += 16) {
      fragment<matrix_b, 16, 16, 16, half, col_major> right[4];
#pragma unroll
      for (int j = 0; j < 4; ++j)
        load_matrix_sync(right[j], &slab[kTile + column + 16 * j][step], kPitch);
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        fragment<matrix_a, 16, 16, 16, half, row_major> left;
        load_matrix_sync(left, &slab[row + 16 * i][step], kPitch);
#pragma unroll
        for (int j = 0; j < 4; ++j) mma_sync(sums[i][j], left, right[j], sums[i][j]);
      }
    }
  }
  c += (blockIdx.y * kTile + row) * n + blockIdx.x * kTile + column;
#pragma unroll
  for (int i = 0; i < 16; ++i) {
    store_matrix_sync(c + i / 4 * 16 * n + i % 4 * 16, sums[i / 4][i % 4], n, mem_row_major);
  }
}

// Small whole numbers, so that every sum is exact.
float element(int i) { return int(i * 2654435761u >> 29) - 3; }

int main(int argc, char** argv) {
  const Options options(argc, argv, "gemm", {{"m", 256}, {"n", 256}, {"k", 1024}});
  const auto tiles = [&](const char* size, int tile) {
    return (options[size] + tile - 1) / tile * tile;
  };
  const int m = tiles("m", kTile), n = tiles("n", kTile), k = tiles("k", kSlab);
  std::vector<half> both((m + n) * k);
  for (int i = 0; i < int(both.size()); ++i) both[i] = __float2half(element(i));
  const half* a = to_device(both);
  float* c = zeros<float>(m * n);
  const double time = running_nanoseconds(
      [&] { gemm<<<dim3(n / kTile, m / kTile), kThreads>>>(a, a + m * k, c, n, k); });

  const std::vector<float> result = to_host(c, m * n);
  for (int at = 0; at < m * n; at += 97) {
    float sum = 0;
    for (int i = 0; i < k; ++i) sum += element(at / n * k + i) * element((m + at % n) * k + i);
    if (result[at] != sum) return fprintf(stderr, "element %d is wrong\n", at), 1;
  }
  report("gflops", 2.0 * m * n * k / time);
  report("per_sm", 1.0 * m * n * k / time / gigahertz() / sm_count());
}
