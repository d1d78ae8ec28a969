// A design behaves the same at its ports, be it scheduled on demand or left as Verilator wrote it.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <random>
#include <set>

#include "base/support/errors.h"
#include "base/support/files.h"
#include "base/support/process.h"
#include "tb/loader/assertions.h"
#include "tb/loader/links.h"
#include "tb/loader/rtl_module.h"
#include "tb/schedule/schedule.h"
#include "tests/testing.h"

namespace warpglass::units {
namespace {

using testing::mentions;

constexpr const char* kPorts =
    "(input logic clk_i, rst_ni, input logic [15:0] a_i, b_i, output logic [15:0] d_o, e_o);\n";

// A module's body, of the kinds of logic whose order or number of evaluations could matter.
class RandomRtl {
 public:
  explicit RandomRtl(unsigned seed) : random_(seed) {}

  // It has a register of each kind.
  std::string body(unsigned lanes) {
    constexpr unsigned kRegisters = kRegisterKinds.size() + 2, kWires = 36;
    signals_ = {"a_i", "b_i"};
    std::string text, digest = "16'h0";
    for (unsigned i = 0; i < kRegisters; ++i) {
      text += fmt::format("logic [15:0] r{};\n", i);
      signals_.push_back(fmt::format("r{}", i));
      digest += fmt::format(" + 16'd{} * r{}", 2 * i + 1, i);
    }
    for (unsigned i = 0; i < kWires; ++i) {
      const std::string wire = fmt::format("w{}", i);
      const bool is_lane = i % 12 == 6 && i / 12 < lanes;
      text += fmt::format("logic [15:0] {};\n", wire) +
              filled(is_lane ? kLane : pick(kWireKinds), wire);
      signals_.push_back(wire);
    }
    const std::size_t first_kind = random_();
    for (unsigned i = 0; i < kRegisters; ++i)
      text +=
          filled(kRegisterKinds[(first_kind + i) % kRegisterKinds.size()], fmt::format("r{}", i));
    return text + filled("assign d_o = " + digest + ";\nassign e_o = V ^ a_i;\n", "");
  }

 private:
  // X is the signal, V any value, and C any condition.
  static constexpr const char* kLane =
      "logic [15:0] X_e; fp_fma X_u (.clk_i, .rst_ni, .a_i(V), .b_i(V), .d_o(X), .e_o(X_e));\n";
  static constexpr std::array kWireKinds = {
      "assign X = V + V;\n",
      "assign X = C ? V : C ? V * V : V;\n",
      "assign X = C ? V : V;\n",
      "assign X = 16'({V, V, V, V, V} >> 7'(V));\n",
      "always_comb begin X = V; if (C) X = X + V; if (C) X[3:0] = 4'(V); end\n",
      "logic [15:0] X_t; always_comb begin X_t = V; X = X_t + V; X_t = V; X ^= X_t; end\n",
      "always_comb begin X[7:0] = 8'(V); if (C) X[15:8] = 8'(V); else X[15:8] = X[7:0]; end\n",
      "always_comb begin X = V; for (int i = 0; i < 70; i++) if (i < 3'(V)) X += V; end\n",
      "assign X = 16'(lzc_pkg::leading_zeros8(8'(V))) + V;\n",
      "always_comb begin X[15:8] = 8'(V); X[7:0] = C ? X[15:8] : X[7:0]; end\n",
      "always_comb begin X = V; for (int i = 0; i < 16; i++) if (r1[i]) X += 16'(i) ^ V; end\n",
      "always_comb begin X = V; for (int i = 0; i < 8; i++) if (X[i]) X += V; end\n",
      "logic [15:0][31:0] X_w; assign X_w = C ? {16{V, V}} : {V, {15{V, V}}, V};\n"
      "logic [7:0][31:0] X_h; assign X_h = X_w[3'(V)+:8]; assign X = 16'(X_h[3'(V)] >> 4'(V));\n",
      "logic [3:0][319:0] X_a; always_comb begin X_a = {40{V, V}}; X_a[2'(V)] = {{8{V}}, "
      "{12{V}}};\n"
      "  X_a[1][8*5'(V)+:8] = 8'(V); X_a[2][32*3'(V)+:32] = {V, V}; end\n"
      "assign X = X_a[2'(V)][8'(V)+:16];\n",
      "always_latch if (C) X = V;\n",
      "always_comb begin X[15:1] = 15'(V); if (C) X[0] = 1'(V); end\n"};
  static constexpr std::array kRegisterKinds = {
      "always_ff @(posedge clk_i) if (a_i[0]) X <= V + b_i;\n",
      "always_ff @(posedge clk_i) if (r0[1] ^ b_i[0]) X <= C ? V : V + a_i;\n",
      "always_ff @(posedge clk_i) if (C) X <= V + a_i;\n",
      "wire [1:0] X_e = 2'(V); always_ff @(posedge clk_i) if (X_e) X <= a_i + 16'(X_e);\n",
      "always_ff @(posedge clk_i) if (!rst_ni) X <= 1; else if (C) X <= X + V;\n",
      "always_ff @(posedge clk_i or negedge rst_ni) if (!rst_ni) X <= 1; else X <= V ^ a_i;\n",
      "always_ff @(posedge clk_i) X <= rst_ni ? V + a_i : 16'h0;\n",
      "always_ff @(posedge clk_i) X <= $past(V, 2) + V;\n",
      "logic [11:0][31:0] X_s; always_ff @(posedge clk_i) begin X_s[0] <= {V, a_i};\n"
      "  for (int i = 1; i < 12; i++) X_s[i] <= X_s[i-1]; X <= X_s[11][23:8] + X_s[3'(V)][15:0]; "
      "end\n",
      "logic [9:0][31:0] X_p, X_r[4]; always_ff @(posedge clk_i) begin if (C) X_p <= X_r[2'(V)];\n"
      "  if (C) X_r[2'(V)] <= {X_p[8:0], V, a_i}; if (C) X_r[2'(V)][3'(V)] <= {b_i, V};\n"
      "  X <= X_p[3'(V)][15:0] ^ X_p[9][31:16]; end\n",
      "always_ff @(posedge clk_i) if (C) begin logic [15:0] t; t = V; t += a_i; X <= t; end\n",
      "logic [15:0] X_n[4]; always_ff @(posedge clk_i) begin X <= X_n[2'(V)]; if (C) begin\n"
      "  for (int i = 0; i < 4; i++) X_n[i] <= X_n[3 - i] + V; if (C) X_n[0] <= a_i; end end\n",
      "logic [15:0] X_m[4]; always_ff @(posedge clk_i) begin if (C) X_m[2'(V)] <= V + a_i;\n"
      "  if (C) X <= X_m[2'(V)]; end\n"};

