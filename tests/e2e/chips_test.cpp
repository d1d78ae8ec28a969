// A student's own chips, and the promise that a run is the same however it is hosted.
#include <random>

#include "tests/e2e/warpglass.h"

namespace warpglass::testing {
namespace {

Words workload(Words options, const std::string& name, const std::string& size) {
  options.insert(options.end(), {"examples/workloads/" + name + ".cu", "--", size});
  return options;
}

TEST_CASE("the number of host threads changes no statistic") {
  const std::string gpu = GENERATE("gf100", "gv100");
  for (const auto& [name, size] : {std::pair{"bfs", "4000"}, {"sgemm", "64"}}) {
    CHECK(run_to_pass(workload({"--gpu", gpu, "--threads", "1"}, name, size)).stats ==
          run_to_pass(workload({"--gpu", gpu, "--threads", "3"}, name, size)).stats);
  }
}

TEST_CASE("SMs that run ahead of each other change no statistic") {
  // A trace keeps them in step.
  const TemporaryDir dir;
  const std::string in_step = "--trace=" + (dir.path() / "trace.json").string();
  const std::string gpu = GENERATE("--gpu=gf100", "--gpu=gp100", "--gpu=gv100");
  for (const auto& [name, size] : {std::pair{"histogram", "60000"}, {"reduce", "30000"}}) {
    CHECK(run_to_pass(workload({gpu, "--engine=model"}, name, size)).stats ==
          run_to_pass(workload({gpu, "--engine=model", in_step}, name, size)).stats);
  }
}

TEST_CASE("fast-forwarded launches do the same work in no cycles") {
  const RunResult whole = run_to_pass(workload({}, "stencil_f64", "40"));
  const RunResult mixed = run_to_pass(workload({"--fast-forward", "1,3"}, "stencil_f64", "40"));
  CHECK(mixed.number("/totals/lane_ops") == whole.number("/totals/lane_ops"));
  CHECK(2 * mixed.number("/totals/checked_lane_ops") == whole.number("/totals/lane_ops"));
  CHECK(mixed.number("/kernels/2/cycles") == 0);
  CHECK(mixed.number("/kernels/3/cycles") > 0);
  CHECK(mixed.number("/totals/cycles") ==
        mixed.number("/kernels/1/cycles") + mixed.number("/kernels/3/cycles"));
  CHECK(run_to_pass(workload({"--detail", "2,4-"}, "stencil_f64", "40")).stats == mixed.stats);

  const std::string name = whole.text("/kernels/0/name").substr(0, 4);
  const RunResult none = run_to_pass(workload({"--fast-forward", name}, "stencil_f64", "40"));
  CHECK(none.number("/totals/cycles") == 0);

  const RunResult backwards = run(workload({"--detail", "7-3"}, "stencil_f64", "40"));
  CHECK(backwards.status == 2);
  CHECK_THAT(backwards.err, mentions("\"7-3\" names no launch"));
}

TEST_CASE("textures and constants are right across a change of engine") {
  for (const char* launches : {"1-", "2,4,6,8,10,12,14,16"}) {
    run_to_pass(
        {"--engine", "model", "--fast-forward", launches, "tests/e2e/programs/textures.cu"});
  }
}

TEST_CASE("a chip file changes unit counts and lane widths with nothing to rebuild") {
  const TemporaryDir folder;
  const std::string file = folder.path() / "narrow.toml";
  write_file(file, "extends = 'gf100'\nchip.sms = 1\nfp32.lanes = 2\n");
  const RunResult narrow = run_to_pass(workload({"--gpu", file}, "sgemm", "48"));
  const RunResult wide = run_to_pass(workload({"--set", "chip.sms=1"}, "sgemm", "48"));
  CHECK(narrow.text("/gpu") == "narrow");
  CHECK(narrow.number("/totals/checked_lane_ops") == wide.number("/totals/checked_lane_ops"));
  CHECK(narrow.number("/totals/cycles") > wide.number("/totals/cycles"));
}

TEST_CASE("random chips run every workload correctly") {
  const std::vector<std::pair<std::string, Words>> choices = {
      {"chip.sms", {"1", "3", "7"}},
      {"clock.scheduler_divider", {"1", "1", "2", "4"}},
      {"sm.schedulers", {"1", "2", "3", "4"}},
      {"sm.warps", {"12", "24", "60"}},
      {"sm.blocks", {"1", "3", "32"}},
      {"sm.issue_width", {"1", "2"}},
      {"sm.policy", {"greedy_then_oldest", "round_robin"}},
      {"sm.divergence", {"stack", "independent_threads"}},
      {"sm.registers_per_thread", {"24", "40"}},
      {"sm.control_clocks", {"1", "7"}},
      {"sm.memory_lanes", {"4", "32"}},
      {"int32.lanes", {"4", "16", "16", "32"}},
      {"int32.delay", {"0", "0", "3"}},
      {"int32.port", {"control", "core", "int", "sfu"}},
      {"fp32.lanes", {"1", "8", "16"}},
      {"fp32.delay", {"0", "0", "9"}},
      {"fp32.port", {"core", "tensor", "sfu"}},
      {"fp64.delay", {"0", "5"}},
      {"fp64.exclusive", {"true", "false"}},
      {"sfu.delay", {"0", "20"}},
      {"sfu.shared", {"true", "false"}},
      {"sfu.multipliers", {"0", "2", "16"}},
      {"tensor.cores", {"1", "2", "4"}},
      {"tensor.delay", {"0", "4"}},
      {"crossbar.quantum_cycles", {"1", "5", "16"}},
      {"crossbar.credits", {"1", "8", "200"}},
      {"l1.misses", {"1", "64"}},
      {"l1.stores", {"evict", "read_only", "update", "allocate"}},
      {"l2.writes", {"write_back", "write_through", "write_around"}},
      {"l2.write_backs", {"1", "32"}},
      {"dram.queue_entries", {"1", "64"}},
      {"dram.write_batch", {"0", "4", "64"}},
  };
  std::mt19937 random(GENERATE(1, 2, 3, 4, 5, 6, 7, 8));
  Words options = {"--engine", "model", "--gpu", random() % 2 == 0 ? "gf100" : "gv100"};
  for (const auto& [key, values] : choices) {
    options.insert(options.end(), {"--set", key + "=" + values[random() % values.size()]});
  }
  CAPTURE(options);
  run_to_pass(workload(options, "bfs", "600"));
  run_to_pass(workload(options, "histogram", "2000"));
  run_to_pass(workload(options, "saxpy", "1000"));
  run_to_pass(workload(options, "sgemm", "20"));
  run_to_pass(workload(options, "nbody", "70"));
  run_to_pass(workload(options, "reduce", "3000"));
  run_to_pass(workload(options, "stencil_f64", "20"));
  run_to_pass(workload(options, "wmma_gemm", "32"));
}

}  // namespace
}  // namespace warpglass::testing
