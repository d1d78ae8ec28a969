// What `warpglass synth` reads and refuses, on modules small enough to count by hand.
#include "tests/e2e/warpglass.h"

namespace warpglass::testing {
namespace {

// The body is on line 2.
ProcessResult synth_body(const std::string& body, const std::string& others = "") {
  const TemporaryDir folder;
  write_file(folder.path() / "rom.hex", "3 2\r\n1 0\r\n");
  write_file(folder.path() / "ones.svh", "`define ONES '1\n");
  write_file(folder.path() / "mine.sv",
             "module delay_line(input logic clk_i, rst_ni, input logic [3:0] a_i, output logic "
             "[3:0] d_o);\n" +
                 body + "\nendmodule\n" + others);
  return warpglass({"synth", "delay_line", "--rtl", folder.path(), "--fpga", "none", "--liberty",
                    "none", "--no-check"});
}

TEST_CASE("synth counts the gates, flip-flops and depth of each stage") {
  const ProcessResult result = synth_body(
      "logic s1_q, s1_other_q, s2_q; assign d_o = 4'(s2_q);\n"
      "always_ff @(posedge clk_i) {s1_q, s1_other_q, s2_q} <= {^a_i, a_i[0], s1_q & s1_other_q};");
  CHECK(result.status == 0);
  CHECK_THAT(result.out, mentions("4 gates, 3 flip-flops") &&
                             mentions("S1                2      2  s1_q") &&
                             mentions("S2                1      1  s2_q"));
}

TEST_CASE("synth reads ordinary SystemVerilog, and ignores what only simulates") {
  const ProcessResult result = synth_body(
      R"(`include "ones.svh"
      typedef enum logic [1:0] {Low, High = `ONES} level_e;
      typedef struct packed { level_e level; logic [1:0] rest; } pair_t;
      function automatic logic [3:0] toggled(logic [3:0] value, logic [3:0] mask);
        for (int i = 0; i < 5000; i++) mask = ~mask;
        return value ^ mask;
      endfunction
      pair_t pairs[2];
      always_comb pairs = '{'{level: High, rest: '0}, toggled(later, '1)};
      logic [3:0] later, any;
      assign any = 'x;
      assign later = rst_ni ? a_i : any;
      always_ff @(posedge clk_i or negedge rst_ni) begin
        if (!rst_ni) d_o[2:0] <= '0;
        else d_o[2:0] <= #1 pairs[1][2:0];
        if (!rst_ni) d_o[3] <= 0;
        else d_o[3] <= pairs[1][3];
        if ($time > 5 && !$isunknown(a_i)) begin
          $display("%t %m", $time);
          if (a_i == 2) $fatal(1, "two"); else $finish;
        end
        not_three: assert (a_i != 3) else begin $error("three"); end
      end
      always_comb case (a_i) 0: assert (rst_ni); 1: $stop; default: $write("x"); endcase
      follows: assert property (@(posedge clk_i) disable iff (!rst_ni) a_i[0] |=> $past(a_i[1]));
      cover property (@(posedge clk_i) $onehot0(a_i));
      string note;
      always_comb note = $sformatf("%s", pairs[0].level.name());
      final $display("done");
      // synthesis translate_off
      real seen;
      always @(posedge clk_i) seen <= seen + 0.5;
      // synthesis translate_on
      other u_other(.clk_i(clk_i),);)",
      "`timescale 1ns/1ps\nmodule other(input clk_i); endmodule\n");
  CAPTURE(result.err);
  CHECK(result.status == 0);
  CHECK_THAT(result.out, mentions("area: 4 gates, 4 flip-flops"));
}

TEST_CASE("synth reads a table from the user's folder, and from nowhere else") {
  const std::string rom =
      "localparam string File = \"rom.hex\"; logic [3:0] rom[4]; assign d_o = rom[a_i[1:0]]; ";
  CHECK_THAT(synth_body(rom + "initial $readmemh(File, rom);").out, mentions("area: 2 gates"));
  const TemporaryDir other;
  write_file(other.path() / "rom.hex", "3 2 1 0\n");
  for (const std::string& name : {'"' + (other.path() / "rom.hex").string() + '"',
                                  "{\"" + other.path().string() + "/\", File}"}) {
    const ProcessResult result = synth_body(rom + "initial $readmemh(" + name + ", rom);");
    CHECK(result.status == 2);
    CHECK_THAT(result.err, mentions("mine.sv:2"));
  }
}

TEST_CASE("synth names the line of what is no synchronous circuit") {
  struct Flaw {
    std::string body, cause;
    int status;
  };
  for (const auto& [body, cause, status] : std::vector<Flaw>{
           {"always @* if (a_i[0]) d_o = a_i;", "d_o is a latch", 4},
           {"always_comb if (a_i[0]) d_o = ~a_i;", "d_o is a latch", 4},
           {"assign d_o = a_i ^ {d_o[2:0], d_o[3]};", "d_o is in a combinational loop", 4},
           {"logic [3:0] part; assign part[2:0] = 1; assign d_o = a_i ^ part;",
            "part is used but has no driver", 2},
           {"wire [3:0] unset; assign d_o = a_i ^ unset;", "unset is used but has no driver", 2},
           {"always @(posedge clk_i) d_o <= a_i; always @(negedge clk_i) d_o <= ~a_i;",
            "d_o has more than one driver", 2},
           {"assign d_o = a_i & typo;", "typo", 2},
           {"assign d_o = ;", "expected expression", 2},
           {"`ifdef YOSYS initial $writememh(\"x\", a_i); `endif", "not allowed", 2}}) {
    CAPTURE(body);
    const ProcessResult result = synth_body(body);
    CHECK(result.status == status);
    CHECK_THAT(result.err, mentions("/mine.sv:2") && mentions(cause));
    CHECK_THAT(result.out, !mentions("gates"));
  }
}

TEST_CASE("synth and prove name the script that installs what they lack") {
  const TemporaryDir data;
  const std::filesystem::path old_yosys = data.path() / "warpglass/tools/bin/yosys";
  std::filesystem::create_directories(old_yosys.parent_path());
  write_file(old_yosys, "#!/bin/sh\necho 'ERROR: No such command: read_slang' >&2; exit 1\n");
  permissions(old_yosys, std::filesystem::perms::owner_all);
  for (const auto& [command, name] : {std::pair("synth", "delay_line"), {"prove", "fma"}}) {
    const ProcessResult result = run_process({{install_dir() / "bin/warpglass", command, name},
                                              {"XDG_DATA_HOME=" + data.path().string()}});
    CHECK(result.status == 2);
    CHECK_THAT(result.err, mentions("scripts/install-tools.sh"));
  }
}

}  // namespace
}  // namespace warpglass::testing
