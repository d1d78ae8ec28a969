// Which stage a signal is shown in, for RTL in several styles.
#include "tb/waves/outline.h"

#include <random>

#include "tests/testing.h"

namespace warpglass::units {
namespace {

constexpr std::string_view kOutlined = R"(// A pipeline.
//   S1 double: what the first stage does,
//              in two lines
//   S2 halve:  and the second
package p;
  typedef enum logic [3:0] {Idle, Busy = 4'hA, Done} state_e;
  typedef enum {Far = 2 * 3, Near} computed_e;
  typedef state_e again_e;
endpackage

module helper (input logic a_i, output logic b_o);
  logic inner;
endmodule

module wg_block (input logic a_i);
  logic row;
endmodule

module lane import p::*; (input logic clk_i, s1_valid_i, input state_e state_i);
  logic [1:0] valid_q;
  logic       declared_early;

  // ---- S1: double ----
  typedef struct packed {
    logic [7:0] sum;  // twice the operand
    again_e     state;
    p::computed_e distance;
  } s1_t;

  s1_t  s1_d, s1_q;
  logic late, early, handed_on, unused_carry;

  assign early = 1'b0;
  helper #(.N(f(1))) u_helper (.a_i(early), .b_o(handed_on));
  wg_block u_block (.a_i(early));
  assign late = early;

  // ==== Stage 2 ====
  assign declared_early = handed_on;

  // ---- The valid bits ----
  logic bookkeeping;

  logic [7:0] s3_sum_q;
  always_ff @(posedge clk_i) begin : s3_add
    logic [7:0] late;  // a temporary
    s3_sum_q <= late;
  end
`ifndef SYNTHESIS
  // ---- S4 ----
  logic expected;
`endif
endmodule

module top;
  logic after_the_lane;
  for (genvar i = 0; i < 2; i++) begin : g_lane
    lane u_lane ();
  end
endmodule
)";

Outline outline_of(std::string_view text) {
  Source source{.text = std::string(text)};
  source.declared = declarations(tokenize(source.text));
  return {{&source}, "top"};
}

TEST_CASE("a signal's stage comes from its name, its block or its banner") {
  using Kind = SignalRole::Kind;
  const Outline outline = outline_of(kOutlined);
  const std::string lane = "g_lane[1].u_lane.";
  const auto role = [&](const char* name) { return outline.role_of(lane + name); };
  for (const auto& [name, stage, kind] : std::vector<std::tuple<const char*, unsigned, Kind>>{
           {"s1_valid_i", 0, Kind::kPort},
           {"valid_q", 0, Kind::kRegister},
           {"early", 1, Kind::kWire},
           {"s1_q.sum", 1, Kind::kRegister},
           {"s1_d.sum", 1, Kind::kPlumbing},
           {"unused_carry", 1, Kind::kPlumbing},
           {"u_helper.inner", 1, Kind::kWire},
           {"u_helper.b_o", 1, Kind::kPort},
           {"u_block.row", 1, Kind::kPlumbing},
           {"handed_on", 2, Kind::kWire},
           {"declared_early", 2, Kind::kWire},
           {"bookkeeping", 0, Kind::kWire},
           {"s3_add.late", 3, Kind::kWire},
           {"s3_sum_q", 3, Kind::kRegister},
           {"expected", 4, Kind::kPlumbing},
           {"s5_made_by_a_macro_q.part", 5, Kind::kRegister}}) {
    CAPTURE(name);
    CHECK(role(name).stage == stage);
    CHECK(role(name).kind == kind);
    if (stage != 0) CHECK(role(name).pipeline_end == lane.size());
  }
  CHECK(outline.role_of("after_the_lane").stage == 0);
  CHECK(role("early").order < role("u_helper.inner").order);
  CHECK(role("u_helper.inner").order < role("late").order);
  CHECK(role("s1_q.sum").order < role("s1_q.state").order);
  CHECK(role("early").stage_description == " double: what the first stage does, in two lines");
  CHECK(role("s1_q.sum").remark == "twice the operand");
  CHECK(role("s3_add.late").remark == "a temporary");
  CHECK(role("late").remark.empty());
}

TEST_CASE("an enumeration's values have names only where the text plainly gives them") {
  const Outline outline = outline_of(kOutlined);
  const EnumNames* names = outline.role_of("g_lane[0].u_lane.s1_q.state").names;
  REQUIRE(names != nullptr);
  CHECK(*names == EnumNames{{0, "Idle"}, {10, "Busy"}, {11, "Done"}});
  CHECK(name_of("1011", *names) == "Done");
  CHECK(name_of("1111", *names) == "f");
  CHECK(outline.role_of("g_lane[0].u_lane.s1_q.distance").names == nullptr);
  CHECK(outline.role_of("g_lane[0].u_lane.s1_q.sum").names == nullptr);
}

// Macros can make legal RTL of any text.
TEST_CASE("a stage in a name is found however little of the text is understood") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    std::string text(kOutlined);
    for (int cut = 0; cut < 4 && !text.empty(); ++cut) {
      text.erase(random() % text.size(), random() % (trial % 2 == 0 ? 8 : 2000));
    }
    CAPTURE(text);
    REQUIRE(outline_of(text).role_of("g_lane[0].u_lane.s7_sum_q").stage == 7);
  }
}

}  // namespace
}  // namespace warpglass::units
