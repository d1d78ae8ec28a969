// Hand-written kernels, as `run FILE.sass` runs them.
#include <cctype>

#include "tests/e2e/warpglass.h"

namespace warpglass::testing {
namespace {

// A tie that must round up, which the lab's round_pkg gets wrong.
constexpr const char* kTies = "MOV R0, 1.0\nMOV R1, 0x33800000\nFADD.RP R2, R0, R1\nEXIT\n";

std::string sass_example(const std::string& name) { return "examples/sass/" + name + ".sass"; }

std::string with_change(std::string text, const std::string& from, const std::string& to) {
  REQUIRE(text.find(from) != text.npos);
  return text.replace(text.find(from), from.size(), to);
}

RunResult run_text(const std::string& text, Words options = {"--engine", "model"}) {
  const TemporaryDir folder;
  options.push_back(folder.path() / "my test.SASS");
  write_file(options.back(), text);
  return run(options);
}

TEST_CASE("the examples in assembly pass on each engine and chip") {
  for (const auto& [engine, gpu] : {std::pair<std::string, std::string>("rtl", "gf100"),
                                    {"rtl", "gv100"},
                                    {"model", "gt200"},
                                    {"model", "gp100"},
                                    {"functional", "gf100"},
                                    {"functional", "gv100"}}) {
    Words names = {"rounding", "barrier", gpu == "gv100" ? "branch_barriers" : "branch_stack"};
    if (engine != "functional") names.emplace_back("bank_conflict");
    for (const std::string& name : names) {
      const RunResult result = run({"--engine", engine, "--gpu", gpu, sass_example(name)});
      CAPTURE(engine, gpu, name, result.err);
      CHECK(result.status == 0);
      CHECK_THAT(result.out, mentions("PASS"));
      CHECK_THAT(result.err, !mentions("warning"));
      CHECK((result.number("/totals/checked_lane_ops") != 0) == (engine == "rtl"));
    }
  }
}

TEST_CASE("the manual's kernel in assembly passes, however it was saved") {
  std::string page = read_text(source_dir() / "docs/assembler.md");
  page.erase(0, page.find("```\n") + 4);
  std::string messy = "\xef\xbb\xbf";
  for (const char c : page.substr(0, page.find("```"))) {
    messy += c == '\n' ? "\t\r\n\r\n" : std::string(1, char(std::isalpha(c) != 0 ? c ^ 0x20 : c));
  }
  CHECK(run_text(messy).out == "PASS: 64 of 64 values are as expected\n");
}

TEST_CASE("assembly that fails says how, and at which line") {
  const std::string text = read_text(source_dir() / sass_example("rounding"));
  const RunResult wrong = run_text(with_change(text, "FADD.RP", "FADD.RZ"));
  CHECK(wrong.status == 1);
  CHECK(wrong.number("/program_status") == 1);
  CHECK(wrong.out == "FAIL: 3 of 4 values are as expected\n");
  CHECK_THAT(wrong.err, mentions("my test.SASS:4: sums[3] is 1 (0x3f800000), but 1.0000001"));

  const RunResult fault = run_text(with_change(text, "[R2]", "[R2+16]"));
  CHECK((fault.status == 3 && fault.out.empty()));
  CHECK_THAT(fault.err, mentions("my test.SASS:13: out-of-bounds") && mentions("sums"));

  const RunResult unrun =
      run_text(".kernel a\n.block 1\nEXIT\n.kernel b\n.buffer y u32[1] = 1\n.expect y = 2\nEXIT\n");
  CHECK(unrun.status == 2);
  CHECK_THAT(unrun.err, mentions("my test.SASS:4: this kernel has an .expect"));

  const RunResult refused = run({"--gpu", "gv100", sass_example("branch_stack")});
  CHECK((refused.status == 2 && refused.stats.empty()));
  CHECK_THAT(refused.err, mentions("branch_stack.sass:14: SSY needs a stack of tokens"));

  const TemporaryDir rtl;
  write_file(rtl.path() / "round_pkg.sv",
             read_text(source_dir() / "examples/labs/rounding-bug/starter/round_pkg.sv"));
  const RunResult caught = run_text(kTies, {"--rtl", rtl.path()});
  CHECK(caught.status == 4);
  CHECK_THAT(caught.err, mentions("my test.SASS:3") && mentions("FADD"));
}

TEST_CASE("what disasm prints runs, once it has a launch and data") {
  std::string text = warpglass({"disasm", "examples/workloads/saxpy.cu"}).out;
  CHECK_THAT(run_text(text).err, mentions("arg0 has no value"));
  text = with_change(text, "arg0 u32 at 0x20", "n u32 = 100\n.grid 2\n.block 64");
  text = with_change(text, "arg1 u32 at 0x24", "a f32 = 2");
  text = with_change(text, "param arg2 u64 at 0x28", "buffer x f32[100] = ramp 0 1");
  text = with_change(text, "param arg3 u64 at 0x30", "buffer y f32[100] = 5\n.expect y = ramp 5 2");
  CHECK(run_text(text).out == "PASS: 100 of 100 values are as expected\n");
}

}  // namespace
}  // namespace warpglass::testing
