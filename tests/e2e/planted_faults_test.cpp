// Break one gate and the program's answer changes; with checking on, the run stops at once.
#include "tests/e2e/warpglass.h"
#include "tests/planted_fault.h"

namespace warpglass::testing {
namespace {

const std::string kExactFma = "tests/e2e/programs/exact_fma.cu";

void check_wrong_answer_without_checking(const PlantedFault& fault) {
  const RunResult result = run({"--rtl", fault.path(), "--no-check", kExactFma});
  CHECK(result.status == 1);
  CHECK(result.out.ends_with("FAIL\n"));
  CHECK(result.number("/totals/rtl_lane_ops") > 0);
  CHECK(result.number("/totals/checked_lane_ops") == 0);
}

TEST_CASE("a rounding fault in the FMA is caught at its first wrong result") {
  const std::uint64_t all_ops = run_to_pass({kExactFma}).number("/totals/checked_lane_ops");
  const PlantedFault fault("core/fp_fma.sv", "s3_q.guard, s3_q.sticky);", "s3_q.guard, 1'b0);");

  const RunResult result = run({"--rtl", fault.path(), kExactFma});
  CHECK(result.status == 4);
  CHECK(result.out.empty());
  CHECK(result.text("/outcome") == "wrong_rtl");
  CHECK(result.number("/totals/checked_lane_ops") < all_ops);
  for (const char* part : {"fp_fma.sv", "exact_fma.cu:", "cycle ", "SM ", "warp ", "lane ",
                           "instruction F", "expected", "actual"}) {
    CHECK_THAT(result.err, mentions(part));
  }
  check_wrong_answer_without_checking(fault);
}

TEST_CASE("a scoreboard that forgets an operand is caught at its first early issue") {
  const PlantedFault fault("dispatch/dispatch_pkg.sv", " || overlap(sources[2], y)", "");

  const RunResult result = run({"--rtl", fault.path(), kExactFma});
  CHECK(result.status == 4);
  CHECK_THAT(result.err, mentions("cycle ") && mentions("SM ") && mentions("warp ") &&
                             mentions("exact_fma.cu:") && mentions("still being written"));
  check_wrong_answer_without_checking(fault);
}

TEST_CASE("an approximate unit's errors are counted, and those of no other") {
  const PlantedFault fault("core/fp_fma.sv", "s3_q.guard, s3_q.sticky);", "s3_q.guard, 1'b0);");

  const RunResult result = run({"--rtl", fault.path(), "--approximate", "fp32", kExactFma});
  CHECK(result.text("/outcome") == "ok");
  CHECK(result.out.ends_with("FAIL\n"));
  const std::uint64_t wrong = result.number("/counters/approximate.fp32.wrong_lane_ops");
  CHECK(wrong > 0);
  CHECK(wrong < result.number("/counters/approximate.fp32.lane_ops") / 2);
  CHECK(result.number("/counters/approximate.fp32.worst_ulps") == 1);
  CHECK(run({"--rtl", fault.path(), "--approximate", "int32", kExactFma}).status == 4);
}

TEST_CASE("a policy that never picks one warp starves it") {
  const PlantedFault fault("dispatch/warp_policy.sv", "stays ? greedy_q : oldest;",
                           "(stays ? greedy_q : oldest) & ~Slots'(2);");

  const RunResult result = run({"--rtl", fault.path(), kExactFma});
  CHECK(result.status == 4);
  CHECK_THAT(result.err, mentions("is starved") && mentions("exact_fma.cu:"));
}

}  // namespace
}  // namespace warpglass::testing
