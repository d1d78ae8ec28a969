#include "tb/benches/datapath_bench.h"

#include <array>
#include <bit>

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
    default: return tensor_bench(coverage);
  }
}

void run_from_one_start(units::Library& library, std::span<const isa::Operation> operations,
                        unsigned lanes, const Plan& plan, Result& result, Coverage& coverage) {
  const isa::Unit unit = isa::info(operations.front().opcode).unit();
  const std::unique_ptr<UnitBench> bench = bench_of(unit, coverage);
  Driver driver(library, unit, lanes, result, [&](const units::Job& job) {
    check_result(library, job);
    bench->sample(job);
    result.cases += std::popcount(job.active);
  });

  const unsigned depth = driver.unit().depth();
  TrafficCoverage traffic(coverage, operations, depth);
  // A job is one beat, except that a tensor core works on the whole warp.
  Stimulus stimulus(*bench, operations, unit == isa::Unit::kTensor ? isa::kWarpSize : lanes, plan);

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
  constexpr std::array<std::uint64_t, isa::kUnitNames.size()> kCounts = {
      4'000'000, 4'000'000, 2'000'000, 2'000'000, 2'000'000, 4'000'000, 1'000'000};
  return kCounts[isa::mode(unit)];
}

void run_datapath_bench(units::Library& library, std::span<const isa::Operation> operations,
                        unsigned lanes, const Plan& plan, Result& result) {
  const isa::Unit unit = isa::info(operations.front().opcode).unit();
  result.seed = plan.seed;
  library.set_random_state(plan.seed);
  run_from_one_start(library, operations, lanes, plan, result, result.coverage);

  // An approximate unit's errors are counted over the main run alone.
  const bool is_approximate = (library.options().approximate_units >> isa::mode(unit) & 1) != 0;
  try_other_starts(library, units::unit_design(unit, lanes),
                   {plan.seed, is_approximate ? 0 : plan.count}, result,
                   [&](const Plan& other, Coverage& coverage) {
                     run_from_one_start(library, operations, lanes, other, result, coverage);
                   });
}

}  // namespace warpglass::benches
