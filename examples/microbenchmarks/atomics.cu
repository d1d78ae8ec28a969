// The rate of atomic adds, as a warp's lanes fall on fewer and fewer words. chase.cu has their
// latency.
//
//   atomics global words=1   every SM, on so many words in all
//   atomics shared words=32  one SM
#include "bench.h"

constexpr int kAdds = 8, kRounds = 4, kThreads = 256;

template <bool kShared>
__global__ void add(Span* spans, float* global, int words) {
  __shared__ int shared[kThreads];
  const int word = (blockIdx.x * kThreads + threadIdx.x) % words;
  if (kShared) shared[threadIdx.x] = 0;
  float sum = 0;
  timed(spans, kRounds, [&] {
#pragma unroll
    for (int i = 0; i < kAdds; ++i) {
      sum += kShared ? atomicAdd(&shared[word], 1) : atomicAdd(&global[word], 1.0f);
    }
  });
  keep(spans, sum);
}

int main(int argc, char** argv) {
  const Options options(argc, argv, "global shared", {{"words", 1 << 16}});
  const int blocks = options.is("global") ? sm_count() : 1, words = options["words"];
  Span* spans = zeros<Span>(blocks);
  const auto kernel = options.is("global") ? add<false> : add<true>;
  kernel<<<blocks, kThreads>>>(spans, zeros<float>(words), words);
  report("per_clock", per_clock(spans, blocks, kThreads * kAdds * kRounds));
}
