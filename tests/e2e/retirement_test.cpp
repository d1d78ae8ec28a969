// --check-retirement: sound SMs pass under it, it changes no cycle, and it finds faulty RTL that
// --no-check lets through.
#include "tests/e2e/warpglass.h"
#include "tests/planted_fault.h"

namespace warpglass::testing {
namespace {

RunResult pass_under_checker(Words words) {
  CAPTURE(words);
  words.insert(words.begin(), {"--engine", "model", "--check-retirement"});
  RunResult result = run_to_pass(words);
  CHECK(result.number("/counters/lockstep.retirements") ==
        result.number("/totals/warp_instructions"));
  return result;
}

TEST_CASE("retirement: every workload passes") {
  for (const auto& [name, size] : {std::pair<std::string, std::string>{"saxpy", "4097"},
                                   {"sgemm", "33"},
                                   {"reduce", "2049"},
                                   {"bfs", "515"},
                                   {"histogram", "5003"},
                                   {"nbody", "67"},
                                   {"stencil_f64", "19"},
                                   {"wmma_gemm", "48"}}) {
    for (const std::string gpu : {"gv100", "gf100"}) {
      if (name == "wmma_gemm" && gpu != "gv100") continue;
      pass_under_checker({"--gpu", gpu, "examples/workloads/" + name + ".cu", "--", size});
    }
  }
}

TEST_CASE("retirement: divergence, litmus tests and textures pass") {
  for (const std::string name : {"divergence", "memory_litmus", "textures"}) {
    for (const char* gpu : {"gf100", "gv100"}) {
      pass_under_checker(
          {"--gpu", gpu, "--set", "chip.sms=4", "tests/e2e/programs/" + name + ".cu"});
    }
  }
}

TEST_CASE("retirement: it follows races, the heap and concurrent kernels, and changes no cycle") {
  const std::string source = "tests/e2e/programs/open_choices.cu";
  for (const char* gpu : {"gt200", "gf100", "gp100", "gv100"}) {
    const RunResult checked = pass_under_checker({"--gpu", gpu, source});
    const RunResult plain = run({"--gpu", gpu, "--engine", "model", source});
    CHECK(checked.out == plain.out);
    CHECK(checked.number("/totals/cycles") == plain.number("/totals/cycles"));
  }
  pass_under_checker(
      {"--gpu", "gv100", "--threads", "2", "examples/workloads/bfs.cu", "--", "515"});
  const RunResult refused = run({"--engine", "functional", "--check-retirement", source});
  CHECK(refused.status == 2);
  CHECK_THAT(refused.err, mentions("--check-retirement needs"));
}

TEST_CASE("retirement: shaders pass") {
  const TemporaryDir dir;
  RunResult result;
  const std::filesystem::path stats = dir.path() / "stats.json";
  REQUIRE(
      warpglass({"render", "--engine", "model", "--check-retirement", "--size", "48x32", "--stats",
                 stats, "-o", dir.path() / "picture.png", "examples/scenes/textured.toml"})
          .status == 0);
  result.stats = read_file(stats);
  CHECK(result.number("/counters/lockstep.retirements") > 0);
  CHECK(result.number("/counters/lockstep.retirements") ==
        result.number("/totals/warp_instructions"));
}

void check_found_at_retirement(const PlantedFault& fault) {
  const RunResult result = run({"--rtl", fault.path(), "--no-check", "--check-retirement",
                                "examples/workloads/sgemm.cu", "--", "33"});
  CHECK(result.status == 4);
  CHECK(result.text("/outcome") == "wrong_rtl");
  for (const char* part :
       {"sgemm.cu:", "cycle ", "SM ", "warp ", "lane ", "instruction ", "expected", "actual"}) {
    CHECK_THAT(result.err, mentions(part));
  }
}

TEST_CASE("retirement: a scoreboard that lets a stale operand through is caught") {
  check_found_at_retirement({"dispatch/dispatch_pkg.sv", " || overlap(sources[2], y)", ""});
}

TEST_CASE("retirement: a scoreboard that releases a register early is caught") {
  check_found_at_retirement(
      {"dispatch/scoreboard.sv", "before_release[r] & ~released_from(release_slot[r]);", "'0;"});
}

}  // namespace
}  // namespace warpglass::testing
