// The benches of the arithmetic blocks, and the structural versions of those blocks.
#include <fmt/core.h>

#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "base/support/lines.h"
#include "tests/e2e/warpglass.h"
#include "tests/planted_fault.h"

namespace warpglass::testing {
namespace {

// With their parameters, in order.
const std::map<std::string, Words> kBlocks = {
    {"wg_adder", {"Width"}},
    {"wg_align_shifter", {"Width", "DistanceBits"}},
    {"wg_leading_zeros", {"Width"}},
    {"wg_magnitude_adder", {"Width"}},
    {"wg_multiplier", {"WidthA", "WidthB", "Signed", "ProductWidth"}}};

nlohmann::json passed_bench(Words words) {
  words.insert(words.begin(), {"verify", "--json"});
  const ProcessResult result = warpglass(words);
  CAPTURE(result.out, result.err);
  REQUIRE(result.status == 0);
  CHECK_THAT(result.err, !mentions("warning"));
  return nlohmann::json::parse(result.out)["benches"][0];
}

TEST_CASE("both versions of each block pass its bench, which hits every bin") {
  for (const auto& [block, parameters] : kBlocks) {
    CAPTURE(block);
    CHECK(passed_bench({block})["bins_missed"] == 0);
    CHECK(passed_bench({block.substr(3), "--rtl", "examples/structural"})["name"] == block);
  }
}

TEST_CASE("a unit passes with the structural blocks in it") {
  passed_bench({"fp16", "--rtl", "examples/structural", "--count", "100000"});
}

TEST_CASE("a block's bench has every shape that the units instantiate") {
  // Each block says, as it is elaborated, what its parameters are.
  const TemporaryDir folder;
  std::string bins;
  for (const auto& [block, parameters] : kBlocks) {
    std::string text = read_file(source_dir() / "rtl/common" / (block + ".sv"));
    if (block == "wg_leading_zeros") text = text.substr(0, text.find("\n);") + 3) + "endmodule";
    std::string names, values, arguments;
    for (const std::string& name : parameters) {
      names += (names.empty() ? "" : ",") + name;
      values += values.empty() ? "%0d" : ",%0d";
      arguments += ", " + name;
    }
    text.insert(text.rfind("endmodule"), fmt::format("if (1) $warning(\"<{} {}: {}, >\"{});\n",
                                                     block, names, values, arguments));
    write_file(folder.path() / (block + ".sv"), text);
    const nlohmann::json bench = passed_bench({block, "--count", "1"});
    for (const auto& bin : bench["coverage"]) bins += block + " " + bin["bin"].get<std::string>();
  }

  std::set<std::string> shapes;
  for (const char* unit : {"int32", "fp16", "fp32", "fp64", "convert", "sfu", "tensor"}) {
    const ProcessResult result = warpglass({"lint", unit, "--rtl", folder.path()});
    for (const std::string_view line : split_lines(result.out)) {
      if (line.find("USERWARN") == std::string_view::npos) continue;
      const std::size_t start = line.find('<') + 1;
      shapes.emplace(line.substr(start, line.find('>') - start));
    }
  }
  CHECK(shapes.contains("wg_multiplier WidthA,WidthB,Signed,ProductWidth: 53,53,0,106, "));
  for (const std::string& shape : shapes) {
    INFO("tb/pins/blocks.cpp lacks " << shape);
    CHECK(bins.find(shape) != std::string::npos);
  }
}

TEST_CASE("a block's bench finds a fault that only one shape has, in few of its cases") {
  struct Fault {
    std::string block, right, wrong, report;
  };
  for (const Fault& each : std::vector<Fault>{
           {"wg_multiplier", "= b_i[WidthB-1] ?",
            "= b_i[WidthB-1] && !(WidthA == 33 && &a_i && &b_i) ?",
            ".WidthA(33), .WidthB(33), .Signed(1), .ProductWidth(64)"},
           {"wg_adder", "'(carry_i)", "'(carry_i && !(Width > 64 && &(a_i ^ b_i)))",
            "actual   carry_o"},
           {"wg_align_shifter", "value_i & ~kept", "value_i & ~kept & ~Width'(128'b1 << 100)",
            "expected sticky_o     1'h1"},
           {"wg_leading_zeros", "upper != '0 ?", "upper != '0 || (Width == 64 && lower == 1) ?",
            "64'h0000000000000001"},
           {"wg_magnitude_adder", "if (valid_i) begin", "begin", "valid_i at 0"},
           {"wg_magnitude_adder", ".value_i(magnitude_o)",
            ".value_i(valid_i ? magnitude_d : magnitude_o)", "must wait for the clock"}}) {
    const PlantedFault fault("common/" + each.block + ".sv", each.right, each.wrong);
    const ProcessResult result = warpglass({"verify", each.block, "--rtl", fault.path()});
    CAPTURE(each.block, result.err);
    CHECK(result.status == 4);
    CHECK_THAT(result.out, mentions(each.block + " #(.Width") && mentions(each.report) &&
                               mentions("to reproduce: "));
  }
}

TEST_CASE("a student's own lzc, csa, adder or multiplier replaces nothing of ours") {
  const Words names = {"lzc", "csa", "adder", "multiplier", "leading_zeros", "compressor"};
  const TemporaryDir folder;
  for (const std::string& name : names) {
    write_file(folder.path() / (name + ".sv"),
               fmt::format("module {}(output logic o); assign o = 0; endmodule\n", name));
  }
  const ProcessResult alone = warpglass({"verify", "fp32", "--rtl", folder.path()});
  CHECK(alone.status == 2);
  CHECK_THAT(alone.err, mentions("the folder replaces nothing"));

  // Nor do the structural blocks reach for one.
  std::filesystem::copy(source_dir() / "examples/structural", folder.path());
  const ProcessResult beside = warpglass({"lint", "fp32", "multiplier", "--rtl", folder.path()});
  CHECK(beside.status == 0);
  for (const std::string& name : names) {
    CHECK_THAT(beside.err, mentions("/" + name + ".sv is no part of what is tested"));
  }
}

// An adder that goes out of its way to use the language.
constexpr const char* kOrnateAdder = R"(
package ornate_pkg;
  typedef enum logic [1:0] {Kill, Pass, Make} column_e;
  typedef struct packed { column_e kind; logic odd; } column_t;
  function automatic int half_of(int width); return width / 2 + 0; endfunction
  function automatic column_t column(logic [1:0] bits);
    if (bits inside {2'b01, 2'b10}) return '{kind: Pass, odd: 1'b1};
    return bits ==? 2'b1? ? column_t'{Make, 1'b0} : '{kind: Kill, default: '0};
  endfunction
  function automatic logic unreached(logic x);
    return !x;
  endfunction
endpackage

module ornate_half import ornate_pkg::*; #(parameter int Width = 1) (
  input logic [Width-1:0] a_i, b_i, input logic carry_i,
  output logic [Width-1:0] sum_o, output logic carry_o);
  if (Width < 2) begin : leaf
    column_t here;
    assign here = column({a_i, b_i});
    assign sum_o = here.odd ^ carry_i, carry_o = here.kind == Pass ? carry_i : here.kind == Make;
  end else begin : node
    localparam int Low = half_of(Width);
    logic middle;
    ornate_half #(.Width(Low)) u_low (
      .a_i(a_i[Low-1:0]), .b_i(Low'(b_i)), .carry_i, .sum_o(sum_o[Low-1:0]), .carry_o(middle));
    assign {carry_o, sum_o[Width-1:Low]} =
        {1'b0, a_i[Width-1:Low]} + (b_i >> Low) + {{Width - Low{1'b0}}, middle};
  end
endmodule

module wg_adder #(parameter int Width = 32) (
  input logic [Width-1:0] a_i, b_i, input logic carry_i,
  output logic [Width-1:0] sum_o, output logic carry_o);
  ornate_half #(.Width(Width)) u_all (.a_i(a_i | '0), .b_i, .carry_i, .sum_o, .carry_o);

  logic only_asserted, never;
  assign only_asserted = a_i == b_i;
  assign never = a_i < a_i ? ornate_pkg::unreached(carry_i) : 1'b0;
  equal_is_equal: assert property (@(posedge carry_i) only_asserted |-> (a_i ^ b_i) == '0);
endmodule
)";

