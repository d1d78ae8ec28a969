#include "tb/benches/dispatch_coverage.h"
#include "tests/testing.h"

namespace warpglass::testing {
namespace {

TEST_CASE("Coverage follows what issued, whatever the golden scheduler would have chosen") {
  isa::DispatchShape actual{2, 8, 16, 3, 0b100, 2, 0b001, 6}, assumed = actual;
  actual.policy = isa::IssuePolicy::kRoundRobin;
  assumed.policy = isa::IssuePolicy::kGreedyThenOldest;
  golden::Scheduler unit(actual);
  benches::DispatchStimulus stimulus(actual, 1);
  benches::Coverage knowing, unknowing;
  benches::DispatchCoverage of_actual(actual, "", knowing), of_assumed(assumed, "", unknowing);
  for (unsigned clock = 0; clock < 5000; ++clock) {
    benches::DispatchInputs inputs = stimulus.next();
    inputs.apply_to(unit);
    const auto issues = unit.clock(inputs.stalled_ports);
    of_actual.sample(inputs, issues);
    of_assumed.sample(inputs, issues);
    stimulus.observe(inputs, issues);
  }
  CHECK(knowing.missed_bins().size() < knowing.bin_count() / 2);
  CHECK(unknowing.table() == knowing.table());
}

}  // namespace
}  // namespace warpglass::testing
