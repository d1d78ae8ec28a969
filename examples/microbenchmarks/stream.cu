// DRAM bandwidth against occupancy. A thread handles one double, and an SM holds `blocks` blocks.
//
//   stream triad threads=224       a = 1.2 b + c; also read, write and scale
//   stream copy blocks=1 threads=128  each thread copies eight float4, all in flight at once
#include "bench.h"

constexpr int kCopied = 8;

__global__ void read_stream(double* a, const double* b, const double*) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (b[i] == 1.5) a[i] = 0;
}
__global__ void write_stream(double* a, const double*, const double*) {
  a[blockIdx.x * blockDim.x + threadIdx.x] = 0.25;
}
__global__ void scale(double* a, const double* b, const double*) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  a[i] = 1.2 * b[i];
}
__global__ void triad(double* a, const double* b, const double* c) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  a[i] = 1.2 * b[i] + c[i];
}
__global__ void copy(double* a, const double* b, const double*) {
  const int first = kCopied * blockIdx.x * blockDim.x + threadIdx.x;
  float4 held[kCopied];
#pragma unroll
  for (int i = 0; i < kCopied; ++i)
    held[i] = reinterpret_cast<const float4*>(b)[first + i * blockDim.x];
#pragma unroll
  for (int i = 0; i < kCopied; ++i) reinterpret_cast<float4*>(a)[first + i * blockDim.x] = held[i];
}

int main(int argc, char** argv) {
  const int most_threads = attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
  // `kb` is the size of all the arrays together. Each is an eighth longer, for a short pass.
  const Options options(argc, argv, "read write scale triad copy",
                        {{"threads", most_threads / 2},
                         {"blocks", 2},
                         {"kb", std::max(4096, 4 * attribute(cudaDevAttrL2CacheSize) >> 10)}});
  const auto kernel = options.is("read")    ? read_stream
                      : options.is("write") ? write_stream
                      : options.is("scale") ? scale
                      : options.is("triad") ? triad
                                            : copy;
  const int arrays = kernel == triad ? 3 : kernel == scale || kernel == copy ? 2 : 1;
  const int threads = options["threads"], doubles = threads * (kernel == copy ? 2 * kCopied : 1);
  const int blocks = std::max(8, options["kb"] * 128 / arrays / doubles);
  const int few = blocks / 8;
  const size_t length = size_t{1} * (few + blocks) * doubles;
  double* a = zeros<double>(length);
  const double* b = zeros<double>(length);
  const double* c = arrays == 3 ? zeros<double>(length) : b;

  // Shared memory that no one uses keeps further blocks out.
  const int shared = attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor);
  const int spoiler =
      threads * (options["blocks"] + 1) > most_threads ? 0 : shared / (options["blocks"] + 1) + 256;
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, spoiler));

  const auto time = [&](int first, int count) {
    const size_t at = size_t{1} * first * doubles;
    return nanoseconds([&] { kernel<<<count, threads, spoiler>>>(a + at, b + at, c + at); });
  };
  // A first pass leaves the L2 as it is in the midst of a long stream. The next two take as long as
  // each other to start and to end, so their difference is such a stream's time.
  time(0, few + blocks);
  const double shorter = time(0, few), longer = time(few, blocks);
  report("gb_per_s", 8.0 * arrays * (blocks - few) * doubles / (longer - shorter));
  report("occupancy_percent", 100.0 * threads * options["blocks"] / most_threads);
}
