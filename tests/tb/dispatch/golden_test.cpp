// Pins the rules of issue on the golden scheduler, and the checker's word for each broken rule.
#include <algorithm>
#include <map>
#include <vector>

#include "tb/benches/dispatch_stimulus.h"
#include "tb/golden/scheduler.h"
#include "tb/lockstep/issue_checker.h"
#include "tests/tb/dispatch/shapes.h"
#include "tests/testing.h"

namespace warpglass::testing {
namespace {

constexpr unsigned kAllPorts = 0xff;

using Window = std::vector<isa::Predecoded>;

isa::DispatchShape round_robin(isa::DispatchShape shape) {
  shape.policy = isa::IssuePolicy::kRoundRobin;
  return shape;
}

// A scheduler whose answers are text: "0+1 - 2" is warps 0 and 1, an empty clock, and warp 2.
class Trace {
 public:
  explicit Trace(const isa::DispatchShape& shape) : unit(shape) {}

  // Decodes these, and lets the clock of their check pass with every port stalled.
  void give(unsigned warp, const Window& window, bool is_new = false) {
    REQUIRE(unit.decode(warp, window, is_new));
    REQUIRE(unit.clock(kAllPorts).empty());
  }

  // The warp's buffer is given this again whenever it issues.
  void stream(unsigned warp, const isa::Predecoded& instruction, bool is_new = false) {
    streams_[warp] = instruction;
    give(warp, {instruction}, is_new);
    give(warp, {instruction});
  }
  void stop(unsigned warp) { streams_.erase(warp); }

  std::string run(unsigned clocks, unsigned stalled_ports = 0) {
    std::string text;
    for (unsigned clock = 0; clock < clocks; ++clock) {
      for (const isa::Issue issue : last) {
        if (streams_.contains(issue.warp))
          unit.decode(issue.warp, {&streams_[issue.warp], 1}, false);
      }
      const auto issues = unit.clock(stalled_ports);
      last.assign(issues.begin(), issues.end());
      std::string warps;
      for (const isa::Issue issue : last) {
        warps += (warps.empty() ? "" : "+") + std::to_string(issue.warp);
      }
      text += (clock == 0 ? "" : " ") + (warps.empty() ? "-" : warps);
    }
    return text;
  }

  golden::Scheduler unit;
  std::vector<isa::Issue> last;

