#include "tb/benches/datapath_bench.h"

#include <bit>
#include <memory>
#include <stdexcept>

#include "tb/benches/driver.h"
#include "tb/benches/other_starts.h"
#include "tb/benches/scoreboard.h"
#include "tb/benches/stimulus.h"
#include "tb/benches/traffic_coverage.h"

namespace warpglass::benches {
namespace {

std::unique_ptr<UnitBench> bench_of(isa::Unit unit, Coverage& coverage) {
  switch (unit) {
    case isa::Unit::kInt32: return int32_bench(coverage);
    case isa::Unit::kFp32: return float_bench(isa::Type::kF32, coverage);
    case isa::Unit::kFp64: return float_bench(isa::Type::kF64, coverage);
    case isa::Unit::kFp16: return float_bench(isa::Type::kF16x2, coverage);
    case isa::Unit::kConvert: return convert_bench(coverage);
    case isa::Unit::kSfu: return sfu_bench(coverage);
    case isa::Unit::kTensor: return tensor_bench(coverage);
    case isa::Unit::kNone: break;
  }
  throw std::logic_error("only an execution unit has a datapath bench");
}

void run_from_one_start(const DatapathDut& dut, std::span<const isa::Operation> operations,
                        const Plan& plan, Result& result, Coverage& coverage) {
  const std::unique_ptr<UnitBench> bench = bench_of(dut.kind, coverage);
  Driver driver(dut.kind, dut.power_up(plan.seed), dut.waves, result, [&](const units::Job& job) {
    check_result(dut.checker, job);
    bench->sample(job);
    result.cases += std::popcount(job.active);
  });

  const unsigned depth = driver.unit().depth();
  TrafficCoverage traffic(coverage, operations, depth);
  // A job is one beat, except that a tensor core works on the whole warp.
  const unsigned lanes = dut.kind == isa::Unit::kTensor ? isa::kWarpSize : dut.lanes;
  Stimulus stimulus(*bench, operations, lanes, plan);

  while (const units::Job* job = stimulus.next_job()) {
    const unsigned gap = stimulus.next_gap(depth);
    driver.idle(gap);
    driver.issue(*job);
    traffic.sample(job->operation, gap);
  }
  driver.idle(2 * depth);  // past the last result, in case there is one too many
  traffic.sample_corners(stimulus.corners_done());
}

}  // namespace

std::uint64_t default_count(isa::Unit unit) {
  switch (unit) {
    case isa::Unit::kInt32:
    case isa::Unit::kFp32:
    case isa::Unit::kSfu: return 4'000'000;
    case isa::Unit::kFp64:
    case isa::Unit::kFp16:
    case isa::Unit::kConvert: return 2'000'000;
    case isa::Unit::kTensor: return 1'000'000;
    case isa::Unit::kNone: break;
  }
  return 0;
}

void run_datapath_bench(const DatapathDut& dut, std::span<const isa::Operation> operations,
                        const Plan& plan, Result& result) {
  result.unit = dut.kind;
  result.seed = plan.seed;
  run_from_one_start(dut, operations, plan, result, result.coverage);

  // An approximate unit's errors are counted over the main run alone.
  const std::uint64_t count = dut.checker.is_approximate(dut.kind) ? 0 : plan.count;
  try_other_starts({plan.seed, count}, dut.has_unknowns, result,
                   [&](const Plan& other, Coverage& coverage) {
                     run_from_one_start(dut, operations, other, result, coverage);
                   });
}

}  // namespace warpglass::benches
