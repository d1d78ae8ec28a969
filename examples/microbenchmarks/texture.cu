// The texture units and their cache.
//
//   texture rate                bilinear results a clock, on all SMs, from a texture that hits
//   texture chase kb=4          clocks a fetch, each at the place that the last one returned
//   texture step kb=4 to_kb=64  the largest set that is as quick as the first
#include "bench.h"

constexpr int kFetches = 16, kRounds = 16, kSide = 32, kThreads = 512, kWordsInLine = 32;

__global__ void __launch_bounds__(kThreads) sample(Span* spans, cudaTextureObject_t image) {
  float x = threadIdx.x % 8 + 0.3f, y = threadIdx.x / 8 % 4 + 0.3f, sum = 0;
  timed(spans, kRounds, [&] {
#pragma unroll
    for (int i = 0; i < kFetches; ++i) sum += tex2D<float>(image, x += 0.0625f, y);
  });
  keep(spans, sum);
}

__global__ void follow(Span* span, cudaTextureObject_t chain, int lines) {
  int next = 0;
  for (int i = 0; i < lines; ++i) next = tex1Dfetch<int>(chain, next);
  timed(span, kRounds, [&] {
#pragma unroll
    for (int i = 0; i < kFetches; ++i) next = tex1Dfetch<int>(chain, next);
  });
  keep(span, next);
}

cudaTextureObject_t create(const cudaResourceDesc& resource, const cudaTextureDesc& sampling) {
  cudaTextureObject_t object;
  check(cudaCreateTextureObject(&object, &resource, &sampling, nullptr));
  return object;
}

void report_rate() {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<uchar4>();
  cudaResourceDesc resource = {cudaResourceTypeArray};
  check(cudaMallocArray(&resource.res.array.array, &format, kSide, kSide));
  const std::vector<uchar4> black(kSide * kSide);
  const size_t row = kSide * sizeof(uchar4);
  check(cudaMemcpy2DToArray(resource.res.array.array, 0, 0, black.data(), row, row, kSide,
                            cudaMemcpyHostToDevice));
  cudaTextureDesc sampling = {};
  sampling.filterMode = cudaFilterModeLinear;
  sampling.readMode = cudaReadModeNormalizedFloat;
  Span* spans = zeros<Span>(sm_count());
  sample<<<sm_count(), kThreads>>>(spans, create(resource, sampling));
  const double rate = per_clock(spans, sm_count(), kThreads * kFetches * kRounds);
  report("per_clock", rate);
  report("per_ns", rate * gigahertz());
}

double latency(int kb) {
  const int lines = kb * 8;
  std::vector<int> chain(lines * kWordsInLine);
  for (int i = 0; i < lines; ++i) chain[i * kWordsInLine] = (i + 1) % lines * kWordsInLine;
  cudaResourceDesc resource = {cudaResourceTypeLinear};
  resource.res.linear = {to_device(chain), cudaCreateChannelDesc<int>(),
                         chain.size() * sizeof(int)};
  Span* span = zeros<Span>(1);
  follow<<<1, 1>>>(span, create(resource, {}), lines);
  return clocks(span) / (kFetches * kRounds);
}

int main(int argc, char** argv) {
  const Options options(argc, argv, "rate chase step", {{"kb", 4}, {"to_kb", 64}});
  if (options.is("rate")) report_rate();
  if (options.is("chase")) report("latency", latency(options["kb"]));
  if (options.is("step")) {
    int kb = options["kb"];
    for (const double limit = 1.05 * latency(kb); kb < options["to_kb"] && latency(kb + 1) < limit;)
      ++kb;
    report("kb", kb);
  }
}