 private:
  std::map<unsigned, isa::Predecoded> streams_;
};

// Whether `second` must wait for that release of `first`.
bool waits(const isa::Footprint& first, const isa::Footprint& second,
           isa::Released what = isa::Released::kResult) {
  Trace trace(kVolta);
  trace.give(0, {{.footprint = first, .ports = 1, .reads_late = what == isa::Released::kSources}});
  REQUIRE(trace.run(1) == "0");
  trace.give(0, {to(kCore, 1, second)});
  if (trace.run(3) == "0 - -") return false;
  trace.unit.release(0, first, what);
  REQUIRE(trace.run(3) == "- 0 -");
  return true;
}

TEST_CASE("A write waits for a late reader of that register") {
  constexpr auto kSources = isa::Released::kSources;
  CHECK(waits(reads(5), writes(5), kSources));
  CHECK(waits({.reads = {{{}, {}, {4, 2}}}}, writes(4, 4), kSources));
  CHECK_FALSE(waits(reads(5), writes(4), kSources));
  CHECK_FALSE(waits(reads(5), reads(5), kSources));
}

TEST_CASE("A warp has as many results in flight as its scoreboard has entries") {
  golden::Scheduler unit(kFermi);
  unsigned taken = 0, issued = 0;
  const auto run = [&] {
    for (unsigned clock = 0; clock < 100; ++clock) {
      const isa::Predecoded load = to(kMemory, 1, writes(taken));
      taken += unit.decode(0, {&load, 1}, false) ? 1 : 0;
      issued += unit.clock(0).size();
    }
  };
  run();
  CHECK(issued == kFermi.write_entries);
  for (const std::uint8_t loaded : {3, 7}) {
    unit.release(0, writes(loaded), isa::Released::kResult);
    run();
  }
  CHECK(issued == kFermi.write_entries + 2);
}

TEST_CASE("The unit says why each warp waits") {
  Trace trace(kTesla);
  trace.give(0, {{.footprint = writes(1), .ports = 1, .is_load = true}});
  trace.give(1, {to(kCore, 1, writes(1))});
  for (const unsigned warp : {0, 1}) trace.give(warp, {to(kCore, 1, reads(1))});
  trace.unit.set_at_barrier(2, true);
  CHECK(trace.run(3) == "0 1 -");
  CHECK(trace.unit.waits().load == 0b01);
  CHECK(trace.unit.waits().result == 0b10);
  CHECK(trace.unit.waits().fetch == 0xffff'fff8);
}

TEST_CASE("An instruction waits for what it reads or writes and for nothing else") {
  CHECK(waits(writes(5), reads(5)));
  CHECK(waits(writes(5), {.reads = {{{}, {}, {4, 2}}}}));
  CHECK(waits(writes(252, 4), reads(254)));
  CHECK(waits(writes(5), writes(4, 4)));
  CHECK(waits({.predicates_written = 4}, {.predicates_read = 6}));
  CHECK(waits({.predicates_written = 4}, {.predicates_written = 4}));
  CHECK_FALSE(waits(writes(5), reads(4)));
  CHECK_FALSE(waits(writes(5), reads(69)));
  CHECK_FALSE(waits(writes(4, 2), writes(6, 2)));
  CHECK_FALSE(waits(reads(5), writes(5)));
  CHECK_FALSE(waits({.predicates_written = 4}, {.reads = {{{2, 1}}}, .predicates_read = 3}));
}

TEST_CASE("Fermi issues two FP32 instructions a clock and one FP64") {
  Trace trace(kFermi);
  const bool is_fp64 = GENERATE(false, true);
  for (unsigned warp = 0; warp < 4; ++warp) trace.stream(warp, is_fp64 ? fp64() : to(kCore));
  CHECK(trace.run(4) == (is_fp64 ? "0 1 0 1" : "0+1 0+1 0+1 0+1"));
}

TEST_CASE("Greedy-then-oldest stays with a warp and then takes the first launched") {
  Trace trace(kTesla);
  trace.give(9, {to(kSfu)}, true);
  trace.give(2, {to(kSfu)}, true);
  trace.stream(5, to(kCore), true);
  CHECK(trace.run(2, 1U << kSfu) == "5 5");
  CHECK(trace.run(2) == "5 5");
  trace.stop(5);
  CHECK(trace.run(1) == "5");

  SECTION("until it stalls") { CHECK(trace.run(3) == "9 2 -"); }
  SECTION("or a new warp takes its slot") {
    trace.stream(5, to(kCore), true);
    CHECK(trace.run(4) == "9 2 5 5");
  }
}

TEST_CASE("Round-robin takes turns and keeps a waiting warp's place") {
  Trace trace(round_robin(kTesla));
  for (const unsigned warp : {0, 1}) trace.stream(warp, to(kSfu, 3));
  trace.stream(2, to(kCore));
  CHECK(trace.run(9) == "0 2 2 1 2 2 0 2 2");
}

TEST_CASE("Schedulers take turns at a shared port, and issue something else between") {
  Trace trace(kFermi);
  for (const unsigned warp : {0, 1}) trace.stream(warp, to(kMemory));
  trace.give(3, {to(GENERATE(kCore, kSfu))});
  CHECK(trace.run(5) == "0+3 1 0 1 0");
}

TEST_CASE("A busy SFU holds up only instructions for the SFU") {
  Trace trace(kFermi);
  for (const unsigned warp : {0, 1}) trace.give(warp, {to(kSfu, 4)});
  trace.stream(2, to(kCore, 2));
  CHECK(trace.run(6) == "0 2 - 2 1 2");
}

TEST_CASE("An exclusive instruction neither starves nor starves others") {
  Trace trace(kFermi);
  SECTION("it waits for the other scheduler's port") {
    trace.stream(1, to(kCore, 3));
    trace.stream(0, fp64());
    CHECK(trace.run(9) == "0 1 - - 0 1 - - 0");
  }
  SECTION("it holds that port everywhere and no other") {
    trace.give(0, {fp64(3)});
    trace.give(1, {to(kCore)});
    trace.give(3, {to(kMemory)});
    CHECK(trace.run(4) == "0 3 - 1");
  }
  SECTION("each scheduler's has its turn, however the others hold that port") {
    for (const unsigned warp : {2, 3}) trace.stream(warp, to(kCore, 2));
    for (const unsigned warp : {0, 1}) trace.give(warp, {fp64()});
    CHECK(trace.run(5) == "0 2+3 - 1 2+3");
  }
}

TEST_CASE("An instruction with two ports takes the lowest that is free") {
  Trace trace(kTesla);
  trace.stream(0, {.ports = 1U << kCore | 1U << kSfu, .hold = 2});
  for (const std::uint8_t port : {kCore, kSfu, kCore, kSfu}) {
    REQUIRE(trace.run(1) == "0");
    CHECK(trace.last[0].port == port);
  }
}

TEST_CASE("Pascal pairs independent instructions for different ports") {
  const auto issued = [](const isa::Predecoded& second) {
    Trace trace(kPascal);
    trace.give(0, {to(kCore, 1, writes(9))});
    trace.run(1);
    trace.give(0, {to(kCore, 1, writes(1)), second});
    return trace.run(1);
  };
  CHECK(issued(to(kMemory, 1, reads(2))) == "0+0");
  CHECK(issued(to(kMemory, 1, reads(1))) == "0");
  CHECK(issued(to(kMemory, 1, writes(0, 2))) == "0");
  CHECK(issued(to(kMemory, 1, reads(9))) == "0");
  CHECK(issued(to(kCore)) == "0");
}

TEST_CASE("Leaving out idle clocks changes no issue") {
  const isa::DispatchShape shape = GENERATE(false, true) ? round_robin(kPascal) : kFermi;
  benches::DispatchStimulus stimulus(
      {1, 1, 4, shape.ports, 0, shape.issue_width, shape.exclusive_port}, 7);
  golden::Scheduler always(shape), skipping(shape);
  unsigned stalled_ports = 0, skipped = 0, differences = 0;
  for (unsigned clock = 0; clock < 30'000; ++clock) {
    benches::DispatchInputs inputs = stimulus.next();
    inputs.apply_to(always);
    benches::DispatchInputs same_inputs = inputs;
    std::erase_if(same_inputs.decodes, [](const auto& decode) { return !decode.is_taken; });
    same_inputs.apply_to(skipping);
    const bool skip = skipping.idle() && same_inputs.decodes.empty() && inputs.releases.empty() &&
                      inputs.stalled_ports == stalled_ports;
    stalled_ports = inputs.stalled_ports;
    const auto issues = always.clock(stalled_ports);
    const bool same =
        skip ? issues.empty() : std::ranges::equal(issues, skipping.clock(stalled_ports));
    differences += same ? 0 : 1;
    skipped += skip ? 1 : 0;
    stimulus.observe(inputs, issues);
  }
  CHECK(differences == 0);
  CHECK(skipped > 1000);
}

TEST_CASE("The checker names the rule that a decision breaks") {
  isa::DispatchShape shape = kFermi;
  shape.issue_width = 2;
  lockstep::IssueChecker checker(shape);
  isa::Predecoded first =
      to(kCore, 20, {.reads = {{{9, 1}}}, .write = {4, 2}, .predicates_written = 8});
  first.reads_late = true;
  checker.decode(0, {&first, 1}, false);
  checker.clock(0, {}, false);
  checker.clock(0, std::vector<isa::Issue>{{0, kCore}}, false);

  // Warp 0 is writing R4, R5 and P3, has yet to read R9, and holds its scheduler's core port.
  const auto verdict = [&](const std::map<unsigned, Window>& decoded,
                           const std::vector<isa::Issue>& issues, unsigned stalled_ports = 0) {
    lockstep::IssueChecker copy = checker;
    for (const auto& [warp, window] : decoded) {
      copy.decode(warp, window, false);
      copy.clock(kAllPorts, {}, false);
    }
    try {
      copy.clock(stalled_ports, issues, false);
    } catch (const lockstep::IssueError& error) {
      CHECK_THAT(error.what(), mentions(fmt::format("warp {} ", error.warp)));
      return std::string(error.what());
    }
    return std::string("correct");
  };
  const auto hazard = [&](const isa::Footprint& footprint) {
    return verdict({{0, {to(kSfu, 1, footprint)}}}, {{0, kSfu}});
  };
  CHECK(hazard(reads(6)) == "correct");
  CHECK(hazard(reads(5)) ==
        "warp 0 issued across a read-after-write hazard on R5, which is still being written");
  CHECK_THAT(hazard(writes(4, 4)), mentions("write-after-write hazard on R4"));
  CHECK_THAT(hazard(writes(8, 2)), mentions("write-after-read hazard on R9"));
  CHECK_THAT(hazard({.predicates_read = 9}), mentions("read-after-write hazard on P3"));
  CHECK_THAT(hazard({.predicates_written = 8}), mentions("write-after-write hazard on P3"));
  CHECK_THAT(
      verdict({{1, {to(kCore, 1, writes(7)), to(kSfu, 1, reads(7))}}}, {{1, kCore}, {1, kSfu}}),
      mentions("R7, which its first instruction writes"));

  CHECK_THAT(verdict({}, {{0, kSfu}}), mentions("not in its buffer"));
  CHECK_THAT(verdict({{2, {to(kCore)}}}, {{2, kCore}}), mentions("busy for 18 more clocks"));
  CHECK_THAT(verdict({{2, {to(kSfu)}}}, {{2, kMemory}}), mentions("cannot execute"));
  CHECK_THAT(verdict({{2, {to(kSfu)}}}, {{2, kSfu}}, 1U << kSfu), mentions("is stalled"));
  CHECK_THAT(verdict({{1, {to(kSfu)}}, {2, {to(kSfu)}}}, {{2, kSfu}, {1, kSfu}}),
             mentions("which warp 2 takes in the same clock"));
  CHECK_THAT(verdict({{1, {to(kSfu)}}, {3, {to(kCore)}}}, {{1, kSfu}, {3, kCore}}),
             mentions("beside warp 1 of the same scheduler"));
  CHECK_THAT(verdict({{1, {fp64()}}, {2, {to(kSfu)}}}, {{2, kSfu}, {1, kCore}}),
             mentions("but not alone"));
  CHECK_THAT(verdict({{1, {fp64()}}}, {{1, kCore}}), mentions("while scheduler 0 holds port 1"));

  CHECK(
      verdict({{1, {to(kCore)}}, {3, {to(kCore)}}}, {{3, kCore}}) ==
      "warp 1 missed its turn: the dispatch unit issued warp 3 to port 1, and the golden "
      "scheduler warp 1 to port 1 (a policy of your own belongs in a warp_policy.sv under --rtl)");
  CHECK_THROWS_WITH(checker.clock(0, {}, true), mentions("says that it is idle"));
}

}  // namespace
}  // namespace warpglass::testing
