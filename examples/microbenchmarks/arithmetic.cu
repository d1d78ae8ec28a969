// The latency and the rate of one instruction, or of a mixture of two.
//
//   arithmetic fp32              clocks from one FMA to the next that needs it
//   arithmetic fp32 rate=1       results a clock, with every SM busy
//   arithmetic threads chains=2  the fewest threads that keep one SM's FMAs busy
#include "bench.h"

// One step of a chain: x = f(x, y).
#define OPERATION(Name, Type, first, constraint, ptx)        \
  struct Name {                                              \
    using T = Type;                                          \
    static constexpr T kFirst = first;                       \
    static __device__ void step(T& x, T y) {                 \
      asm volatile(ptx : "+" constraint(x) : constraint(y)); \
    }                                                        \
  }
OPERATION(Fp32, float, 0.5f, "f", "fma.rn.f32 %0, %0, %1, %1;");
OPERATION(Subnormal, float, 1e-40f, "f", "fma.rn.f32 %0, %0, %1, %1;");
OPERATION(TowardZero, float, 0.5f, "f", "fma.rz.f32 %0, %0, %1, %1;");
OPERATION(Multiply, float, 1.0f, "f", "mul.rn.f32 %0, %0, %1;");
OPERATION(Fp64, double, 0.5, "d", "fma.rn.f64 %0, %0, %1, %1;");
OPERATION(Fp16, int, 0x38003800, "r", "fma.rn.f16x2 %0, %0, %1, %1;");
OPERATION(Add, int, 3, "r", "add.s32 %0, %0, %1;");
OPERATION(Sfu, float, 2.0f, "f", "rsqrt.approx.ftz.f32 %0, %0;");
// The published chains have these additions too. Without one, a root would soon be that of 1.
OPERATION(Divide, double, 0.2, "d", "add.rn.f64 %0, %0, %1; div.rn.f64 %0, %1, %0;");
OPERATION(Root, double, 0.2, "d", "add.rn.f64 %0, %0, %1; sqrt.rn.f64 %0, %0;");
OPERATION(Reverse, int, 3, "r", "brev.b32 %0, %0;");
OPERATION(Count, int, 3, "r", "popc.b32 %0, %0;");
OPERATION(Extract, int, 3, "r", "bfe.s32 %0, %0, 1, 5;");
OPERATION(Insert, int, 3, "r", "bfi.b32 %0, %0, %1, 1, 5;");

// A round is kSteps of A, over kChains independent chains. A step of B follows every kEvery of
// them.
template <int kSteps, int kChains, typename A, typename B, int kEvery>
__global__ void chains(Span* spans, int rounds, typename A::T a, typename B::T b) {
  typename A::T x[kChains];
  typename B::T y[kChains];
  for (int i = 0; i < kChains; ++i)
    x[i] = a * (1 + i * blockIdx.y), y[i] = b * (1 + i * blockIdx.y);
  timed(spans, rounds, [&] {
#pragma unroll
    for (int i = 0; i < kSteps; ++i) {
      A::step(x[i % kChains], a);
      if constexpr (kEvery != 0) {
        if (i % kEvery == 0) B::step(y[i / kEvery % kChains], b);
      }
    }
  });
  for (int i = 1; i < kChains; ++i) x[0] += x[i], y[0] += y[i];
  keep(spans, kEvery != 0 ? x[0] + y[0] : x[0]);
}

// Results of A a clock.
template <int kSteps, int kChains, typename A, typename B = A, int kEvery = 0>
double rate(int blocks, int threads, int rounds) {
  Span* spans = zeros<Span>(blocks);
  chains<kSteps, kChains, A, B, kEvery><<<blocks, threads>>>(spans, rounds, A::kFirst, B::kFirst);
  return per_clock(spans, blocks, 1.0 * threads * rounds * kSteps);
}

template <typename A, int kSteps = 96>
void latency() {
  report("latency", 1 / rate<kSteps, 1, A>(1, 1, 16));
}

// `operations` is what one step of A counts for in GFLOPS, with the steps of B beside it.
template <typename A, typename B = A, int kEvery = 0>
void peak(const Options& options, double operations) {
  constexpr int kSteps = kEvery != 0 ? 120 : 240;  // a round fits Fermi's instruction cache
  const double results = rate<kSteps, 12, A, B, kEvery>(sm_count(), 256, options["rounds"]);
  report("per_clock", results);
  report("per_sm", results / sm_count());
  report("gflops", results * operations * gigahertz());
}

template <typename A>
void latency_or_peak(const Options& options, double operations) {
  options["rate"] ? peak<A>(options, operations) : latency<A>();
}

template <int kChains>
void fewest_threads() {
  const double best = rate<240, 12, Fp32>(1, 256, 8);
  int threads = 32;
  while (rate<240, kChains, Fp32>(1, threads, 8) < 0.95 * best) threads += 32;
  report("threads", threads);
  report("warps", threads / 32);
}

int main(int argc, char** argv) {
  const Options options(argc, argv,
                        "fp32 fp64 fp16 add sfu subnormal toward_zero divide root reverse count "
                        "extract insert fp32+add fp32+multiply fp32+sfu vertices threads",
                        {{"rate", 0}, {"rounds", 8}, {"chains", 1}});
  if (options.is("fp32")) latency_or_peak<Fp32>(options, 2);
  if (options.is("fp64")) latency_or_peak<Fp64>(options, 2);
  if (options.is("fp16")) latency_or_peak<Fp16>(options, 4);
  if (options.is("add")) latency_or_peak<Add>(options, 1);
  if (options.is("sfu")) latency_or_peak<Sfu>(options, 1);
  if (options.is("subnormal")) latency<Subnormal>();
  if (options.is("toward_zero")) latency<TowardZero>();
  if (options.is("divide")) latency<Divide, 8>();
  if (options.is("root")) latency<Root, 8>();
  if (options.is("reverse")) latency<Reverse>();
  if (options.is("count")) latency<Count>();
  if (options.is("extract")) latency<Extract>();
  if (options.is("insert")) latency<Insert>();
  if (options.is("fp32+add")) peak<Fp32, Add, 1>(options, 2);
  if (options.is("fp32+multiply")) peak<Fp32, Multiply, 1>(options, 3);
  if (options.is("fp32+sfu")) peak<Fp32, Sfu, 2>(options, 2);
  if (options.is("vertices")) {
    // A vertex stands as 25 multiply-adds.
    const double vertices = rate<240, 12, Fp32>(sm_count(), 256, options["rounds"]) / 25;
    report("milliseconds_a_million", 1 / (vertices * gigahertz()));
  }
  if (options.is("threads")) {
    void (*const by_chains[])() = {fewest_threads<1>, fewest_threads<2>, fewest_threads<3>,
                                   fewest_threads<4>};
    by_chains[std::min(options["chains"], 4) - 1]();
  }
}
