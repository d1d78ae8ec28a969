// How `run` ends: the status, the messages and the statistics after each kind of trouble.
#include <csignal>

#include "tests/e2e/warpglass.h"

namespace warpglass::testing {
namespace {

const std::string kEndings = "tests/e2e/programs/endings.cu";

RunResult end_by(const std::string& ending, const std::string& engine = "rtl") {
  return run({"--engine", engine, kEndings, "--", ending});
}

std::string errors_seen(const std::string& launch, const std::string& afterwards) {
  return "launch: " + launch + "\nwait: " + afterwards + "\nlater: " + afterwards + "\n";
}

TEST_CASE("a stray write is a fault and a sticky error") {
  const RunResult result = end_by("stray", GENERATE("rtl", "model", "functional"));
  CHECK(result.status == 3);
  CHECK(result.out == errors_seen("cudaSuccess", "cudaErrorIllegalAddress"));
  CHECK_THAT(result.err, mentions(place_of(kEndings, "the store")) &&
                             mentions("store(int*, int)") && mentions("block (1,0,0)") &&
                             mentions("thread (5,0,0)"));
  CHECK(result.text("/outcome") == "bad_address");
  CHECK(result.text("/kernels/0/name") == "store(int*, int)");
}

TEST_CASE("a fault sets the status whatever the host does next") {
  const RunResult result = end_by(GENERATE("stray, abort", "stray, loop", "stray, reset"));
  CHECK(result.status == 3);
  CHECK(result.text("/outcome") == "bad_address");
}

TEST_CASE("a reset after a fault gives a working device") {
  const RunResult result = end_by("stray, reset");
  CHECK(result.out.ends_with("counted to 4\n"));
  CHECK(result.text("/kernels/1/name") == "count(int volatile*, int)");
}

TEST_CASE("a misaligned access is a fault") {
  const RunResult result = end_by("misaligned");
  CHECK(result.status == 3);
  CHECK(result.out == errors_seen("cudaSuccess", "cudaErrorMisalignedAddress"));
  CHECK_THAT(result.err, mentions(place_of(kEndings, "the store")));
}

TEST_CASE("a fault inside a CUDA header is placed in the user's file") {
  const RunResult result = end_by("wild");
  CHECK(result.status == 3);
  CHECK_THAT(result.err, mentions(place_of(kEndings, "the atomic")));
}

TEST_CASE("a read just outside an allocation is one warning") {
  const RunResult result = end_by("overread");
  CHECK(result.status == 0);
  CHECK(result.out == errors_seen("cudaSuccess", "cudaSuccess"));
  REQUIRE_THAT(result.err, mentions(place_of(kEndings, "the load")));
  CHECK(result.err.find(place_of(kEndings, "the load")) ==
        result.err.rfind(place_of(kEndings, "the load")));
}

TEST_CASE("a device assertion is only a CUDA error") {
  const RunResult result = end_by("assert");
  CHECK(result.status == 0);
  CHECK(result.out == errors_seen("cudaSuccess", "cudaErrorAssert"));
  CHECK_THAT(result.err, mentions(place_of(kEndings, "the assertion") +
                                  ": void insist(int): block: [0,0,0], thread: [3,0,0] Assertion "
                                  "`threadIdx.x < limit` failed."));
  CHECK(result.text("/outcome") == "assertion");
}

TEST_CASE("a launch that cannot fit is explained and leaves the device working") {
  const RunResult result = end_by("misfit");
  CHECK(result.status == 0);
  CHECK(result.out == errors_seen("cudaErrorInvalidConfiguration", "cudaSuccess"));
  CHECK_THAT(result.err, mentions(place_of(kEndings, "the launch")) &&
                             mentions("store(int*, int)") && mentions("4096"));
}

TEST_CASE("the cycle limit is a fault") {
  const RunResult result = run({"--max-cycles", "20000", kEndings, "--", "long"});
  CHECK(result.status == 3);
  CHECK(result.out == errors_seen("cudaSuccess", "cudaErrorLaunchTimeout"));
  CHECK(result.text("/outcome") == "cycle_limit");
}

TEST_CASE("a signal gives 128 plus its number, and leaves the statistics so far") {
  const auto [ending, signal] = GENERATE(table<std::string, int>(
      {{"host crash", SIGSEGV}, {"host crash in a copy", SIGSEGV}, {"host interrupt", SIGINT}}));
  const RunResult result = end_by(ending, "model");
  CHECK(result.status == 128 + signal);
  CHECK(result.text("/outcome") == "interrupted");
  CHECK(result.number("/kernels/19/cycles") > 0);
  CHECK_THAT(result.err, mentions("count(int volatile*, int)"));
}

TEST_CASE("an interrupt stops a kernel that is running") {
  const RunResult result = end_by("interrupt", GENERATE("model", "functional"));
  CHECK(result.status == 128 + SIGINT);
  CHECK(result.text("/outcome") == "interrupted");
  CHECK(result.number("/kernels/0/warp_instructions") > 0);
}

TEST_CASE("a host that skips its exit handlers has all its launches counted") {
  const RunResult result = end_by("host exit", "model");
  CHECK(result.text("/outcome") == "ok");
  CHECK(result.number("/kernels/19/cycles") > 0);
}

TEST_CASE("a host that is killed leaves earlier statistics") {
  const RunResult result = end_by("host killed", "model");
  CHECK(result.text("/outcome") == "interrupted");
  CHECK(result.number("/totals/cycles") > 0);
}

TEST_CASE("many launches that print much take bounded memory, and are all counted", "[footprint]") {
  const RunResult result = end_by("many", "functional");
  CHECK(result.status == 0);
  CHECK(result.number("/kernels/10000/launches") == 5'000);
  CHECK(result.number("/totals/warp_instructions") ==
        15'000 * result.number("/kernels/0/warp_instructions"));
}

TEST_CASE("a use after free is a fault") {
  const RunResult result = end_by("freed", "functional");
  CHECK(result.status == 3);
  CHECK_THAT(result.err, mentions(place_of(kEndings, "the atomic")) && mentions("freed"));
}

TEST_CASE("a stack overflow is a fault, which a larger limit avoids") {
  const RunResult result = end_by("deep", "functional");
  CHECK(result.status == 3);
  CHECK_THAT(result.err, mentions("stack overflow") && mentions(kEndings + ":"));
  CHECK_THAT(end_by("deep, with room", "functional").out, mentions("depth 900"));
}

TEST_CASE("divergent barriers, races and uninitialised reads are warnings") {
  const auto [gpu, engine] =
      GENERATE(table<std::string, std::string>({{"gf100", "model"}, {"gv100", "functional"}}));
  const auto warnings = [gpu = gpu, engine = engine](const std::string& ending) {
    const RunResult result = run({"--gpu", gpu, "--engine", engine, "--sanitize",
                                  "races,uninitialised", kEndings, "--", ending});
    CHECK(result.status == 0);
    return result.err;
  };
  const std::string barrier = place_of(kEndings, "the skipped barrier");
  const std::string first = place_of(kEndings, "the first use"),
                    second = place_of(kEndings, "the second use");
  CHECK_THAT(warnings("orderly"), !mentions("warning"));
  CHECK_THAT(warnings("divergent lanes"),
             mentions(barrier + ": divergent barrier: thread (5,0,0)"));
  CHECK_THAT(warnings("divergent warps"), mentions("divergent barrier") && mentions(barrier));
  CHECK_THAT(warnings("race"), mentions("racing") && mentions(first) && mentions(second));
  CHECK_THAT(warnings("unwritten"),
             mentions(first + ": uninitialised read of 4 bytes of global") &&
                 mentions(second + ": uninitialised read of 4 bytes of shared") &&
                 !mentions("racing"));
}

TEST_CASE("kernels queued at exit or by a destructor run to their end") {
  const RunResult result = end_by("queued");
  CHECK(result.status == 7);
  CHECK(result.out == "counted to 2\ncounted to 3\n");
  CHECK(result.number("/kernels/0/cycles") + result.number("/kernels/1/cycles") ==
        result.number("/totals/cycles"));
}

TEST_CASE("a host may wait for a host function without calling CUDA") {
  const RunResult result = end_by("await");
  CHECK(result.status == 0);
  CHECK_THAT(result.out,
             mentions("counted to 570\nhost function\ncounted to 600\nhost function\n"));
  CHECK_THAT(result.err, mentions("the device runs by itself"));
}

TEST_CASE("a host that waits for a host function after a fault is stopped") {
  const RunResult result = end_by("stray, await", "functional");
  CHECK(result.status == 3);
  CHECK(result.text("/outcome") == "bad_address");
  CHECK_THAT(result.err, mentions("waits for a host function after"));
}

TEST_CASE("the streams and the arguments are the program's") {
  const ProcessResult result = warpglass({"run", kEndings, "--", "echo", "--gpu x"}, "q");
  CHECK(result.status == 0);
  CHECK(result.out == "q --gpu x");
}

TEST_CASE("a tensor instruction is refused on a chip without tensor cores") {
  const RunResult result = run({"examples/workloads/wmma_gemm.cu", "--", "16"});
  CHECK(result.status == 3);
  CHECK(result.text("/outcome") == "unsupported_instruction");
  CHECK_THAT(result.err, mentions("wmma_gemm.cu:") && mentions("gv100"));
}

}  // namespace
}  // namespace warpglass::testing
