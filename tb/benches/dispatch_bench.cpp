// DispatchStimulus ──► unit under test ──► lockstep::IssueChecker ──► DispatchCoverage
//        ▲                                          │
//        └───────────────── what issued ────────────┘
//
// The checker is the bench's scoreboard. It comes with the unit, and is the one that guards a run.
#include "tb/benches/dispatch_bench.h"

#include "base/support/errors.h"
#include "sc_models/units/rtl_dispatch.h"
#include "tb/benches/dispatch_coverage.h"
#include "tb/benches/dispatch_stimulus.h"
#include "tb/benches/other_starts.h"

namespace warpglass::benches {
namespace {

class DispatchDriver {
 public:
  DispatchDriver(units::Library& library, const isa::DispatchShape& shape, const std::string& name,
                 std::uint64_t seed, Coverage& coverage)
      : name_(name),
        unit_(library.make_dispatch(shape, name)),
        stimulus_(shape, seed),
        coverage_(shape, name + ' ', coverage) {}

  // Returns how many instructions issued.
  std::size_t clock() try {
    const DispatchInputs inputs = stimulus_.next();
    inputs.apply_to(*unit_);
    const auto issues = unit_->clock(inputs.stalled_ports);
    coverage_.sample(inputs, issues);
    stimulus_.observe(issues);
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

isa::DispatchShape with_policy(isa::DispatchShape shape, isa::IssuePolicy policy) {
  shape.policy = policy;
  return shape;
}

void run_both_policies(units::Library& library, const isa::DispatchShape& shape, const Plan& plan,
                       Result& result, Coverage& coverage) {
  Random seeds(plan.seed);
  DispatchDriver greedy(library, with_policy(shape, isa::IssuePolicy::kGreedyThenOldest), "greedy",
                        seeds.next(), coverage);
  DispatchDriver round_robin(library, with_policy(shape, isa::IssuePolicy::kRoundRobin),
                             "round_robin", seeds.next(), coverage);
  while (result.cases < plan.count) {
    if (library.waves() != nullptr) library.waves()->set_cycle(result.cycles);
    result.cases += greedy.clock();
    result.cases += round_robin.clock();
    result.count_clock();
  }
}

// An arbiter's first turn shows only if the very first clock has a contest, and then only for some
// of the states in which a register without a reset can start.
void try_first_contests(units::Library& library, const isa::DispatchShape& shape, const Plan& plan,
                        Result& result) {
  constexpr unsigned kStarts = 16;
  const auto last_port = static_cast<std::uint8_t>(1U << (shape.ports - 1));
  for (unsigned start = 0; start < kStarts; ++start, ++result.cycles) {
    if (library.waves() != nullptr) library.waves()->set_cycle(result.cycles);
    library.set_random_state(plan.seed + start);
    const auto unit = library.make_dispatch(shape, fmt::format("start{}", start));
    const isa::Offer offer = {.ports = last_port, .exclusive = start % 2 != 0};
    for (unsigned warp = 0; warp < shape.schedulers; ++warp) unit->offer(warp, {&offer, 1}, true);
    unit->clock(0);
  }
}

}  // namespace

void run_dispatch_bench(units::Library& library, const isa::DispatchShape& shape, const Plan& plan,
                        Result& result) {
  for (const auto policy : {isa::IssuePolicy::kGreedyThenOldest, isa::IssuePolicy::kRoundRobin}) {
    prepare(library, units::dispatch_design(with_policy(shape, policy)), result);
  }
  run_both_policies(library, shape, plan, result, result.coverage);
  try_first_contests(library, shape, plan, result);
  try_other_starts(library, units::dispatch_design(shape), plan, result,
                   [&](const Plan& other, Coverage& coverage) {
                     run_both_policies(library, shape, other, result, coverage);
                   });
}

}  // namespace warpglass::benches
