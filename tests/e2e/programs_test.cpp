// Self-checking CUDA programs on every engine and chip.
#include "tests/e2e/warpglass.h"

namespace warpglass::testing {
namespace {

const Words kChips = {"gf100", "gv100", "gt200", "gp100"};

// The program passes on all three engines, and they agree on what it did. `racy` is for one whose
// work depends on the order of its threads.
void check_on_all_engines(const std::string& gpu, const Words& program, bool racy = false) {
  CAPTURE(gpu, program);
  const auto on = [&](const char* engine) {
    Words words = {"--gpu", gpu, "--engine", engine};
    words.insert(words.end(), program.begin(), program.end());
    RunResult result = run_to_pass(words);
    CHECK_THAT(result.err, !mentions(": uninitialised") && !mentions(": divergent") &&
                               !mentions(": out-of-bounds"));
    return result;
  };
  const RunResult rtl = on("rtl"), model = on("model"), functional = on("functional");
  CHECK(rtl.text("/gpu") == gpu);
  CHECK(rtl.text("/outcome") == "ok");
  CHECK(rtl.number("/totals/cycles") > 0);
  CHECK(rtl.number("/totals/cycles") == model.number("/totals/cycles"));
  CHECK(rtl.number("/totals/rtl_lane_ops") > 0);
  CHECK(rtl.number("/totals/rtl_lane_ops") == rtl.number("/totals/checked_lane_ops"));
  CHECK(rtl.number("/totals/rtl_lane_ops") == model.number("/totals/lane_ops"));
  CHECK(model.number("/totals/rtl_lane_ops") == 0);
  if (!racy) CHECK(rtl.number("/totals/rtl_lane_ops") == functional.number("/totals/lane_ops"));
}

// The first size runs on every chip, and the others on the first chip.
void check_workload(const std::string& name, const Words& sizes, const Words& chips = kChips) {
  const std::string source = "examples/workloads/" + name + ".cu";
  for (const std::string& size : sizes) {
    for (const std::string& gpu : size == sizes.front() ? chips : Words{chips.front()}) {
      check_on_all_engines(gpu, {source, "--", size}, name == "bfs");
    }
  }
}

std::string case_file(const std::string& name) { return "tests/e2e/cases/" + name + ".cu"; }
std::string program_file(const std::string& name) { return "tests/e2e/programs/" + name + ".cu"; }

TEST_CASE("saxpy passes") { check_workload("saxpy", {"4097", "1", "40001"}); }
TEST_CASE("sgemm passes") { check_workload("sgemm", {"33", "1", "16"}); }
TEST_CASE("reduce passes") { check_workload("reduce", {"2049", "1", "256"}); }
TEST_CASE("bfs passes") { check_workload("bfs", {"515", "1", "2"}); }
TEST_CASE("histogram passes") { check_workload("histogram", {"5003", "1"}); }
TEST_CASE("nbody passes") { check_workload("nbody", {"67", "1"}); }
TEST_CASE("stencil_f64 passes") { check_workload("stencil_f64", {"19", "3"}); }
TEST_CASE("wmma_gemm passes") { check_workload("wmma_gemm", {"48", "16"}, {"gv100"}); }

TEST_CASE("the cases that any chip can run pass") {
  const std::string name =
      GENERATE("barrier_after_exit", "device_printf_args", "shfl_width_segments",
               "struct_params_and_symbols", "wide_mul_carry");
  for (const std::string& gpu : kChips) check_on_all_engines(gpu, {case_file(name)});
}

TEST_CASE("lanes meet again after deep nesting, recursion and calls, in either mechanism") {
  const std::string source = program_file("divergence");
  check_on_all_engines("gf100", {source});
  check_on_all_engines("gv100", {source, "--", "independent"}, true);
  const RunResult spilled = run_to_pass({"--engine", "model", source});
  CHECK(spilled.number("/counters/sm.token_transfers") > 0);
  run_to_pass({"--engine", "model", "--set", "sm.divergence=independent_threads", source, "--",
               "independent"});
  run_to_pass({"--engine", "model", "--gpu", "gv100", "--set", "sm.divergence=stack", source});
}

TEST_CASE("a lock within a warp works with independent thread scheduling") {
  check_on_all_engines("gv100", {case_file("warp_spin_lock")}, true);
}

TEST_CASE("the runtime API gives CUDA's results and errors") {
  const std::string source = program_file("runtime_api");
  CHECK_THAT(run_to_pass({source, "--", "timed"}).out,
             mentions("2.0, 16 SMs, 1536 threads an SM, 49152 shared, 8 blocks"));
  CHECK_THAT(run_to_pass({"--gpu", "gv100", "--engine", "model", source, "--", "timed"}).out,
             mentions("7.0, 80 SMs, 2048 threads an SM, 98304 shared, 32 blocks"));
  run_to_pass({"--engine", "functional", source});
}

TEST_CASE("managed and mapped memory, 3D copies, graphs and cooperative groups work") {
  const auto [gpu, engine] = GENERATE(table<std::string, std::string>(
      {{"gf100", "rtl"}, {"gv100", "model"}, {"gp100", "functional"}}));
  const Words words = {"--gpu", gpu, "--engine", engine, program_file("wider_runtime")};
  const RunResult result = run_to_pass(words);
  CHECK(result.out == "managed\nPASS\n");
  if (engine == "model") CHECK(run_to_pass(words).stats == result.stats);
}

TEST_CASE("CUDA that only nvcc would read is mended, and runs") {
  run_to_pass({"--engine", "functional", program_file("dialect")});
}

TEST_CASE("device math keeps its error bounds against MPFR") {
  const TemporaryDir dir;
  const std::string program = dir.path() / "device_math";
  REQUIRE(warpglass({"cc", "-O0", program_file("device_math"), "-lmpfr", "-o", program}).status ==
          0);
  run_to_pass({"--engine", "functional", program, "--", "400"});
}

TEST_CASE("intrinsics and printf give their known results") {
  const std::string gpu = GENERATE("gf100", "gv100");
  CHECK(run_to_pass({"--gpu", gpu, program_file("intrinsics")}).out ==
        "<0123>[   7|ab  |0.2|1|1099511627776|(null)|%|%y]\nPASS\n");
}

TEST_CASE("wmma works in every shape and layout") {
  check_on_all_engines("gv100", {program_file("wmma_shapes")});
}

}  // namespace
}  // namespace warpglass::testing
