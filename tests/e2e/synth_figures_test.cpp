// The figures of `warpglass synth`, and its check of the netlist, on small modules.
#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "tests/e2e/warpglass.h"

namespace warpglass::testing {
namespace {

// It stands in for delay_line. The ports are on line 1.
ProcessResult synth_module(const std::string& ports, const std::string& body, Words options) {
  const TemporaryDir folder;
  write_file(folder.path() / "mine.sv",
             "module delay_line(" + ports + ");\n" + body + "\nendmodule\n");
  if (std::ranges::count(options, "--fpga") == 0) options.insert(options.end(), {"--fpga", "none"});
  options.insert(options.begin(), {"synth", "delay_line", "--rtl", folder.path()});
  return warpglass(options);
}

nlohmann::json figures_of(const std::string& ports, const std::string& body, Words options = {}) {
  options.emplace_back("--json");
  const ProcessResult result = synth_module(ports, body, options);
  CAPTURE(body, result.err);
  REQUIRE(result.status == 0);
  const auto report = nlohmann::json::parse(result.out);
  CHECK(report.at("format") == 1);
  CHECK(report.at("tools").contains("yosys"));
  return report.at("designs").at(0);
}

const std::string kMultiplierPorts =
    "input logic clk_i, valid_i, input logic [7:0] a_i, b_i, c_i, output logic [7:0] d_o";

TEST_CASE("synth shows that a deeper pipeline is faster and larger, and where the time goes") {
  const std::string body =
      "logic [7:0] first_d, first_q;\n"
      "assign first_d = a_i * b_i;\n"
      "always_ff @(posedge clk_i) d_o <= first_q * c_i;\n";
  const nlohmann::json flat = figures_of(kMultiplierPorts, body + "assign first_q = first_d;");
  const nlohmann::json deep = figures_of(
      kMultiplierPorts, body + "always_ff @(posedge clk_i) first_q <= first_d;", {"--no-check"});
  CHECK(deep.at("ns") < flat.at("ns"));
  CHECK(deep.at("depth") < flat.at("depth"));
  CHECK(deep.at("flip_flops") == 16);
  CHECK(flat.at("check").at("compared") == 1);
  CHECK_THAT(flat.at("critical_path").dump(), mentions("mine.sv:3") && mentions("mine.sv:4"));
  CHECK(flat.at("critical_path").back().at("ns") == flat.at("ns"));
  CHECK(flat.at("ours").at("flip_flops") == 36);
}

// A library in which everything can be worked out by hand.
std::string plain_library() {
  const auto table = [](const std::string& name, const std::string& value) {
    return name + "(scalar) { values(\"" + value + "\"); }\n";
  };
  const std::string delays = table("cell_rise", "1") + table("cell_fall", "1") +
                             table("rise_transition", "0") + table("fall_transition", "0");
  const auto cell = [&](const std::string& name, const std::string& area, const Words& inputs,
                        const std::string& function) {
    std::string pins, arcs;
    for (const std::string& pin : inputs) {
      pins += "pin(" + pin + ") { direction : input; capacitance : 1; }\n";
      arcs += "timing() { related_pin : \"" + pin + "\";\n" + delays + "}\n";
    }
    return "cell(" + name + ") { area : " + area + ";\n" + pins +
           "pin(Y) { direction : output; function : \"" + function + "\";\n" + arcs + "}}\n";
  };
  std::string thresholds;
  for (const std::string edge : {"rise", "fall"}) {
    thresholds += "input_threshold_pct_" + edge + " : 50; output_threshold_pct_" + edge +
                  " : 50; slew_lower_threshold_pct_" + edge + " : 20; slew_upper_threshold_pct_" +
                  edge + " : 80;\n";
  }
  return "library(plain) { delay_model : table_lookup; time_unit : \"1ns\"; voltage_unit : "
         "\"1V\";\n"
         "capacitive_load_unit(1, pf); nom_voltage : 2; leakage_power_unit : \"1nW\";\n"
         "operating_conditions(only) { voltage : 2; process : 1; temperature : 25; }\n"
         "default_operating_conditions : only;\n" +
         thresholds + cell("INV", "3", {"A"}, "!A") + cell("BUF", "7", {"A"}, "A") +
         cell("NAND", "5", {"A", "B"}, "!(A&B)") + cell("XOR", "50", {"A", "B"}, "A^B") +
         "cell(DFF) { area : 20; ff(IQ, IQN) { next_state : \"D\"; clocked_on : \"C\"; }\n"
         "pin(C) { direction : input; clock : true; } pin(D) { direction : input; }\n"
         "pin(Q) { direction : output; function : \"IQ\"; }}\n" +
         "}\n";
}

TEST_CASE("synth takes time, area and energy from the user's library and from real activity") {
  const TemporaryDir folder;
  const std::filesystem::path library = folder.path() / "my cells.lib";
  write_file(library, plain_library());
  const std::string ports = "input logic a_i, b_i, output logic d_o";
  const std::string body = "assign d_o = a_i & b_i;";
  const ProcessResult result =
      synth_module(ports, body, {"--no-check", "--liberty", library, "--json"});
  CAPTURE(result.err);
  REQUIRE(result.status == 0);
  const nlohmann::json figures = nlohmann::json::parse(result.out).at("designs").at(0);
  CHECK(figures.at("ns") == 2);
  CHECK(figures.at("area_um2") == 8);
  // The NAND toggles in 3 clocks of 8, and each toggle is half of 1 pF at 2 V.
  CHECK(std::abs(figures.at("energy_pj").get<double>() - 0.75) < 0.05);

  write_file(library, "no library");
  const ProcessResult wrong = synth_module(ports, body, {"--no-check", "--liberty", library});
  CHECK(wrong.status == 2);
  CHECK_THAT(wrong.err, mentions("my cells.lib"));
}

const std::string kMemoryPorts =
    "input logic clk, rst_n, we, input logic [3:0] wa, ra[3], input logic [7:0] wd, "
    "output logic [7:0] rd[2:0]";

TEST_CASE("synth leaves as RAM just the arrays that a RAM could be") {
  const std::string write = "logic [7:0] m[16]; always_ff @(posedge clk) if (we) m[wa] <= wd;\n";
  const std::string reads =
      "always_ff @(posedge clk) begin rd[0] <= m[ra[0]]; rd[1] <= m[ra[1]]; end\n";
  const std::string no_third = "assign rd[2] = 0;";
  const Words quick = {"--no-check", "--liberty", "none"};
  for (const std::string& body : {
           write + reads + "always_ff @(posedge clk) rd[2] <= m[ra[2]];",
           write + "assign rd = '{m[ra[0]], 0, 0};",
           "logic [7:0] m[16]; always_ff @(posedge clk) begin if (we) m[wa] <= wd;\n"
           "m[ra[2]] <= ~wd; end\n" +
               reads + no_third,
           "logic [7:0] m[16]; always_ff @(posedge clk) if (!rst_n) m <= '{default: 0};\n"
           "else if (we) m[wa] <= wd;\n" +
               reads + no_third,
       }) {
    CAPTURE(body);
    const nlohmann::json figures = figures_of(kMemoryPorts, body, quick);
    CHECK(figures.at("memory_bits") == 0);
    CHECK(figures.at("flip_flops") >= 128);
  }

  // One port reads the old word and one the new, and the check follows both.
  const nlohmann::json ram = figures_of(
      kMemoryPorts, write + no_third +
                        "logic [3:0] ra_q; assign rd[1] = m[ra_q];\n"
                        "always_ff @(posedge clk) begin rd[0] <= m[ra[0]]; ra_q <= ra[1]; end");
  CHECK(ram.at("memory_bits") == 128);
  CHECK(ram.at("flip_flops") == 0);
  CHECK(ram.at("check").at("compared") > 0.7);
}

TEST_CASE("synth fails when the netlist differs from its source") {
  const std::string ports =
      "input logic clock, reset, input logic [7:0] a_i, output logic [7:0] d_o";
  const std::string differs = "`ifdef SYNTHESIS ^ 8'(a_i == 8'h80) `endif";
  for (const std::string& body : {
           "logic [7:0] m[4]; always_ff @(posedge clock) begin m[a_i[1:0]] <= a_i " + differs +
               "; d_o <= m[a_i[3:2]]; end",
           "always_ff @(negedge clock) d_o <= d_o + a_i " + differs + ";",
       }) {
    CAPTURE(body);
    const ProcessResult result = synth_module(ports, body, {"--liberty", "none"});
    CHECK(result.status == 4);
    CHECK_THAT(result.err, mentions("mine.sv:1: the netlist differs") && mentions("of d_o"));
    CHECK_THAT(result.out, !mentions("gates"));
  }
}

TEST_CASE("synth does not take what the source leaves open for a difference") {
  const nlohmann::json figures = figures_of(
      "input logic clk, arst_n, input logic [7:0] a_i, b_i, output logic [7:0] case_o, x_o, div_o, "
      "output logic bit_o, seen_o, output logic [1:0] state_o",
      R"(always_comb unique case (a_i[1:0]) 0: case_o = 1; 1: case_o = b_i; 2: case_o = 7; endcase
      assign x_o = a_i[2] ? b_i : 'x, div_o = a_i / b_i[1:0], bit_o = b_i[a_i[3:0]];
      always_ff @(posedge clk) if (a_i[0]) seen_o <= 1;
      always_ff @(posedge clk or negedge arst_n) if (!arst_n) state_o <= 2; else state_o <= state_o + 1;
      always @(posedge clk) if (a_i == 0) $fatal(1, "zero"); else assert (b_i != 0);)");
  CHECK(figures.at("check").at("compared") > 0.5);
  CHECK(figures.at("check").at("compared") < 1);
}

TEST_CASE("synth routes a module that has more ports than the package has pins") {
  const std::string ports = "input logic clk_i, input logic [99:0] a_i, output logic [49:0] d_o";
  const std::string body = "always_ff @(posedge clk_i) d_o <= a_i[99:50] + a_i[49:0];";
  for (const char* const family : {"ecp5", "ice40"}) {
    const nlohmann::json figures =
        figures_of(ports, body, {"--no-check", "--liberty", "none", "--fpga", family, "--route"});
    CHECK(figures.at("fpga").at("luts") >= 50);
    CHECK(figures.at("fpga").at("mhz") > 10);
    CHECK(figures.at("fpga").at("mhz") < figures.at("ours").at("fpga").at("mhz"));
  }
  const ProcessResult result = synth_module(ports, body, {"--fpga", "xc7", "--route"});
  CHECK(result.status == 2);
  CHECK_THAT(result.err, mentions("ecp5 or ice40"));
}

}  // namespace
}  // namespace warpglass::testing