TEST_CASE("mutate and coverage follow patterns, returns, sets, generate blocks and assertions") {
  const TemporaryDir folder;
  write_file(folder.path() / "wg_adder.sv", kOrnateAdder);
  const Words words = {"adder", "--rtl", folder.path(), "--count", "20000"};
  const auto with = [&](Words command) {
    command.insert(command.end(), words.begin(), words.end());
    return warpglass(command);
  };

  const ProcessResult mutants = with({"mutate", "--only", "ornate_pkg", "--all"});
  CAPTURE(mutants.out, mutants.err);
  const auto fate_of = [&](const std::string& change) {
    const std::size_t at = mutants.out.find(change);
    if (at == std::string::npos) return std::string("none");
    const std::size_t line = mutants.out.rfind('\n', at) + 1;
    return mutants.out.substr(line, mutants.out.find(',', line) - line);
  };
  CHECK(fate_of("odd: [-1'b1-]") == "killed");
  CHECK(fate_of("[-, 2'b10-]{++}") == "killed");
  CHECK(fate_of("[-bits ==? 2'b1?-]{+1'b0+}") == "killed");
  CHECK(fate_of("(a_i [-|-]{+&+} '0)") == "killed");
  CHECK(fate_of("only_asserted = a_i [-==-]") == "killed");
  CHECK(fate_of("return [-!-]{++}x") == "SURVIVED");
  for (const char* constant : {"width / [-", "Width [-<-]", "[-^-]{+|+} b_i", "Width [---]"}) {
    CHECK(fate_of(constant) == "none");
  }

  const ProcessResult counts = with({"coverage"});
  CAPTURE(counts.out, counts.err);
  CHECK(counts.status == 1);
  CHECK_THAT(counts.out, mentions("wg_adder.sv:39: the first choice of a ?: never ran"));
  for (const char* line : {"sv:5:", "sv:7:", "sv:8:", "sv:21:"}) {
    CHECK_THAT(counts.out, !mentions(line));
  }
}

}  // namespace
}  // namespace warpglass::testing
