// warpglass prove, mutate and coverage. Each must be able to fail, too.
#include "tests/e2e/warpglass.h"
#include "tests/planted_fault.h"

namespace warpglass::testing {
namespace {

void check_proof(const std::string& name) {
  const ProcessResult result = warpglass({"prove", name});
  CAPTURE(result.err);
  CHECK(result.status == 0);
  CHECK_THAT(result.out, mentions("assertions proved"));
}

TEST_CASE("the FMA is proved at a small format") { check_proof("fma"); }
TEST_CASE("shifts and bit operations are proved") { check_proof("bits"); }
TEST_CASE("the dispatch unit is proved to respect hazards and ports") { check_proof("dispatch"); }

TEST_CASE("a dispatch unit that lets a write overtake a read is not proved") {
  const PlantedFault fault("dispatch/hazard_check.sv",
                           "overlap_any(reads_i[e], result_i.registers)", "1'b0");
  const ProcessResult result = warpglass({"prove", "dispatch", "--rtl", fault.path()});
  CHECK(result.status == 4);
  CHECK_THAT(result.out, mentions("FAILED: "));
}

TEST_CASE("a proof names the assertion that wrong RTL breaks") {
  const PlantedFault fault("common/round_pkg.sv", "guard & (sticky | last)", "guard & sticky");
  const ProcessResult result = warpglass({"prove", "fma", "--rtl", fault.path()});
  CHECK(result.status == 4);
  CHECK_THAT(result.out, mentions("FAILED: not_too_small can be false in clock 5"));
}

TEST_CASE("RTL that fails too often for the step of an induction to apply is not proved") {
  const PlantedFault fault("core/fp_fma.sv", "assign valid_o = valid_q[Stages];",
                           "logic odd_q; always_ff @(posedge clk_i) odd_q <= rst_ni && !odd_q;\n"
                           "assign valid_o = valid_q[Stages] ^ odd_q;");
  const ProcessResult result = warpglass({"prove", "fma", "--rtl", fault.path()});
  CHECK(result.status == 4);
  CHECK_THAT(result.out, mentions("FAILED: "));
}

TEST_CASE("a weak bench lets mutants live, and a strong one does not") {
  const ProcessResult weak = warpglass({"mutate", "convert", "--mutants", "40", "--count", "4"});
  CHECK(weak.status == 1);
  CHECK_THAT(weak.out, mentions("SURVIVED, line ") && mentions("-]{+"));

  // This unit cannot show every mistake in the packages that it shares.
  const ProcessResult strong =
      warpglass({"mutate", "convert", "--mutants", "40", "--count", "100000"});
  CHECK_THAT(weak.out, mentions(" of convert_"));
  CHECK_THAT(strong.out, !mentions(" of convert_") && mentions("100.0%"));
}

TEST_CASE("coverage names the lines that never ran") {
  const ProcessResult few = warpglass({"coverage", "convert", "--count", "1"});
  CHECK(few.status == 1);
  CHECK_THAT(few.out, mentions("convert_pack.sv:") && mentions("never ran"));

  const ProcessResult many = warpglass({"coverage", "convert"});
  CAPTURE(many.out, many.err);
  CHECK(many.status == 0);
  CHECK_THAT(many.out, mentions("convert_pkg.sv"));
}

}  // namespace
}  // namespace warpglass::testing
