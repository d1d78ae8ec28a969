// Latencies and rates of the SM, measured on the chip with hand-made machine code.
#include <algorithm>
#include <cmath>

#include "sc_models/chip/device.h"
#include "tests/testing.h"

namespace warpglass::chip {
namespace {

using isa::Instruction;
using isa::Opcode;

struct QuietHost : simt::Host {
  std::uint64_t serve(const simt::HostCall& /*call*/) override { return 0; }
  void warn(const std::string& /*message*/) override {}
};

// d = op(a, a, a)
Instruction arithmetic(isa::Operation operation, unsigned d, unsigned a) {
  Instruction instruction{operation};
  instruction.d = d;
  for (isa::Source& source : instruction.sources) source.index = a;
  return instruction;
}

struct Run {
  std::uint64_t cycles;
  std::uint64_t lane_ops;
};

// One block of `warps` warps runs `body` so many times over, with no loop. The second launch is the
// one measured, since the first fills the instruction cache.
Run run(const Options& options, const std::vector<Instruction>& body, unsigned times,
        unsigned warps) {
  auto kernel = std::make_shared<isa::Kernel>();
  for (unsigned i = 0; i < times; ++i) {
    for (const Instruction& instruction : body) kernel->code.push_back(isa::encode(instruction));
  }
  kernel->code.push_back(isa::encode(Instruction{isa::Operation{Opcode::EXIT}}));
  kernel->lines.resize(kernel->code.size());
  kernel->files = {"test"};
  kernel->registers = 16;

  QuietHost host;
  const auto device = Device::create(options, host);
  device->launch({.kernel = kernel, .block = {32 * warps}});
  device->run({});
  device->launch({.kernel = kernel, .block = {32 * warps}});
  const KernelRecord record = device->run({}).value();
  return {record.cycles, record.lane_ops};
}

// Hot clocks that one more `body` adds, which must be the same on both timed engines.
double clocks_per_body(const std::string& gpu, const std::vector<Instruction>& body,
                       unsigned warps) {
  constexpr unsigned kTimes = 48;
  const auto measure = [&](Engine engine) {
    // Under greedy-then-oldest the last warps finish alone, below the peak rate.
    const Options options = {gpu, {"chip.sms=1", "sm.policy=round_robin"}, engine};
    const Run once = run(options, body, kTimes, warps),
              twice = run(options, body, 2 * kTimes, warps);
    CHECK(once.lane_ops == kTimes * body.size() * warps * 32);
    return double(twice.cycles - once.cycles) / kTimes;
  };
  const double clocks = measure(Engine::kRtl);
  CHECK(clocks == measure(Engine::kModel));
  return clocks;
}

double latency(const std::string& gpu, isa::Operation operation) {
  return clocks_per_body(gpu, {arithmetic(operation, 0, 0)}, 1);
}

// Results an SM a hot clock, to the nearest whole one, from 16 warps that each run four chains.
long rate(const std::string& gpu, isa::Operation even, isa::Operation odd) {
  const std::vector<Instruction> body = {arithmetic(even, 0, 0), arithmetic(odd, 2, 2),
                                         arithmetic(even, 4, 4), arithmetic(odd, 6, 6)};
  return std::lround(16 * 32 * 4 / clocks_per_body(gpu, body, 16));
}
long rate(const std::string& gpu, isa::Operation operation) {
  return rate(gpu, operation, operation);
}

constexpr isa::Operation kFfma{Opcode::FFMA}, kFmul{Opcode::FMUL}, kDfma{Opcode::DFMA};
constexpr isa::Operation kIadd{Opcode::IADD}, kImad{Opcode::IMAD}, kHfma{Opcode::HFMA2};
constexpr isa::Operation kRcp{Opcode::MUFU};
constexpr isa::Operation kMma{Opcode::HMMA, isa::Modifiers{.type = isa::Type::kF32}};

}  // namespace

TEST_CASE("dependent latencies are those of the chips") {
  CHECK(latency("gf100", kFfma) == 18);
  CHECK(latency("gf100", kIadd) == 18);
  CHECK(latency("gf100", kDfma) == 22);
  CHECK(latency("gv100", kFfma) == 4);
  CHECK(latency("gv100", kIadd) == 4);
  CHECK(latency("gv100", kHfma) == 6);
  CHECK(latency("gv100", kDfma) == 8);
  CHECK(latency("gv100", kRcp) == 20);
  CHECK(latency("gp100", kFfma) == 6);
  CHECK(latency("gt200", kFfma) == 24);
}

TEST_CASE("GF100 issues at its published rates") {
  CHECK(rate("gf100", kFfma) == 32);
  CHECK(rate("gf100", kFfma, kIadd) == 32);
  CHECK(rate("gf100", kImad) == 16);
  CHECK(rate("gf100", kDfma) == 16);
  CHECK(rate("gf100", kRcp) == 4);
}

TEST_CASE("GV100 hides integer work between FP32 instructions") {
  CHECK(rate("gv100", kFfma) == 64);
  CHECK(rate("gv100", kFfma, kIadd) == 128);
  CHECK(rate("gv100", kDfma) == 32);
  CHECK(rate("gv100", kRcp) == 16);
  CHECK(rate("gv100", kMma) == 64);  // a lane's step is 8 FMAs, so 512 an SM
}

TEST_CASE("three sources in one of GV100's register banks cost a clock") {
  const auto clocks = [](std::uint8_t third, bool reuses) {
    Instruction fma = arithmetic(kFfma, 0, 2);
    fma.sources[1].index = 4;
    fma.sources[2].index = third;
    Instruction other = fma;
    if (!reuses) std::ranges::rotate(other.sources, other.sources.begin() + 1);
    return std::lround(clocks_per_body("gv100", {fma, other}, 16) / 8);
  };
  CHECK(clocks(7, false) == 2);
  CHECK(clocks(4, false) == 2);
  CHECK(clocks(6, false) == 3);
  CHECK(clocks(6, true) == 2);
}

TEST_CASE("GV100's multiplies take the FP32 port only while other integer work leads") {
  CHECK(rate("gv100", kImad) == 64);
  CHECK(rate("gv100", kIadd) == 64);
  CHECK(rate("gv100", kImad, kIadd) > 120);
  CHECK(rate("gv100", kImad, kFfma) == 128);
}

TEST_CASE("a predicate takes longer to reach a guard than to reach a source") {
  Instruction compare = arithmetic(isa::Operation{Opcode::ISETP}, isa::kZeroRegister, 0);
  compare.predicate_out = 0;
  Instruction guarded = arithmetic(kIadd, 0, 0),
              select = arithmetic(isa::Operation{Opcode::SEL}, 0, 0);
  guarded.guard = {0, true};
  select.predicate_in.index = 0;
  CHECK(clocks_per_body("gv100", {compare, select}, 1) == 4 + 4);
  CHECK(clocks_per_body("gv100", {compare, guarded}, 1) == 12 + 4);
}

TEST_CASE("GP100 and GT200 issue to two units at once") {
  CHECK(rate("gp100", kFfma) == 64);
  CHECK(rate("gp100", kDfma) == 32);
  CHECK(rate("gt200", kFfma) == 8);
  CHECK(rate("gt200", kFfma, kFmul) == 16);
  CHECK(rate("gt200", kDfma) == 1);
  const std::vector<Instruction> mixed = {arithmetic(kFfma, 0, 8), arithmetic(kDfma, 2, 8),
                                          arithmetic(kFfma, 4, 8), arithmetic(kFfma, 6, 8)};
  // Each scheduler's 8 warps need 24 clocks of the cores; the FP64 instructions go beside them.
  CHECK(clocks_per_body("gp100", mixed, 16) < 26);
}

}  // namespace warpglass::chip