  const char* pick(const auto& kinds) { return kinds[random_() % kinds.size()]; }

  std::string filled(const std::string& pattern, const std::string& name) {
    std::string text;
    for (const char letter : pattern) {
      const std::string& any = signals_[random_() % signals_.size()];
      text += letter == 'X'   ? name
              : letter == 'V' ? any
              : letter == 'C'
                  ? fmt::format("({}[{}] ^ b_i[{}])", any, random_() % 4, random_() % 16)
                  : std::string(1, letter);
    }
    return text;
  }

  std::mt19937 random_;
  std::vector<std::string> signals_;
};

// The lane has the name of one that rtl/verilator.vlt keeps as a module.
struct TwoBuilds {
  explicit TwoBuilds(const std::string& body, const std::string& lane = "",
                     const std::string& packages = "") {
    write_file(folder.path() / "mine.sv",
               fmt::format("/* verilator lint_off WIDTH */ /* verilator lint_off LATCH */\n"
                           "module delay_line{0}{1}endmodule\nmodule fp_fma{0}{2}endmodule\n{3}",
                           kPorts, body, lane, packages));
    loader.emplace(folder.path());
  }

  const LoadedDesign& design(bool probes) { return loader->load({"delay_line"}, probes); }
  bool is_scheduled() { return design(false).object->is_scheduled; }

  std::vector<std::uint64_t> outputs(bool probes) {
    RtlModule module(design(probes), "dut", {.assertions = true});
    const Port a = module.input("a_i", 16), b = module.input("b_i", 16);
    const Port d = module.output("d_o", 16), e = module.output("e_o", 16);
    std::mt19937 random(1);
    std::vector<std::uint64_t> seen;
    for (unsigned clock = 0; clock < 2000; ++clock) {
      a.set(random() & 0xffff);
      b.set(random() & 0xffff);
      if (random() % 4 == 0) {
        module.settle();
      } else {
        module.tick();
      }
      seen.push_back(d.get() << 16 | e.get());
    }
    return seen;
  }

