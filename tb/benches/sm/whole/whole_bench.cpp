#include "tb/benches/sm/whole/whole_bench.h"

#include "tb/benches/random.h"
#include "tb/benches/sm/whole/program_run.h"
#include "tb/benches/sm/whole/random_program.h"

namespace warpglass::benches {
namespace {

void run_random_programs(const SmDut& dut, const Plan& plan, Result& result) {
  WholeCoverage coverage(dut.shape, result.coverage);
  std::uint64_t cycles = 0;
  // Seeds stay short enough to type, and long enough that no campaign comes round to one again.
  for (std::uint64_t seed = plan.seed; result.cases < plan.count; seed = Random(seed).bits(44)) {
    result.seed = seed;
    result.cycles = 0;
    const Assembly program = {"random program", random_program(seed, dut.shape).text()};
    run_program(dut, program, seed, coverage, result);
    cycles += result.cycles;
  }
  result.seed = plan.seed;
  result.cycles = cycles;
}

}  // namespace

const SmBench kWholeSmBench = {"sm", "instructions", 200'000,
                               [](const sm_pins::Shape& shape) { return shape.design(); },
                               run_random_programs};

void run_given_program(const SmDut& dut, const Assembly& program, std::uint64_t seed,
                       Result& result) {
  Coverage unused;  // the bins are goals for the random programs
  WholeCoverage coverage(dut.shape, unused);
  try {
    run_program(dut, program, seed, coverage, result);
  } catch (const RtlError&) {
    constexpr std::uint64_t kMoreInstructions = 1'000'000;  // it runs them in another order
    DeviceImage(program, dut.shape).run_on_golden(2 * result.cases + kMoreInstructions);
    throw;
  }
}

}  // namespace warpglass::benches
