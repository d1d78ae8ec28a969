// What programs written for nvcc do, and clang by itself refuses.
// clang-format off
#include <curand_kernel.h>

#include "check.h"

struct Vector {
  __host__ __device__ Vector() : x(7) {}
  __host__ __device__ int twice() const;
  __device__ int& part();
  int thrice() const;
  int x;
};
int Vector::twice() const { return 2 * x; }
int& Vector::part() { return x; }
__host__ __device__ int Vector::thrice() const { return 3 * x; }

#if !defined(__CUDA_ARCH__) && defined(__clang__)
__device__ double atomicAdd(double* address, double value) { return *address += value; }
#endif

__device__ int kind_of(curandState*) { return 1; }
__device__ int kind_of(curandStatePhilox4_32_10_t*) { return 2; }

#define READ_LANES_BELOW(mask) asm("mov.u32 %0, %lanemask_lt;" : "=r"(mask))
surface<void, cudaSurfaceType2D> canvas;

int no_value() { return; }

template <int kSize>
__global__ void __maxnreg__(64) idioms() {
  __shared__ Vector vectors[kSize];
  __device__ __shared__ int first;
  extern __shared__ int sized[4];
  const auto thread = threadIdx;
#pragma unroll
  vectors[thread.x].part() = first = sized[3] = 5;
  EXPECT(vectors[0].twice() + vectors[0].thrice() + first + sized[3] == 35);

  const unsigned word = opaque(0x80ff017fu);
  EXPECT(__vadd4(word, 0x01010101) == 0x81000280 && __vaddss4(word, 0xff010101) == 0x8000027f);
  EXPECT(__vcmpgtu2(word, 0x7fff0200) == 0xffff0000 && __vsadu4(word, 0x81000000) == 384);
  EXPECT(__dp4a(int(word), 0x01020304, 0) == 381 && __fns(word, 7, 2) == 16);

  curandState state;
  curand_init(1, 2, 0, &state);
  float sum = 0, squares = 0;
  for (int i = 0; i < 1000; ++i) sum += curand_uniform(&state), squares += powf(curand_normal(&state), 2);
  EXPECT(fabsf(sum - 500) < 40 && fabsf(squares - 1000) < 180);
  for (const double mean : {0.5, 700.0, 1e6}) {
    double total = 0, spread = 0;
    for (int i = 0; i < 100; ++i) {
      const double off = curand_poisson(&state, mean) - mean;
      total += off, spread += off * off;
    }
    EXPECT(fabs(total) < 40 * sqrt(mean) && spread > 40 * mean && spread < 180 * mean);
  }
  static_assert(alignof(double4_32a) == 32 && alignof(ulong4_16a) == 16);
  EXPECT(make_double4_32a(1, 2, 3, 4).w == 4);
  curandStatePhilox4_32_10_t philox;
  curand_init(1, 2, 0, &philox);
  EXPECT(kind_of(&state) + kind_of(&philox) == 3 && curand4(&philox).x != curand4(&philox).x);

  unsigned place, below;
  asm("{ .reg .u32 %width; mov.u32 %width, %ntid.x;"
      "mad.lo.u32 %0, %width, 8, %%laneid; }" : "=r"(place)); EXPECT(place%word == 8);
  READ_LANES_BELOW(below);
  EXPECT(below == 0);

  float texel;
  surf2Dwrite(2.5f, canvas, 4, 1);
  surf2Dread(&texel, canvas, 4, 1);
  EXPECT(texel == 2.5f && surf2Dread<float>(canvas, 40, 1, cudaBoundaryModeZero) == 0);
}

main(int argc, char* argv) {
  int sizes[argc + 1] = {0}, two[2] = {2};
  EXPECT(sizes[argc] + two[0] == 2);
  cudaArray_t array;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  OK(cudaMallocArray(&array, &format, 2, 2, cudaArraySurfaceLoadStore));
  OK(cudaBindSurfaceToArray(canvas, array));
  const int large = 65536 * argc + 65536;
  EXPECT(large + 0x7fff0000 < large);  // overflow wraps on the host
  idioms<2> << <1,
      1 >> > ();
  return verdict();
}
