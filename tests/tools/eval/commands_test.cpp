// Runs `warpglass eval` and `warpglass verify` as a user does.
#include <algorithm>
#include <sstream>

#include "base/support/process.h"
#include "tests/planted_fault.h"
#include "tests/testing.h"

namespace warpglass::testing {
namespace {

// `words` has blanks between the arguments; those of `more` may hold blanks themselves.
ProcessResult warpglass(const std::string& words, const std::vector<std::string>& more = {},
                        const std::string& input = "") {
  Command command = {{(install_dir() / "bin" / "warpglass").string()}};
  std::istringstream stream(words);
  for (std::string word; stream >> word;) command.arguments.push_back(word);
  command.arguments.insert(command.arguments.end(), more.begin(), more.end());
  command.input = input;
  return run_process(command);
}

ProcessResult verify_text(const std::string& options, const std::string& text) {
  const TemporaryDir dir;
  write_file(dir.path() / "my vectors.txt", text);
  return warpglass("verify " + options, {"--vectors", dir.path() / "my vectors.txt"});
}

void check_refused(const ProcessResult& result, const std::string& why) {
  CHECK(result.status == 2);
  CHECK_THAT(result.err, mentions(why));
}

TEST_CASE("eval gives the same known answers on both engines") {
  const auto [arguments, answer] = GENERATE(table<std::string, std::string>({
      {"fma.rz.f32 3f800001 3f800001 0", "3f800002 (1.0000002)"},
      {"mul.rn.ftz.f32 00800000 3f7fffff", "00000000 (0)"},
      {"add.f32 -1.5 -inf", "ff800000 (-inf)"},
      {"add.f32 -- -.5 -1", "bfc00000 (-1.5)"},
      {"add.f32 40000000 +40000000", "4c189680 (40000000)"},
      {"add.f16x2 3c004000 0.5", "3e004100 (high 1.5, low 2.5)"},
      {"div.rn.f64 1 3", "3fd5555555555555 (0.3333333333333333)"},
      {"sqrt.rp.f32 2", "3fb504f4 (1.4142137)"},
      {"cvt.rn.f32.u32 4294967295", "4f800000 (4294967296)"},
      {"mul.hi.s32 -2 3", "ffffffff (-1)"},
      {"mad.wide.u16 0xffff 0xffff 1", "fffe0002 (4294836226)"},
      {"rem.s64 -7 2", "ffffffffffffffff (-1)"},
      {"div.u32 7 0", "ffffffff (4294967295)"},
      {"addc.cc.u32 ffffffff 0 1", "00000000 (0) carry 1"},
      {"lop3.b32 0xf0 0xcc 0xaa 0x96", "00000096 (150)"},
      {"setp.ltu.and.f32 nan 1 1", "1 (true)"},
      {"setp.lt.f16x2 00003c00 0.5", "2 (2)"},
      {"cvt.sat.rni.s8.f32 -1000", "80 (-128)"},
      {"dot4.f32 b863 bcbb 3716 3fab b748 bd31 3b88 3938 3eab6396", "407257b2 (3.7866025)"},
  }));
  for (const std::string engine : {"rtl", "golden"}) {
    CAPTURE(arguments, engine);
    const ProcessResult result = warpglass("eval --engine " + engine + " " + arguments);
    CHECK(result.status == 0);
    CHECK(result.out == answer + "\n");
  }
}

TEST_CASE("eval warns of a bit pattern that looks like a decimal number") {
  CHECK_THAT(warpglass("eval cvt.rn.f32.s32 16777217").err, mentions("write +16777217"));
  CHECK_THAT(warpglass("eval add.f32 40000000 3f800000").err, !mentions("decimal"));
}

TEST_CASE("eval reads untidy standard input and prints nothing but results") {
  const ProcessResult result = warpglass("eval add.u16", {},
                                         "\xef\xbb\xbf"
                                         "1 2\r\n\r\n  FFFF\t0x2 # wraps\r\n00a 1");
  CHECK(result.status == 0);
  CHECK(result.out == "0003\n0001\n000b\n");
}

TEST_CASE("eval refuses bad input and says where") {
  const ProcessResult result = warpglass("eval neg.s32", {}, "1\n\n1.5\n");
  check_refused(result, "standard input:3: \"1.5\"");
  CHECK(result.out == "ffffffff\n");
  check_refused(warpglass("eval neg.s16", {}, "10000\n"), "type s16");
  check_refused(warpglass("eval neg.s16", {}, std::string(5000, '0')), "at most 4096");
  check_refused(warpglass("eval neg.s16", {}, "1\r2\r"), "CR alone");
  check_refused(warpglass("eval neg.s16 --explian 1"), "unknown option");
  check_refused(warpglass("eval fma.rn.f32 1 2"), "takes 3 operands");
  check_refused(warpglass("eval fma.rn.f23 1 2 3"), "the nearest is fma.rn.f");
  check_refused(warpglass("eval div.f32 1 3"), "the nearest is div.rn.f32");
  check_refused(warpglass("eval add.u32 1 ff"), "after 0x");
  check_refused(warpglass("eval --gpu gf100 dot4.f16 0 0 0 0 0 0 0 0 0"), "no tensor unit");
}

// The parts must come in this order. Any run of blanks in the text counts as one.
void check_in_order(std::string text, const std::vector<std::string>& parts) {
  const auto are_blanks = [](char a, char b) { return a == ' ' && b == ' '; };
  text.erase(std::unique(text.begin(), text.end(), are_blanks), text.end());
  for (const std::string& part : parts) {
    REQUIRE_THAT(text, mentions(part));
    text.erase(0, text.find(part) + part.size());
  }
}

TEST_CASE("eval explains a result by stage or by instruction") {
  check_in_order(
      warpglass("eval --explain add.rn.f32 3f800001 33800000").out,
      {"3f800002", "S1 multiply: unpack", "operation Add\n", "s1_q.product 48'h400000800000",
       "S2 add", "aligned 52'h0000002000000", "S3 normalise", "zeros 6'h02",
       "s3_q.guard 1'h1 the next bit", "S4 round", "increment 1'h1",
       "s4_q 32'h3f800002 sign 0, exponent 7f", "exact 0x1.000003p+0", "error 0.5 ulp"});
  CHECK_THAT(warpglass("eval --explain div.rn.f32 1 3").out, mentions("MUFU.RCP"));
}

TEST_CASE("eval explains only the path that an operation takes, through every module on it") {
  const std::string text = warpglass("eval --explain rcp.approx.ftz.f32 40490fdb").out;
  check_in_order(text,
                 {"S1 unpack", "u_reduce", "u_unpack:", "S2 reduce", "s2_q.function_table TableRcp",
                  "S3 look up", "offset 17'h00fdb", "S4 interpolate", "s4_q.y 42'h0517cc1d",
                  "S5 rebuild", "y_negative 1'h0", "S6 normalise", "s6_q 32'h3ea2f983"});
  for (const char* noise : {"u_plane", "u_checks", "s1_d", "unused", "majority"}) {
    CHECK_THAT(text, !mentions(noise));
  }
}

TEST_CASE("eval explains a pipeline whose logic is inside its clocked blocks") {
  const TemporaryDir dir;
  write_file(dir.path() / "mine.sv", R"(//   S1 double: twice the operand
//   S2 finish: one more
module convert_unit #(parameter int Lanes = 1) (
  input logic clk_i, rst_ni, valid_i, input logic [7:0] op_i, tag_i, input logic [31:0] mods_i,
  input logic [Lanes-1:0] active_i, input logic [64*Lanes-1:0] a_i,
  output logic valid_o, output logic [7:0] tag_o, output logic [64*Lanes-1:0] d_o);
  delay_line #(.Depth(2), .Width(8)) u_tags (.*, .data_i(tag_i), .data_o(tag_o));
  logic        s1_valid_q;
  logic [15:0] s1_product_q;  // even
  logic [15:0] s2_isolated, s2_sum_q;
  always_ff @(posedge clk_i) s1_valid_q <= valid_i;
  always_ff @(posedge clk_i) if (valid_i) begin : s1_double
    logic [15:0] low;
    low = a_i[15:0];
    s1_product_q <= low + low;
  end
  assign s2_isolated = s1_valid_q ? s1_product_q : '0;
  always_ff @(posedge clk_i) s2_sum_q <= s2_isolated + 1'b1;
  assign d_o = (64 * Lanes)'(s2_sum_q);
endmodule
)");
  check_in_order(warpglass("eval --explain cvt.rn.f32.s32 5", {"--rtl", dir.path()}).out,
                 {"S1 double: twice the operand", "low 16'h0005\n s1_product_q 16'h000a even\n",
                  "S2 finish: one more", "s2_isolated 16'h000a\n s2_sum_q 16'h000b\n"});
}

TEST_CASE("A planted fault shows in eval and fails verify in a way that can be replayed") {
  const PlantedFault fault("common/round_pkg.sv", "guard & (sticky | last)", "guard");
  const std::vector<std::string> rtl = {"--rtl", fault.path(), "--set", "fp32.lanes=1"};
  CHECK(warpglass("eval add.rn.f32", rtl, "3f800000 33800000\n").out == "3f800001\n");

  const ProcessResult failed = warpglass("verify fp32 --seed 5", rtl);
  CHECK(failed.status == 4);
  for (const char* part :
       {"FAILED at cycle", "seed 5", "fp32_unit", "expected", "actual", "--waves"}) {
    CHECK_THAT(failed.out, mentions(part));
  }
  const std::string label = "to reproduce: ";
  const std::size_t start = failed.out.find(label) + label.size();
  const std::string replay = failed.out.substr(start, failed.out.find('\n', start) - start);
  CHECK(run_process({{"sh", "-c", replay}}).out == failed.out);

  CHECK_THAT(warpglass("verify --json --op add.rn.f32", rtl).out,
             mentions(R"("outcome":"failed")"));
}

TEST_CASE(
    "A lane whose valid bit is late or lost is reported as that and not as wrong arithmetic") {
  const PlantedFault fault("core/fp_fma.sv", "valid_o = valid_q[Stages]", "valid_o = 1'b0");
  const ProcessResult failed = warpglass("verify fp32 --set fp32.lanes=1", {"--rtl", fault.path()});
  CHECK(failed.status == 4);
  CHECK_THAT(failed.out, mentions("valid_o of fp_fma must follow its valid_i by Depth = 4 clocks"));
}

TEST_CASE("verify passes the RTL and tabulates its coverage") {
  const ProcessResult all = warpglass("verify --count 2000");
  CHECK(all.status == 0);
  for (const char* part : {"int32: passed", "tensor: passed", "dispatch: passed", "tie, even"}) {
    CHECK_THAT(all.out, mentions(part));
  }
  CHECK_THAT(warpglass("verify --op div.rz.f32 --count 100").out, mentions("passed, 100 cases"));
  CHECK_THAT(warpglass("verify --op cvt.f32.f16 --exhaustive").out,
             mentions("passed, 65536 cases"));
}

TEST_CASE("verify ends with status 4 when time runs out") {
  const ProcessResult result = warpglass("verify int32 --count 1000000000000 --timeout 0.1");
  CHECK(result.status == 4);
  CHECK_THAT(result.out, mentions("int32_unit: timeout"));
}

TEST_CASE("verify refuses what it does not know") {
  check_refused(warpglass("verify fp33"), "the nearest is fp32");
  check_refused(warpglass("verify --op mul.hi.f32"), "the nearest is mul.");
  check_refused(warpglass("verify int32 --op add.f32"), "fp32");
  check_refused(warpglass("verify --op add.f32 --exhaustive"), "at most 32 bits");
  check_refused(warpglass("verify --count -1"), "--count");
  check_refused(warpglass("verify --vectors /no/such/file"), "/no/such/file");
}

TEST_CASE("verify holds TestFloat's lines to NVIDIA's rules for NaNs and invalid conversions") {
  CHECK(verify_text("--op add.rn.f32",
                    "7F800000 FF800000 FFC00000 10\r\n3F800000 3F800000 40000000 00\r\n")
            .status == 0);
  CHECK(
      verify_text("--op cvt.rzi.s32.f32", "7FC00000 80000000 10\n4F800000 80000000 10\n").status ==
      0);
  CHECK(verify_text("--op add.rn.f32", "3F800000 3F800000 FFC00000 10\n").status == 4);
  CHECK(verify_text("--op setp.lt.f32", "7FC00000 00000000 1 10\n").status == 4);
  CHECK(verify_text("--op add.rn.f32", "7F800000 FF800000 FFC00000\n").status == 4);
}

TEST_CASE("verify names a vector file's wrong or malformed line") {
  const std::string good = "add.s32 1 2 3\n\n";
  const ProcessResult wrong = verify_text("", good + "add.s32 1 2 4\n");
  CHECK(wrong.status == 4);
  CHECK_THAT(wrong.out, mentions("my vectors.txt:3"));
  check_refused(verify_text("", good + "add.s32 1 2\n"), "my vectors.txt:3");
  check_refused(verify_text("", good + "add.s32 1 2 g\n"), "my vectors.txt:3");
  check_refused(verify_text("", good + "add.s33 1 2 3\n"), "my vectors.txt:3");
  check_refused(verify_text("", "1 2 3\n"), "--op");
  check_refused(verify_text("--op add.s32", "1 2 3 00\n1 2 00\n"), "my vectors.txt:2");
  check_refused(verify_text("", "\n"), "no case");
}

TEST_CASE("The RTL reproduces every line of the reference vectors") {
  SKIP_WITHOUT_SHARED();
  const std::filesystem::path data = shared_dir() / "data";
  const std::filesystem::path file = data / GENERATE("v100_dot4_f32.txt", "v100_dot4_f16.txt",
                                                     "reported_faults.txt", "sfu_vectors.txt");
  std::vector<std::string> options = {"--vectors", file};
  if (file.stem() == "sfu_vectors") {
    options.insert(options.end(), {"--set", "sfu.tables=" + (data / "sfu_tables.txt").string()});
  }
  const ProcessResult result = warpglass("verify", options);
  CHECK(result.status == 0);
  const auto lines = std::ranges::count(read_file(file), '\n');
  CHECK_THAT(result.out, mentions("passed, " + std::to_string(lines) + " cases"));
}

}  // namespace
}  // namespace warpglass::testing
