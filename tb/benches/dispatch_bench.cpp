// DispatchStimulus ──► unit under test ──► lockstep::IssueChecker ──► DispatchCoverage
//        ▲                                          │
//        └───────────────── what issued ────────────┘
//
// The checker is the bench's scoreboard. It comes with the unit, and is the one that guards a run.
#include "tb/benches/dispatch_bench.h"

#include <memory>
#include <string>
#include <utility>

#include "base/support/errors.h"
#include "tb/benches/dispatch_coverage.h"
#include "tb/benches/dispatch_stimulus.h"
#include "tb/benches/other_starts.h"

namespace warpglass::benches {
namespace {

class DispatchDriver {
 public:
  DispatchDriver(std::unique_ptr<units::DispatchUnit> unit, const isa::DispatchShape& shape,
                 const std::string& name, std::uint64_t seed, Coverage& coverage)
      : name_(name),
        unit_(std::move(unit)),
        stimulus_(shape, seed),
        coverage_(shape, name + ' ', coverage) {
    unit_->check_waits();
  }

  // Returns how many instructions issued.
  std::size_t clock() try {
    DispatchInputs inputs = stimulus_.next();
    inputs.apply_to(*unit_);
    const auto issues = unit_->clock(inputs.stalled_ports);
    coverage_.sample(inputs, issues);
    stimulus_.observe(inputs, issues);
    return issues.size();
  } catch (const RtlError& error) {
    throw RtlError("{}: {}", name_, error.what());
  }

 private:
  std::string name_;
  std::unique_ptr<units::DispatchUnit> unit_;
  DispatchStimulus stimulus_;
  DispatchCoverage coverage_;
};

void run_both_policies(const DispatchDut& dut, const Plan& plan, Result& result,
                       Coverage& coverage) {
  Random seeds(plan.seed);
  const auto driver_of = [&](isa::IssuePolicy policy, const std::string& name) {
    isa::DispatchShape shape = dut.shape;
    shape.policy = policy;
    return DispatchDriver(dut.power_up(plan.seed, policy, name), shape, name, seeds.next(),
                          coverage);
  };
  DispatchDriver greedy = driver_of(isa::IssuePolicy::kGreedyThenOldest, "greedy");
  DispatchDriver round_robin = driver_of(isa::IssuePolicy::kRoundRobin, "round_robin");
  while (result.cases < plan.count) {
    if (dut.waves != nullptr) dut.waves->set_cycle(result.cycles);
    result.cases += greedy.clock();
    result.cases += round_robin.clock();
    result.count_clock();
  }
}

// An arbiter's first turn shows only if the very first issue has a contest, and then only for some
// of the states in which a register without a reset can start.
void try_first_contests(const DispatchDut& dut, const Plan& plan, Result& result) {
  constexpr unsigned kStarts = 16;
  const isa::DispatchShape& shape = dut.shape;
  const auto last_port = static_cast<std::uint8_t>(1U << (shape.ports - 1));
  for (unsigned start = 0; start < kStarts; ++start, ++result.cycles) {
    if (dut.waves != nullptr) dut.waves->set_cycle(result.cycles);
    const auto unit = dut.power_up(plan.seed + start, shape.policy, fmt::format("start{}", start));
    isa::Predecoded first = {.ports = last_port};
    if (start % 2 != 0 && shape.exclusive_port != 0) {
      first = {.ports = static_cast<std::uint8_t>(shape.exclusive_port), .exclusive = true};
    }
    unit->check_waits();
    for (unsigned warp = 0; warp < shape.schedulers; ++warp) {
      unit->decode(warp, {&first, 1}, true);
      if (start % 4 == 1) first.exclusive = false;
    }
    unit->clock(0);
    unit->clock(0);
  }
}

}  // namespace

void run_dispatch_bench(const DispatchDut& dut, const Plan& plan, Result& result) {
  run_both_policies(dut, plan, result, result.coverage);
  try_first_contests(dut, plan, result);
  try_other_starts(plan, dut.has_unknowns, result, [&](const Plan& other, Coverage& coverage) {
    run_both_policies(dut, other, result, coverage);
  });
}

}  // namespace warpglass::benches
