// warpglass synth, on modules small enough to count by hand.
#include "tests/e2e/warpglass.h"

namespace warpglass::testing {
namespace {

ProcessResult synth_delay_line(const std::string& body) {
  const TemporaryDir folder;
  write_file(folder.path() / "delay_line.sv",
             "module delay_line(input logic clk_i, input logic [3:0] a_i, output logic d_o);\n" +
                 body + "\nendmodule\n");
  return warpglass({"synth", "delay_line", "--rtl", folder.path(), "--fpga", "none"});
}

TEST_CASE("synth counts the gates, flip-flops and depth of each stage") {
  const ProcessResult result = synth_delay_line(
      "logic s1_q, s1_other_q;\n"
      "always_ff @(posedge clk_i) {s1_q, s1_other_q, d_o} <= {^a_i, a_i[0], s1_q & s1_other_q};");
  CHECK(result.status == 0);
  CHECK_THAT(result.out, mentions("4 gates, 3 flip-flops") &&
                             mentions("S1                2      2  s1_q") &&
                             mentions("S2                1      1  d_o"));
}

TEST_CASE("synth counts every instance of a design that it maps by module") {
  const TemporaryDir folder;
  write_file(folder.path() / "port_timers.sv",
             "module parity(input logic clk_i, input logic [3:0] a_i, output logic p_q);\n"
             "  always_ff @(posedge clk_i) p_q <= ^a_i;\n"
             "endmodule\n"
             "module port_timers(input logic clk_i, input dispatch_pkg::ports_t a_i,\n"
             "                   output logic [1:0] p_o);\n"
             "  parity u_low(clk_i, a_i[3:0], p_o[0]), u_high(clk_i, a_i[7:4], p_o[1]);\n"
             "endmodule\n");
  const ProcessResult result = warpglass({"synth", "port_timers", "--rtl", folder.path()});
  CHECK(result.status == 0);
  CHECK_THAT(result.out, mentions("area: 6 gates, 2 flip-flops") &&
                             mentions("speed: 6 gates, 2 flip-flops") && mentions("xc7: 2 LUTs"));
}

TEST_CASE("synth names the line of a latch, and of what Yosys cannot read") {
  const ProcessResult latch = synth_delay_line("always @* if (a_i[0]) d_o = a_i[1];");
  CHECK(latch.status == 4);
  CHECK_THAT(latch.err, mentions("/delay_line.sv:2: d_o is a latch"));

  const ProcessResult typo = synth_delay_line("assign d_o = ;");
  CHECK(typo.status == 2);
  CHECK_THAT(typo.err, mentions("/delay_line.sv:2"));
}

}  // namespace
}  // namespace warpglass::testing
