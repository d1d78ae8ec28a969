// A well-tiled product on the tensor cores, C = A B, with A and B both by columns. (By rows, a
// fragment of A has two rows in every bank, whatever the pitch.)
//
// A block makes 128 x 128 of C, and each of its four warps 64 x 64. While they multiply one slab of
// A and B from shared memory, the next is on its way into registers.
//
//   wmma_tiled gemm m=1280 n=2048 k=512  sizes are rounded up to whole tiles
#include <mma.h>

#include "bench.h"

using namespace nvcuda::wmma;

constexpr int kTile = 128, kSlab = 32, kThreads = 128;
constexpr int kPad = 8;  // puts the columns that are read together in different banks

struct Slab {
  half a[kSlab][kTile + kPad], b[kTile][kSlab + kPad];
};

__global__ void __launch_bounds__(kThreads, 2)
    gemm(const half* a, const half* b, float* c, int m, int n, int k) {
  __shared__ __align__(32) Slab slabs[2];
  const int warp = threadIdx.x / 32, row = warp / 2 * 64, column = warp % 2 * 64;
  const int a_line = threadIdx.x / 16, a_place = threadIdx.x % 16 * 8;
  // Eight threads store together. Their two lines of B are four apart, and so in different banks.
  const int b_line = warp * 8 + threadIdx.x / 8 % 4 + (threadIdx.x & 4),
            b_place = threadIdx.x % 4 * 8;
  a += a_line * m + blockIdx.y * kTile + a_place;
  b += (blockIdx.x * kTile + b_line) * k + b_place;

  int4 next_a[4], next_b[4];
  const auto fetch = [&](int from) {
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      next_a[i] = *reinterpret_cast<const int4*>(a + (from + 8 * i) * m);
      next_b[i] = *reinterpret_cast<const int4*>(b + 32 * i * k + from);
    }
  };
  fragment<accumulator, 16, 16, 16, float> sums[4][4];
#pragma unroll
  for (int i = 0; i < 16; ++i) fill_fragment(sums[i / 4][i % 4], 0.0f);

  fetch(0);
#pragma unroll 1
  for (int done = 0; done < k; done += kSlab) {
    auto& slab = slabs[done / kSlab % 2];
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      *reinterpret_cast<int4*>(&slab.a[a_line + 8 * i][a_place]) = next_a[i];
      *reinterpret_cast<int4*>(&slab.b[b_line + 32 * i][b_place]) = next_b[i];
    }
    __syncthreads();
    if (done + kSlab < k) fetch(done + kSlab);
#pragma unroll
    for (int step = 0; step < kSlab; step += 16) {
      fragment<matrix_b, 16, 16, 16, half, col_major> right[4];
#pragma unroll
      for (int j = 0; j < 4; ++j)
        load_matrix_sync(right[j], &slab.b[column + 16 * j][step], kSlab + kPad);
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        fragment<matrix_a, 16, 16, 16, half, col_major> left;
        load_matrix_sync(left, &slab.a[step][row + 16 * i], kTile + kPad);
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
      [&] { gemm<<<dim3(n / kTile, m / kTile), kThreads>>>(a, a + m * k, c, m, n, k); });

  const std::vector<float> result = to_host(c, m * n);
  for (int at = 0; at < m * n; at += 97) {
    float sum = 0;
    for (int i = 0; i < k; ++i) sum += element(i * m + at / n) * element((m + at % n) * k + i);
    if (result[at] != sum) return fprintf(stderr, "element %d is wrong\n", at), 1;
  }
  report("gflops", 2.0 * m * n * k / time);
  report("per_sm", 1.0 * m * n * k / time / gigahertz() / sm_count());
}
