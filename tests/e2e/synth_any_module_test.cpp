// `warpglass synth` on modules that replace nothing of ours, and what it and `prove` must not pass.
#include <nlohmann/json.hpp>

#include "tests/e2e/warpglass.h"

namespace warpglass::testing {
namespace {

// The inputs are clk, a and b, and those of `more`.
ProcessResult synth_new(const std::string& more, const std::string& body, Words options) {
  const TemporaryDir folder;
  write_file(folder.path() / "m.sv", "module m(input logic clk, " + more +
                                         "input logic [7:0] a, b, output logic [7:0] d, e);\n" +
                                         body + "\nendmodule\n");
  options.insert(options.begin(), {"synth", "m", "--rtl", folder.path()});
  return warpglass(options);
}

nlohmann::json new_figures(const std::string& more, const std::string& body) {
  const ProcessResult result = synth_new(more, body, {"--fpga", "none", "--no-check", "--json"});
  CAPTURE(body, result.err);
  REQUIRE(result.status == 0);
  return nlohmann::json::parse(result.out).at("designs").at(0);
}

// With a shell script in the place of one tool, which is installed or else on the path.
ProcessResult with_tool(const std::string& tool, const std::string& script, Words arguments) {
  const TemporaryDir data;
  const std::filesystem::path bin = data.path() / "warpglass/tools/bin";
  create_directories(bin);
  write_file(bin / tool, "#!/bin/sh\n" + script + '\n');
  permissions(bin / tool, std::filesystem::perms::owner_all);
  arguments.insert(
      arguments.begin(),
      {"/bin/sh", "-c",
       R"(PATH=${XDG_DATA_HOME:-$HOME/.local/share}/warpglass/tools/bin:$PATH XDG_DATA_HOME=$0 exec "$@")",
       data.path(), install_dir() / "bin/warpglass"});
  return run_process({arguments});
}

TEST_CASE("synth charges for logic that mixes an input with its own past") {
  const std::string rest = "; d <= (a ^ p) * (a ^ p) * (a ^ p); end assign e = 0;";
  const std::string start = "logic [7:0] p; always_ff @(posedge clk) begin p <= ";
  const nlohmann::json own = new_figures("", start + "a" + rest);
  const double other = new_figures("", start + "b" + rest).at("energy_pj");
  CHECK(own.at("energy_pj") > 0.9 * other);
  CHECK_FALSE(own.contains("ours"));
}

TEST_CASE("synth finds a reset's level, and the stages behind a reset and a stall") {
  const nlohmann::json figures =
      new_figures("rstb, stall, preset_i, ",
                  "logic [7:0] p, q; always_ff @(posedge clk) if (!rstb) {p, q, d} <= 0;\n"
                  "else if (!stall) begin p <= preset_i ? a : b; q <= p * p * p; d <= q + 3; end "
                  "assign e = 0;");
  CHECK(figures.at("resets").dump() == R"({"rstb":"low"})");
  CHECK(figures.at("pipeline_stages") == 3);
  CHECK(figures.at("critical_path").front().at("net") == "p");
}

TEST_CASE("synth ignores named properties, and loops of assertions") {
  const nlohmann::json figures = new_figures("rst_n, ", R"(assign e = a;
      default clocking tick @(posedge clk); endclocking
      default disable iff (!rst_n);
      property follows; @(posedge clk) a[0] |-> a[1]; endproperty : follows
      assert property (follows);
      always_ff @(posedge clk or negedge rst_n) begin
        if (!rst_n) d <= 0; else d <= a;
        for (int i = 0; i < 4; i++) assert (a != i);
      end)");
  CHECK(figures.at("flip_flops") == 8);
}

TEST_CASE("synth does not call an output equal that it never compared") {
  const Words options = {"--fpga", "none"};
  const ProcessResult open = synth_new("", "assign d = 'x, e = a;", options);
  CHECK(open.status == 0);
  CHECK_THAT(open.out, mentions("NOT CHECKED: d") && mentions("no timed path"));
  const ProcessResult hidden =
      synth_new("", "assign d = `ifdef SYNTHESIS 'x `else a + 1 `endif, e = a;", options);
  CHECK(hidden.status == 4);
  CHECK_THAT(hidden.err, mentions("m.sv:1") && mentions("d is always unknown"));
}

TEST_CASE("synth takes a block's short name, and gives no figure that OpenSTA did not") {
  const Words command = {"synth", "leading_zeros", "--fpga", "none", "--no-check"};
  const ProcessResult result = with_tool("sta", "echo period 1", command);
  CHECK(result.status == 2);
  CHECK_THAT(result.err, mentions("wg_leading_zeros") && mentions("OpenSTA gave no energy"));
}

TEST_CASE("synth keeps the figures of a design that it cannot route") {
  const ProcessResult result = with_tool(
      "nextpnr-ice40", "echo ERROR: full >&2; exit 1",
      {"synth", "delay_line", "--fpga", "ice40", "--route", "--liberty", "none", "--no-check"});
  CHECK(result.status == 2);
  CHECK_THAT(result.out, mentions("gates") && mentions("NOT ROUTED"));
  CHECK_THAT(result.err, mentions("ERROR: full"));
}

TEST_CASE("prove does not blame the RTL for a failure of ABC") {
  const ProcessResult result = with_tool("yosys-abc", "echo '** cmd error'", {"prove", "fma"});
  CHECK(result.status == 2);
  CHECK_THAT(result.err, mentions("ABC failed"));
}

TEST_CASE("prove lets no RTL assume its own mistake away") {
  const TemporaryDir folder;
  write_file(folder.path() / "wg_leading_zeros.sv", R"(
      module wg_leading_zeros #(parameter int Width = 32, localparam int Bits = $clog2(Width + 1))
          (input logic [Width-1:0] value_i, output logic [Bits-1:0] count_o);
        always_comb begin
          count_o = Bits'(Width);
          for (int i = 0; i < Width; i++) if (value_i[i]) count_o = Bits'(Width - 1 - i);
          if (value_i == Width'(77)) count_o = 0;
        end
        always_comb assume (value_i != Width'(77));
      endmodule)");
  const ProcessResult result = warpglass({"prove", "bits", "--rtl", folder.path()});
  CAPTURE(result.err);
  CHECK(result.status == 4);
  CHECK_THAT(result.out, mentions("FAILED: "));
}

}  // namespace
}  // namespace warpglass::testing
