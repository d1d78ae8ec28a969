// The runtime's rules: streams, captures, the host's threads, and what a run may take of the host.
#include <algorithm>
#include <csignal>
#include <regex>

#include "tests/e2e/warpglass.h"

namespace warpglass::testing {
namespace {

const std::string kRules = "tests/e2e/programs/runtime_rules.cu";
const std::string kHostThreads = "tests/e2e/programs/host_threads.cu";
const std::string kMayDiffer = "cycles may differ from run to run";

RunResult run_host_threads(const std::string& engine, const std::string& kind) {
  return run({"--engine", engine, kHostThreads, "--", kind});
}

TEST_CASE("the runtime keeps CUDA's rules for streams, copies and capture") {
  const auto [gpu, attributes] =
      GENERATE(table<std::string, std::string>({{"gv100", "2 copy engines, L1 1, FP64 at 1/2"},
                                                {"gf100", "1 copy engines, L1 1, FP64 at 1/2"}}));
  const RunResult result = run_to_pass({"--gpu", gpu, "--engine", "model", kRules});
  CHECK_THAT(result.out, mentions(attributes));
  CHECK_THAT(result.err, mentions("a child of fork()") && !mentions(kMayDiffer));
}

TEST_CASE("stream 0 may be each thread's own") {
  run_to_pass({"--engine", "model", "-D", "CUDA_API_PER_THREAD_DEFAULT_STREAM", kRules});
}

TEST_CASE("each function has the name that NVIDIA's header gives it for a thread's own stream") {
  const std::string nvcc = run_process({{"sh", "-c", "command -v nvcc"}}).out;
  const auto header = std::filesystem::path(nvcc).parent_path() / "../include/cuda_runtime_api.h";
  SKIP_UNLESS(std::filesystem::exists(header), "nvcc is absent");
  const std::string text = read_file(header),
                    exported = run_process({{"nm", "-D", install_dir() / "lib/libcudart.so"}}).out;
  const std::regex renamed(R"(__CUDART_API_PT(DS|SZ)\((cuda\w+)\))");
  unsigned ours = 0;
  for (std::sregex_iterator each(text.begin(), text.end(), renamed), end; each != end; ++each) {
    const std::string name = ' ' + each->str(2);
    if (exported.find(name + '@') == std::string::npos) continue;
    CAPTURE(name);
    CHECK(exported.find(name + (each->str(1) == "DS" ? "_ptds@" : "_ptsz@")) != std::string::npos);
    ++ours;
  }
  CHECK(ours > 40);
}

TEST_CASE("the host may watch and release a running kernel, and the run says that it raced") {
  const auto [engine, kind] =
      GENERATE(table<std::string, std::string>({{"model", "second-thread"},
                                                {"functional", "second-thread"},
                                                {"model", "spin"},
                                                {"functional", "gate"}}));
  CHECK_THAT(run_to_pass({"--engine", engine, kHostThreads, "--", kind}).err, mentions(kMayDiffer));
}

TEST_CASE("a second thread may release a kernel on a shared chip") {
  const ProcessResult result = warpglass({"mps", "--gpu", "gv100", "--engine", "functional",
                                          "--copies", "2", kHostThreads, "--", "second-thread"});
  CAPTURE(result.out, result.err);
  CHECK(result.status == 0);
}

TEST_CASE("a host function may release a kernel") {
  run_to_pass({"--engine", "model", kHostThreads, "--", "released-by-function"});
}

TEST_CASE("a kernel that no thread releases is a deadlock") {
  const RunResult result = run_host_threads("functional", GENERATE("never-released", "bystander"));
  CHECK(result.text("/outcome") == "deadlock");
  CHECK_THAT(result.err, mentions(place_of(kHostThreads, "the poll") + ": spinning"));
}

TEST_CASE("a second thread, or a host that is long busy, changes no cycle") {
  const RunResult watched = run_host_threads("model", GENERATE("watched", "busy"));
  CHECK(watched.number("/totals/cycles") ==
        run_host_threads("model", "alone").number("/totals/cycles"));
  CHECK_THAT(watched.err, !mentions(kMayDiffer));
}

TEST_CASE("a device pointer that the host follows is named, with its line") {
  const RunResult read = run_host_threads("functional", "read");
  CHECK(read.status == 128 + SIGSEGV);
  CHECK_THAT(read.err, mentions(place_of(kHostThreads, "the host's read") + ": the host ") &&
                           mentions("a device pointer") && mentions("byte 12 of 256"));
  CHECK_THAT(run_host_threads("functional", "write").err,
             mentions(place_of(kHostThreads, "the host's write") + ": the host "));
  CHECK_THAT(run_host_threads("functional", "read-beside").err,
             mentions(place_of(kHostThreads, "the other thread's read") + ": the host "));
}

TEST_CASE("a callback behind a kernel that faults gets the error") {
  CHECK_THAT(run_host_threads("functional", "callbacks").out, mentions("got 0, got 700, then 700"));
}

TEST_CASE("a block with too many registers is told what would fit") {
  CHECK_THAT(run_host_threads("functional", "hungry").err,
             mentions("at most 512 threads") && mentions("__launch_bounds__(1024)") &&
                 mentions("-maxrregcount=32"));
}

TEST_CASE("the L2 trace and the waves go on after a reset") {
  const TemporaryDir dir;
  const RunResult result =
      run_to_pass({"--l2-trace", dir.path() / "l2.csv", "--waves", dir.path() / "waves.fst",
                   "--waves-cycles", "1000000", kHostThreads, "--", "resets"});
  std::uint64_t accesses = 0;
  for (const std::string kernel : {"/kernels/0", "/kernels/1"}) {
    accesses += result.number(kernel + "/l2/hits") + result.number(kernel + "/l2/misses");
  }
  const std::string trace = read_file(dir.path() / "l2.csv");
  CHECK(std::uint64_t(std::ranges::count(trace, '\n')) == 1 + accesses);
  CHECK(std::regex_search(trace, std::regex(R"(\n\d+,1,)")));
  CHECK_THAT(run_process({{"fst2vcd", dir.path() / "waves.fst"}}).out, mentions("+0xdc]"));
}

ProcessResult run_with_few_addresses(const std::string& gpu, const std::string& engine,
                                     const std::string& megabytes) {
  return run_process(
      {.arguments = {"sh", "-c", R"(ulimit -v 4000000 && exec "$@")", "sh",
                     install_dir() / "bin/warpglass", "run", "--gpu", gpu, "--engine", engine,
                     "--threads", "4", kHostThreads, "--", "megabytes", megabytes},
       .directory = source_dir()});
}

TEST_CASE("a chip may have more memory than the process has addresses") {
  const auto [gpu, engine] = GENERATE(table<std::string, std::string>(
      {{"gv100", "rtl"}, {"gp100", "model"}, {"gv100", "functional"}}));
  const ProcessResult result = run_with_few_addresses(gpu, engine, "32");
  CAPTURE(result.err);
  CHECK(result.status == 0);
}

TEST_CASE("running out of the host's memory is explained") {
  const ProcessResult result = run_with_few_addresses("gv100", "functional", "6000");
  CHECK(result.status == 2);
  CHECK_THAT(result.err, mentions("run out of this computer's memory") && mentions("3906 MB"));
}

TEST_CASE("a program may have very many streams, events and allocations") {
  run_to_pass({"--engine", "functional", kHostThreads, "--", "many", "20000"});
}

}  // namespace
}  // namespace warpglass::testing
