// --rtl-sms: whole SMs in RTL give the modelled ones' answers and messages. Every test here uses
// gf100's SM, so that it is verilated once.
#include <set>
#include <sstream>

#include "tests/e2e/warpglass.h"
#include "tests/planted_fault.h"

namespace warpglass::testing {
namespace {

const std::string kBarrierListing = "examples/sass/barrier.sass";
const std::string kPortsProgram = "tests/e2e/programs/rtl_ports.cu";

// On a chip of two SMs. `how` says what they are.
Words on_two_sms(const Words& how, const Words& rest) {
  Words words = {"--set", "chip.sms=2", "--set", "chip.gpcs=1", "--set", "launch.latency_cycles=0"};
  words.insert(words.end(), how.begin(), how.end());
  words.insert(words.end(), rest.begin(), rest.end());
  return words;
}
Words on_rtl_sms(const Words& rest) { return on_two_sms({"--rtl-sms", "all"}, rest); }
Words on_modelled_sms(const Words& rest) { return on_two_sms({"--engine", "model"}, rest); }

Words after(const std::string& command, Words words) {
  words.insert(words.begin(), command);
  return words;
}

RunResult pass_on_rtl_sms(const Words& words, const std::string& verdict = "ok") {
  CAPTURE(words);
  RunResult result = run_to_pass(on_rtl_sms(words));
  const std::uint64_t instructions = result.number("/totals/warp_instructions");
  CHECK(result.number("/totals/rtl_sm_warp_instructions") == instructions);
  CHECK(result.number("/totals/retired_checked") == instructions);
  CHECK_THAT(result.err, mentions("rtl engine: " + verdict) && !mentions("more slowly"));
  return result;
}

// Each line that starts with a place in the program, up to any address in it.
std::set<std::string> diagnoses_in(const std::string& err) {
  std::set<std::string> lines;
  std::istringstream text(err);
  for (std::string line; std::getline(text, line);) {
    if (line.find(".cu:") != std::string::npos) lines.insert(line.substr(0, line.find(" 0x")));
  }
  return lines;
}

void check_same_diagnosis(const Words& words) {
  CAPTURE(words);
  const RunResult rtl = run(on_rtl_sms(words)), model = run(on_modelled_sms(words));
  CHECK(!diagnoses_in(model.err).empty());
  CHECK(diagnoses_in(rtl.err) == diagnoses_in(model.err));
  CHECK(rtl.status == model.status);
  CHECK(rtl.text("/outcome") == model.text("/outcome"));
}

TEST_CASE("RTL SMs: every workload passes, with each retirement checked") {
  for (const auto& [name, size] : {std::pair<std::string, std::string>{"saxpy", "4097"},
                                   {"sgemm", "33"},
                                   {"reduce", "2049"},
                                   {"bfs", "515"},
                                   {"histogram", "5003"},
                                   {"nbody", "67"},
                                   {"stencil_f64", "19"}}) {
    pass_on_rtl_sms({"examples/workloads/" + name + ".cu", "--", size});
  }
}

TEST_CASE("RTL SMs: random programs pass") {
  const ProcessResult result = warpglass({"verify", "sm", "--count", "50000"});
  CAPTURE(result.out, result.err);
  CHECK(result.status == 0);
}

TEST_CASE("RTL SMs: the host's memory, the mailbox and textures are served") {
  const RunResult ports = pass_on_rtl_sms({kPortsProgram});
  CHECK(ports.out == "abcdefg 5!\nPASS\n");
  CHECK(diagnoses_in(ports.err).empty());
  const RunResult textures = pass_on_rtl_sms({"tests/e2e/programs/textures.cu"},
                                             "finished, with 2 of its CUDA calls refused");
  CHECK(textures.number("/counters/texture.instructions") > 0);
}

TEST_CASE("RTL SMs: one runs beside modelled ones, and no check or thread changes a cycle") {
  const auto run_with = [](Words how) {
    how.insert(how.end(), {"--rtl-sms", "1"});
    return run_to_pass(on_two_sms(how, {"examples/workloads/bfs.cu", "--", "515"}));
  };
  const RunResult plain = run_with({}), unchecked = run_with({"--no-check"}),
                  all = run_with({"--check-retirement"});
  const std::uint64_t on_rtl = plain.number("/totals/rtl_sm_warp_instructions");
  CHECK(on_rtl > 0);
  CHECK(on_rtl < plain.number("/totals/warp_instructions"));
  CHECK(plain.number("/totals/retired_checked") == on_rtl);
  CHECK(plain.number("/counters/lockstep.retirements") == on_rtl);
  CHECK(unchecked.number("/totals/retired_checked") == 0);
  CHECK(all.number("/totals/retired_checked") == on_rtl);
  CHECK(all.number("/counters/lockstep.retirements") == all.number("/totals/warp_instructions"));
  for (const RunResult& other : {unchecked, all}) {
    CHECK(other.out == plain.out);
    CHECK(other.number("/totals/cycles") == plain.number("/totals/cycles"));
  }
  CHECK(run_with({"--threads", "2"}).stats == plain.stats);
}

TEST_CASE("RTL SMs: their counters agree with the model's where timing plays no part") {
  const Words sgemm = {"examples/workloads/sgemm.cu", "--", "33"};
  const RunResult rtl = run_to_pass(on_rtl_sms(sgemm)), model = run_to_pass(on_modelled_sms(sgemm));
  for (const char* key :
       {"/totals/warp_instructions", "/totals/thread_instructions", "/totals/lane_ops",
        "/counters/fp32.instructions", "/counters/shared.accesses", "/counters/shared.passes",
        "/counters/l1.global_accesses"}) {
    CAPTURE(key);
    CHECK(rtl.number(key) == model.number(key));
  }
  CHECK(rtl.number("/counters/l1.global_requests") + rtl.number("/counters/shared.passes") ==
        rtl.number("/counters/l1.global_accesses") + rtl.number("/counters/shared.accesses") +
            rtl.number("/counters/sm.replays"));
  CHECK(rtl.number("/kernels/0/l1/hits") == rtl.number("/counters/l1.hits"));
  CHECK(rtl.number("/counters/l1.misses") > 0);
}

TEST_CASE("RTL SMs: faults, warnings and deadlocks are named as the model names them") {
  const std::string endings = "tests/e2e/programs/endings.cu";
  for (const char* ending : {"stray", "misaligned", "wild", "overread", "assert", "deep"}) {
    check_same_diagnosis({endings, "--", ending});
  }
  check_same_diagnosis({"--no-check", endings, "--", "stray"});
  check_same_diagnosis({"--sanitize", "races", endings, "--", "race"});
  check_same_diagnosis({"tests/e2e/programs/mistakes.cu"});
  for (const char* wait : {"two barriers", "flag behind barrier", "starved"}) {
    check_same_diagnosis({"tests/e2e/programs/waiting.cu", "--", wait});
  }
  const RunResult endless = run(on_rtl_sms({"--max-cycles", "3000", endings, "--", "long"}));
  CHECK(endless.text("/outcome") == "cycle_limit");
  CHECK_THAT(endless.err, mentions("endings.cu:"));
}

TEST_CASE("RTL SMs: shaders draw the same picture") {
  const TemporaryDir dir;
  const auto draw = [&](const auto& on, const char* name) {
    const ProcessResult result = warpglass(
        after("render",
              on({"--size", "48x32", "-o", dir.path() / name, "examples/scenes/textured.toml"})));
    CAPTURE(result.err);
    REQUIRE(result.status == 0);
    return std::pair(read_file(dir.path() / name), result.err);
  };
  const auto [picture, summary] = draw(on_rtl_sms, "rtl.ppm");
  CHECK(picture == draw(on_modelled_sms, "model.ppm").first);
  CHECK_THAT(summary, mentions("retired on whole RTL SMs"));
}

TEST_CASE("RTL SMs: a report changes no cycle, and counts every instruction") {
  const TemporaryDir dir;
  const Words reduce = {"examples/workloads/reduce.cu", "--", "2049"};
  Words watched = {"--profile", "--report", dir.path() / "page.html"};
  watched.insert(watched.end(), reduce.begin(), reduce.end());
  const RunResult result = pass_on_rtl_sms(watched);
  CHECK(result.number("/totals/cycles") == run(on_rtl_sms(reduce)).number("/totals/cycles"));
  CHECK(result.number("/profile/kernels/0/warp_instructions") ==
        result.number("/totals/warp_instructions"));
  CHECK_THAT(read_file(dir.path() / "page.html"), mentions("reduce.cu"));
}

TEST_CASE("RTL SMs: the debugger steps by retired instruction, and prints registers") {
  const ProcessResult result = warpglass(after("debug", on_rtl_sms({kBarrierListing})),
                                         "tbreak *5 thread 35\ncontinue\nprint R5 s32\n"
                                         "step\nx shared 0x8c 1 f32\ndetach\n");
  CAPTURE(result.err);
  CHECK(result.status == 0);
  CHECK_THAT(result.out, mentions("0005  SHL R5, R0") && mentions("retires in lanes ffffffff") &&
                             mentions("lane  0: 128 132 136 140"));
}

TEST_CASE("RTL SMs: what cannot be is refused, by its key") {
  const auto refusal = [](Words words) {
    words.push_back(kBarrierListing);
    const RunResult result = run(words);
    CHECK(result.status == 2);
    return result.err;
  };
  CHECK_THAT(refusal({"--rtl-sms", "1", "--gpu", "gv100"}),
             mentions("sm.divergence = independent_threads") && mentions("tensor.cores = 2"));
  CHECK_THAT(refusal({"--rtl-sms", "17"}), mentions("gf100 has 16 SMs"));
  CHECK_THAT(refusal({"--rtl-sms", "some"}), mentions("--rtl-sms"));
  CHECK_THAT(refusal({"--rtl-sms", "all", "--engine", "model"}), mentions("needs --engine rtl"));
}

TEST_CASE("RTL SMs: a file that only a whole SM uses turns one on") {
  const PlantedFault changed("sm/service_buses.sv", "endmodule", "wire unused_own;\nendmodule");
  // The listing is refused before anything is verilated.
  write_file(changed.path() / "bad.sass", "NO_SUCH_OPCODE\n");
  const RunResult result = run({"--rtl", changed.path(), changed.path() / "bad.sass"});
  CHECK_THAT(result.err, mentions("service_buses.sv, so SM 0 runs as RTL") &&
                             mentions("using " + (changed.path() / "service_buses.sv").string()));
}

TEST_CASE("a chip without FP64 faults only where a program uses it") {
  const Words chip = {"--engine", "model", "--set", "fp64.lanes=0"};
  run_to_pass(on_two_sms(chip, {"examples/workloads/saxpy.cu", "--", "100"}));
  const RunResult result = run(on_two_sms(chip, {"examples/workloads/stencil_f64.cu", "--", "19"}));
  CHECK(result.text("/outcome") == "unsupported_instruction");
  CHECK_THAT(result.err, mentions("stencil_f64.cu:") && mentions("fp64.lanes is 0"));
}

// Each of these verilates the SM again, so they run only by name.
TEST_CASE("RTL SMs: wrong RTL is located, and without the check it changes the answer",
          "[.sm-faults]") {
  const PlantedFault fault("sm/control/special_unit.sv", "low = word_t'(s4_ids_q[l]);",
                           "low = word_t'(s4_ids_q[l]) ^ word_t'(l == 7);");
  const RunResult checked = run({"--rtl", fault.path(), kBarrierListing});
  CHECK(checked.status == 4);
  CHECK_THAT(checked.err, mentions("barrier.sass:") && mentions("SM 0, warp 0") &&
                              mentions("expected") && mentions("--waves"));
  const RunResult unchecked = run({"--rtl", fault.path(), "--no-check", kBarrierListing});
  CHECK(unchecked.status == 1);
}

TEST_CASE("RTL SMs: waves show the SM's blocks, and what they take", "[.campaign]") {
  const TemporaryDir dir;
  REQUIRE(run(on_rtl_sms({"--waves", dir.path() / "sm.fst", kBarrierListing})).status == 0);
  CHECK(std::filesystem::file_size(dir.path() / "sm.fst") > 10'000);
  CHECK_THAT(read_file(dir.path() / "sm.gtkw"), mentions("sm0.rtl.issued_0"));
}

}  // namespace
}  // namespace warpglass::testing
