// The bench of `load_store_unit`: a few directed tests of its timing, and then random traffic.
//
//   lsu_stimulus ─▶ lsu_harness ◀─▶ the unit
//        │             │   ▲
//        ▼             ▼   └─ lsu_memories: the L1 and the banks
//   lsu_model ───▶ lsu_checker ─▶ lsu_coverage
#include <algorithm>

#include "base/support/errors.h"
#include "tb/benches/sm/lsu_harness.h"
#include "tb/benches/sm/lsu_stimulus.h"
#include "tb/benches/sm/sm_bench.h"

namespace warpglass::benches {
namespace lsu {
namespace {

using isa::Opcode;
using isa::Space;

constexpr unsigned kClocksElsewhere = 5;    // of a load's latency
constexpr unsigned kLeastLoadLatency = 18;  // that the unit must be able to meet
constexpr unsigned kLeastPendingLoads = 100;
constexpr std::uint64_t kDirectedCases = 1000;  // a run of fewer has only random traffic

class Bench {
 public:
  Bench(const SmDut& dut, const Plan& plan, Result& result)
      : shape_(dut.shape),
        plan_(plan),
        result_(result),
        random_(plan.seed),
        model_(shape_.warps),
        stimulus_(random_, model_, shape_.warps),
        bins_(result.coverage),
        harness_(dut, plan, result, model_, bins_) {}

  void run() {
    if (plan_.count >= kDirectedCases) {
      start_all_warps(true);
      for (const Space space : {Space::kShared, Space::kGlobal}) {
        test_latency(space);
        test_rate(space);
      }
      test_hits_under_misses();
      test_spill_past_results();
    }
    start_all_warps(false);
    while (result_.cases < plan_.count) run_random_traffic();
  }

 private:
  void start_all_warps(bool is_roomy) {
    for (unsigned warp = 0; warp < shape_.warps; ++warp) {
      harness_.start(stimulus_.start(warp, is_roomy));
      harness_.clock();
    }
  }

  void issue(const Instruction& instruction) {
    harness_.offer(instruction);
    while (harness_.is_offering()) harness_.clock();
  }

  void wait(unsigned clocks) {
    for (unsigned clock = 0; clock < clocks; ++clock) harness_.clock();
  }

  void drain() {
    while (in_flight() != 0 || harness_.checker().has_transfer()) harness_.clock();
  }

  std::size_t in_flight() const { return harness_.checker().in_flight(); }
  unsigned load_clocks() const { return std::max(shape_.load_latency, kLeastLoadLatency); }
  static const char* name_of(Space space) { return space == Space::kShared ? "shared" : "global"; }

  void test_latency(Space space) {
    issue(stimulus_.plain(Opcode::LD, space));
    drain();
    const std::uint64_t latency = harness_.latency() + kClocksElsewhere;
    if (latency >= shape_.load_latency && latency <= load_clocks()) return;
    throw RtlError("a {} load that waits for nothing takes {} clocks, and LoadLatency leaves it {}",
                   name_of(space), harness_.latency(), load_clocks() - kClocksElsewhere);
  }

  void test_rate(Space space) {
    constexpr unsigned kAccesses = 100;
    const std::uint64_t began = harness_.now();
    for (unsigned i = 0; i < kAccesses; ++i) {
      issue(stimulus_.plain(random_.pick({Opcode::LD, Opcode::ST}), space));
    }
    drain();
    if (harness_.now() - began <= kAccesses + load_clocks()) return;
    throw RtlError("{} {} accesses of one pass take {} clocks, and should go at one a clock",
                   kAccesses, name_of(space), harness_.now() - began);
  }

  void test_hits_under_misses() {
    const unsigned ample = 10 * kLeastPendingLoads + 10 * load_clocks();
    harness_.conditions = {.misses = 100, .least_miss_clocks = ample, .most_miss_clocks = ample};
    for (unsigned i = 0; i < kLeastPendingLoads; ++i) {
      issue(stimulus_.plain(Opcode::LD, Space::kGlobal));
    }
    wait(load_clocks());
    harness_.conditions = {};
    for (const Space space : {Space::kGlobal, Space::kShared}) {
      issue(stimulus_.plain(Opcode::LD, space));
    }
    wait(2 * load_clocks());
    if (harness_.unanswered() != kLeastPendingLoads || in_flight() != kLeastPendingLoads) {
      throw RtlError("a hit and a shared load do not get past {} misses", kLeastPendingLoads);
    }
    // And now until it has no room for more.
    harness_.conditions = {.misses = 100, .least_miss_clocks = ample, .most_miss_clocks = ample};
    for (unsigned i = 0; i < kLeastPendingLoads; ++i) {
      issue(stimulus_.plain(Opcode::LD, Space::kGlobal));
    }
    drain();
  }

  // The watchdog fails it if the transfer does not end.
  void test_spill_past_results() {
    harness_.conditions = {.result_stalls = 100};
    while (!harness_.is_offering()) {
      harness_.offer(stimulus_.plain(Opcode::LD, Space::kShared));
      wait(2);
    }
    Transfer transfer = stimulus_.transfer();
    for (unsigned tries = 0; transfer.overflows && tries < 100; ++tries) {
      transfer = stimulus_.transfer();
    }
    harness_.offer(transfer);
    while (harness_.checker().has_transfer()) harness_.clock();
    bins_.sample(Situation::kSpillPassesBlockedResults, !transfer.overflows);
    harness_.conditions = {};
    drain();
  }

  // A burst, under conditions of its own. Short ones let the checker count passes exactly.
  void run_random_traffic() {
    const auto stalls = [this] { return random_.pick({0U, 0U, 0U, 20U, 70U}); };
    harness_.conditions = {.line_stalls = stalls(),
                           .bank_stalls = stalls(),
                           .result_stalls = stalls(),
                           .host_stalls = random_.pick({0U, 90U}),
                           .misses = random_.pick({0U, 30U, 100U}),
                           .most_miss_clocks = random_.pick({8U, 40U, 200U})};
    const unsigned gap = random_.pick({1U, 1U, 4U, 16U});
    const bool heeds_full = !random_.one_in(4);
    std::uint64_t left = std::min<std::uint64_t>(random_.pick({1U, 1U, 1U, 1U, 3U, 20U, 100U}),
                                                 plan_.count - result_.cases);
    while (left != 0) {
      const unsigned warp = random_.below(shape_.warps);
      if (random_.one_in(16) && harness_.checker().is_quiet(warp)) {
        harness_.start(stimulus_.start(warp, false));
      } else if (random_.one_in(64) && !harness_.checker().has_transfer()) {
        harness_.offer(stimulus_.transfer());
      } else if (!harness_.is_offering() && !(heeds_full && harness_.is_full()) &&
                 random_.one_in(gap)) {
        harness_.offer(stimulus_.any());
        --left;
      }
      harness_.clock();
    }
    drain();
  }

  const sm_pins::Shape& shape_;
  const Plan& plan_;
  Result& result_;
  Random random_;
  Model model_;
  Stimulus stimulus_;
  Bins bins_;
  Harness harness_;
};

}  // namespace
}  // namespace lsu

extern const SmBench kLoadStoreUnitBench = {
    "load_store_unit", "instructions", 10'000,
    [](const sm_pins::Shape& shape) {
      return shape.design("load_store_unit", {"Warps", "QueueEntries", "LoadLatency"});
    },
    [](const SmDut& dut, const Plan& plan, Result& result) {
      lsu::Bench(dut, plan, result).run();
    }};

}  // namespace warpglass::benches
