// The SM's branch unit and barrier unit: their benches and the proofs pass, and each can fail.
#include <string>

#include "tests/e2e/warpglass.h"
#include "tests/planted_fault.h"

namespace warpglass::testing {
namespace {

TEST_CASE("the stack, the barriers and the handshakes are proved") {
  const std::string name = GENERATE("stack", "barrier", "handshakes");
  const ProcessResult result = warpglass({"prove", name});
  CAPTURE(name, result.out, result.err);
  CHECK(result.status == 0);
  CHECK_THAT(result.out, mentions("assertions proved"));
}

void check_control_fault(const std::string& command, const std::string& name,
                         const PlantedFault& fault, const std::string& message) {
  const ProcessResult result = warpglass({command, name, "--rtl", fault.path()});
  CHECK(result.status == 4);
  CHECK_THAT(result.out + result.err, mentions(message));
}

TEST_CASE("a stack that defers the lanes that jump is not proved") {
  check_control_fault("prove", "stack",
                      {"sm/control/simt_stack.sv", "lanes: others,", "lanes: command_i.lanes,"},
                      "FAILED: no_live_lane_is_lost");
}

TEST_CASE("a barrier that does not wait for warps to start is not proved") {
  check_control_fault("prove", "barrier",
                      {"sm/control/barrier_table.sv", "all_started_q[block_i] && ", ""},
                      "FAILED: resumes_only_when_it_may_go_on");
}

TEST_CASE("a queue that overwrites and an arbiter that starves are not proved") {
  check_control_fault("prove", "handshakes",
                      {"common/wg_fifo.sv", "if (push) entries", "if (in_valid_i) entries"},
                      "keeps_the_order");
  check_control_fault("prove", "handshakes", {"common/wg_arbiter.sv", " & ~in_ready_o;", ";"},
                      "waits_one_round_at_most");
}

TEST_CASE("the branch unit's bench locates a scope that a pop does not restore") {
  check_control_fault(
      "verify", "branch_unit",
      {"sm/control/simt_stack.sv", "pop ? top_token.below : state.scope", "state.scope"},
      "and the golden model has");
}

TEST_CASE("the barrier unit's bench locates a warp that is counted twice") {
  check_control_fault("verify", "barrier_unit",
                      {"sm/control/barrier_table.sv", "entry.arrived[warp_i] ? entry.count : ", ""},
                      "its barrier is not complete");
}

}  // namespace
}  // namespace warpglass::testing