  TemporaryDir folder;
  std::optional<Loader> loader;
};

void check_random_rtl(unsigned seed) {
  CAPTURE(seed);
  RandomRtl random(seed);
  const std::string lane = random.body(0), body = random.body(2);
  const std::vector<std::uint64_t> plain = TwoBuilds(body, lane).outputs(true);
  CHECK(std::set(plain.begin(), plain.end()).size() > 1000);
  // What has that package is taken for a part of the SM, and so is scheduled lazily.
  for (const char* packages : {"", "package sm_pkg; endpackage\n"}) {
    CAPTURE(packages);
    TwoBuilds builds(body, lane, packages);
    CHECK(builds.is_scheduled());
    CHECK(std::ranges::mismatch(plain, builds.outputs(false)).in1 - plain.begin() ==
          std::ssize(plain));
  }
}

TEST_CASE("random RTL behaves the same when it is scheduled on demand") { check_random_rtl(1); }

TEST_CASE("much random RTL behaves the same when it is scheduled on demand", "[.campaign]") {
  for (unsigned seed = 2; seed <= 10; ++seed) check_random_rtl(seed);
}

TEST_CASE("RTL that is left as it is still runs") {
  TwoBuilds builds(
      "always_ff @(negedge clk_i) e_o <= a_i;\nalways_ff @(posedge clk_i) d_o <= e_o + b_i;\n");
  CHECK(!builds.is_scheduled());
  CHECK(std::ranges::count(builds.outputs(false), 0) < 10);
}

// Nothing, if it is scheduled.
std::string reason_to_leave(const std::string& body) {
  const TemporaryDir folder;
  write_file(folder.path() / "top.sv", "module top" + (kPorts + body) + "\nendmodule\n");
  const ProcessResult run = run_process({.arguments = {"verilator", "--cc", "--assert", "-O3",
                                                       "-Wno-fatal", "--prefix", "Vtop", "top.sv"},
                                         .directory = folder.path()});
  INFO(run.err);
  REQUIRE(run.status == 0);
  schedule::Files files;
  for (const std::filesystem::path& file :
       std::filesystem::directory_iterator(folder.path() / "obj_dir")) {
    files[file.filename()] = read_file(file);
  }
  try {
    schedule::on_demand(files);
  } catch (const schedule::LeftAsItIs& left) {
    return left.reason;
  }
  return "";
}

TEST_CASE("RTL that the schedule would change is left as it is") {
  const auto [body, reason] = GENERATE(table<std::string, std::string>({
      {"always_ff @(posedge clk_i) d_o <= a_i; always_ff @(negedge rst_ni) e_o <= b_i;",
       "an edge other"},
      {"wire gated = clk_i & a_i[0]; always_ff @(posedge gated) d_o <= b_i;", "an edge other"},
      {"always_ff @(posedge clk_i) d_o <= a_i; assign e_o = clk_i ? a_i : b_i;", "clk_i"},
      {"always_ff @(posedge clk_i) begin d_o <= a_i; $strobe(d_o); end", "$strobe"},
      {"logic [15:0] pipe[2]; assign pipe[0] = a_i; assign d_o = pipe[b_i[0]];"
       "always_ff @(posedge clk_i) pipe[1] <= pipe[0] + b_i;",
       "both a wire and a register"},
      {"reg [15:0] t; always @* begin t = a_i * d_o; e_o = t ^ (t >> 3); end "
       "always @(posedge clk_i) if (a_i[0]) begin t = a_i + b_i; d_o <= t ^ (t >> 1); end",
       "share"},
      {"function [15:0] f(input [15:0] x); if (x[0]) f = x; endfunction "
       "assign e_o = f(b_i); always_ff @(posedge clk_i) d_o <= f(a_i);",
       "not assigned"},
      {"function automatic [15:0] f(input [15:0] x); assert (x != 7); return x * x; endfunction "
       "assign e_o = f(a_i); always_ff @(posedge clk_i) d_o <= f(b_i);",
       "may reach"},
  }));
  CHECK_THAT(reason_to_leave(body), mentions(reason));
}

TEST_CASE("an assertion in a lane names its own instance and line") {
  TwoBuilds builds("fp_fma u_first (.*, .a_i(16'h0), .e_o());\nfp_fma u_second (.*, .d_o());\n",
                   "always_ff @(posedge clk_i) if (b_i[0]) {d_o, e_o} <= {2{a_i}};\n"
                   "is_small: assert property (@(posedge clk_i) disable iff (!rst_ni)\n"
                   "  b_i[0] && b_i[1] |-> a_i < 60000);\n");
  CHECK_THROWS_WITH(builds.outputs(false),
                    mentions("mine.sv:8") && mentions("delay_line.u_second.is_small"));
}

TEST_CASE("only a property of one clock becomes an immediate assertion") {
  const auto of = [](const std::string& property) {
    return with_immediate_assertions("rule: assert property (@(posedge clk_i)" + property + ";");
  };
  CHECK(of(" a && f(b && c)\n |-> d /* ; */ || e)") ==
        "always @(posedge clk_i) if (a) if (f(b && c)) if (!(d || e)) rule: assert (0)\n;");
  CHECK(of(" disable iff (!rst_ni) a && b || c |-> d)") ==
        "always @(posedge clk_i) if (a && b || c) if (!(d)) if (rst_ni) rule: assert (0);");
  CHECK_THAT(of(" a & &b |-> c)"), mentions("if (a & &b) if (!(c))"));
  for (const char* other :
       {" a |=> b)", " a)", " disable iff (stop) a |-> b)", " a |-> b |-> c)", " a |-> not b)",
        " `BUSY && a |-> b)", " a \\\n |-> b)", " a |-> b) else $error(\"no\")"}) {
    CHECK_THAT(of(other), mentions("assert property"));
  }
}

TEST_CASE("a stub stands for an instance of a unit, and not for its declaration") {
  CHECK(
      with_stubs("module fp32_unit; endmodule : fp32_unit if (a) begin : g fp32_unit u (); end") ==
      "module fp32_unit; endmodule : fp32_unit if (a) begin : g stub_fp32_unit u (); end");
}

TEST_CASE("each unit of the project is scheduled on demand") {
  Loader loader({});
  for (const char* unit : {"int32", "fp32", "convert", "sfu"}) {
    CAPTURE(unit);
    const unsigned lanes = unit == std::string("sfu") ? 4 : 16;  // GF100's, which are built already
    CHECK(loader.load({fmt::format("{}_unit", unit), {{"Lanes", lanes}}}, false)
              .object->is_scheduled);
  }
}

}  // namespace
}  // namespace warpglass::units
