// The bench of rtl/sm/front/front_end.sv: random kernels under random traffic, and directed runs
// that measure its rates.
//
//   Kernel ─▶ Stimulus ◀─▶ Pins ◀─▶ front_end
//                            └─▶ Checker ◀─ decode(), the golden model
#include <algorithm>
#include <bit>
#include <cstdint>

#include "base/support/errors.h"
#include "tb/benches/sm/front_end_checker.h"
#include "tb/benches/sm/front_end_pins.h"
#include "tb/benches/sm/front_end_stimulus.h"
#include "tb/benches/sm/sm_bench.h"

namespace warpglass::benches {
namespace front_end {
namespace {

using isa::Opcode;

// What one directed run showed.
struct Tally {
  std::uint64_t first_issue = 0, last_issue = 0;  // of the instructions before the EXIT
  unsigned code_reads = 0, code_misses = 0, code_fills = 0, parameter_misses = 0;
  unsigned code_reads_before_issue = 0, parameter_reads_before_issue = 0;
};

class Bench {
 public:
  Bench(const SmDut& dut, const Plan& plan, Result& result)
      : shape_(dut.shape),
        plan_(plan),
        result_(result),
        random_(plan.seed),
        pins_(dut.power_up(plan.seed), dut.shape),
        stimulus_(dut.shape, random_.next()),
        checker_(dut.shape, result.coverage) {}

  void run() {
    run_random_stretch();
    check_caches();
    check_capacity();
    check_rates();
    fill_up();
    refuse_near_misses();
    replace_kernels_during_reads();
    while (!is_over()) run_random_stretch();
  }

 private:
  static constexpr unsigned kDirectedLength = 64;  // instructions, with the EXIT
  static constexpr unsigned kLines = kDirectedLength / kLineInstructions;

  bool is_over() const { return result_.cases >= plan_.count; }

  void clock() {
    const Inputs inputs = stimulus_.drive(++now_);
    const Outputs outputs = pins_.settle(inputs);
    checker_.check_outputs(inputs, outputs);
    for (unsigned s = 0; s < shape_.schedulers; ++s) {
      const auto& issued = outputs.issued[s];
      if (!issued || !inputs.takes_from(s)) continue;
      stimulus_.execute(*issued, checker_.check_issue(s, *issued), now_);
      ++result_.cases;
    }
    if (inputs.start) checker_.start(*inputs.start, stimulus_.kernel_of(inputs.start->warp));
    checker_.follow_inputs(inputs);
    if (outputs.read && inputs.read_ready) stimulus_.read(*outputs.read, now_);
    stimulus_.free(outputs.done);
    count(outputs);

    // As the SM's wrapper does. A design that is wrongly idle then loses an input, or stops.
    const bool is_left_out = leaves_out_idle_clocks_ && outputs.idle && inputs == last_inputs_;
    last_inputs_ = inputs;
    if (is_left_out) return;
    pins_.tick();
    result_.count_clock();
  }

  void drain() {
    while (stimulus_.live() != 0 && !is_over()) clock();
  }

  // ---- Random ----

  void run_random_stretch() {
    stimulus_.set_traffic(Traffic::draw(random_));
    leaves_out_idle_clocks_ = random_.one_in(2);
    const unsigned most_warps = random_.pick({1U, 2U, 8U, shape_.warps});
    const unsigned places = random_.pick({1U, 2U, Stimulus::kPlaces});
    for (unsigned clocks = random_.between(100, 600); clocks != 0 && !is_over(); --clocks) {
      const unsigned live = std::popcount(stimulus_.live());
      if (live < std::min(most_warps, shape_.warps) && !stimulus_.is_launching()) {
        launch_random_block(random_.below(places), std::min(most_warps - live, 32U));
      }
      clock();
    }
    if (random_.one_in(2)) drain();  // a warp that is stuck shows only when the others have gone
  }

  void launch_random_block(unsigned place, unsigned most_warps) {
    if (!stimulus_.is_loaded(place) || (!stimulus_.is_in_use(place) && !random_.one_in(4))) {
      stimulus_.load(place, Kernel::draw(random_));
    }
    WarpMask warps = 0;
    for (unsigned wanted = 1 + random_.below(most_warps); wanted != 0; --wanted) {
      warps |= bit(random_.below(shape_.warps)) & ~stimulus_.live();
    }
    if (warps != 0) stimulus_.launch(place, warps);
  }

  // ---- Directed ----

  void count(const Outputs& outputs) {
    for (const auto& issued : outputs.issued) {
      if (!issued || issued->action.op == Opcode::EXIT) continue;
      if (tally_.first_issue == 0) tally_.first_issue = now_;
      tally_.last_issue = now_;
    }
    if (outputs.read) {
      const bool is_code = outputs.read->id.client == sm_pins::Client::kInstructions;
      tally_.code_reads += is_code ? 1 : 0;
      if (tally_.first_issue == 0) {
        ++(is_code ? tally_.code_reads_before_issue : tally_.parameter_reads_before_issue);
      }
    }
    tally_.code_misses += outputs.icache_miss ? 1 : 0;
    tally_.code_fills += outputs.icache_fill ? 1 : 0;
    tally_.parameter_misses += outputs.parameter_miss ? 1 : 0;
  }

  // Loads a kernel of one opcode, once all else has ended.
  void load_straight_code(Opcode opcode, const Traffic& traffic,
                          Kernel::Operands operands = Kernel::Operands::kNone,
                          unsigned length = kDirectedLength) {
    stimulus_.set_traffic(traffic);
    drain();
    for (unsigned quiet = 0; quiet < 40 && !is_over(); clock()) {
      quiet = checker_.reads_in_flight() == 0 ? quiet + 1 : 0;
    }
    if (is_over()) return;
    Kernel kernel;
    kernel.instructions = length;
    kernel.only = opcode;
    kernel.operands = operands;
    stimulus_.load(0, kernel);
  }

  Tally run_block(unsigned warps) {
    tally_ = {};
    if (!is_over()) stimulus_.launch(0, ones(warps));
    drain();
    return tally_;
  }

  bool cache_holds_directed_code() const {
    return shape_.icache_sets * shape_.icache_ways >= 2 * kLines;
  }

  void check_caches() {
    load_straight_code(Opcode::NOP, {.shortest_read = 50, .longest_read = 50});
    const unsigned warps = std::min(shape_.warps, 4U);
    const Tally cold = run_block(warps), warm = run_block(warps);
    if (is_over() || !cache_holds_directed_code()) return;

    const auto expect = [](const char* what, unsigned actual, unsigned least, unsigned most) {
      if (actual >= least && actual <= most) return;
      throw RtlError("{} lines of straight code: {} is {}, but must be from {} to {}", kLines, what,
                     actual, least, most);
    };
    expect("the number of reads", cold.code_reads, kLines, kLines);
    expect("the count of events_o.icache_fill", cold.code_fills, kLines, kLines);
    expect("the count of events_o.icache_miss", cold.code_misses, 1, kLines);
    expect("the count of events_o.parameter_miss", cold.parameter_misses, 0, 0);
    expect("the number of reads before the first issue", cold.code_reads_before_issue,
           std::min(1 + shape_.prefetch_lines, kLines), kLines);
    expect("the number of parameter lines prefetched", cold.parameter_reads_before_issue, 1, 1);
    expect("the number of reads when it runs again", warm.code_reads, 0, 0);
  }

  // Loose enough for any policy that takes an empty way first.
  void check_capacity() {
    const unsigned lines = std::min(shape_.icache_sets * shape_.icache_ways / 2, 512U);
    if (lines == 0) return;
    load_straight_code(Opcode::NOP, {.shortest_read = 20, .longest_read = 20},
                       Kernel::Operands::kNone, lines * kLineInstructions);
    const Tally cold = run_block(1), warm = run_block(1);
    if (is_over()) return;
    if (cold.code_misses == 0) throw RtlError("events_o.icache_miss missed a lone warp's wait");
    if (warm.code_reads != 0) {
      throw RtlError("it read {} of {} lines again, which fill half of the instruction cache",
                     warm.code_reads, lines);
    }
  }

  // One warp has as much in flight as it can: loads, which need the scoreboard, and then stores.
  void fill_up() {
    const Traffic slow = {.shortest_execution = 300, .longest_execution = 330};
    load_straight_code(Opcode::LD, slow, Kernel::Operands::kResultsInTurn, 300);
    run_block(1);
    load_straight_code(Opcode::ST, slow, Kernel::Operands::kNone, 300);
    run_block(1);
  }

  // Random kernels come too seldom to each edge of what is legal.
  void refuse_near_misses() {
    stimulus_.set_traffic({});
    stimulus_.load(0, {.seed = random_.next(), .instructions = 5000, .is_all_near_misses = true});
    run_block(1);
  }

  // A warp exits before its prefetches have come, and another kernel then runs through their lines.
  void replace_kernels_during_reads() {
    for (unsigned round = 0; round < 32 && !is_over(); ++round) {
      stimulus_.set_traffic({.longest_read = 200, .lifetime = round % 2 == 0 ? 0 : ~0U});
      stimulus_.load(0, {.seed = random_.next(),
                         .instructions = kDirectedLength,
                         .parameter_bytes = 512,
                         .control_one_in = 2});
      run_block(1);
    }
  }

  // From one warp, and from several of each scheduler.
  void check_rates() {
    for (const Opcode opcode :
         {Opcode::IADD, Opcode::IMIN, Opcode::IMAD, Opcode::SHL, Opcode::BFE, Opcode::POPC,
          Opcode::FFMA, Opcode::DFMA, Opcode::HFMA2, Opcode::I2F, Opcode::MUFU, Opcode::LD,
          Opcode::TEX, Opcode::SHFL, Opcode::NOP}) {
      const isa::OpClass op_class = isa::info(opcode).op_class;
      const unsigned hold = hold_of(shape_, op_class);
      if (hold == 0) continue;
      const bool is_shared = uses_memory_port(op_class) || op_class == isa::OpClass::kSfu ||
                             op_class == isa::OpClass::kFp64;
      const unsigned each = std::min(shape_.warps / shape_.schedulers, 3U);
      load_straight_code(opcode, {});
      run_block(1);  // warms the cache
      check_pace(opcode, 1, 1, hold, hold);
      check_pace(opcode, each * shape_.schedulers, each * (is_shared ? shape_.schedulers : 1), hold,
                 hold);
    }
    // The back end answers in a clock, and the front end may take five.
    for (const Opcode opcode : {Opcode::BRA, Opcode::BAR}) {
      load_straight_code(opcode, {});
      run_block(1);
      check_pace(opcode, 1, 1, 1, 6);
    }
  }

  // `in_turn` of the warps share a port, on which an instruction takes from `least` to `most`
  // clocks.
  void check_pace(Opcode opcode, unsigned warps, unsigned in_turn, unsigned least, unsigned most) {
    const Tally tally = run_block(warps);
    if (is_over()) return;
    const unsigned gaps = in_turn * (kDirectedLength - 1) - 1;
    const std::uint64_t clocks = tally.last_issue - tally.first_issue;
    const unsigned fewest = gaps * least, allowed = gaps * most * 11 / 10 + warps;
    if (clocks < fewest || (clocks > allowed && cache_holds_directed_code())) {
      throw RtlError("{} warps of {} independent {}s took {} clocks, but must take from {} to {}",
                     warps, kDirectedLength - 1, isa::info(opcode).name, clocks, fewest, allowed);
    }
  }

  const sm_pins::Shape& shape_;
  const Plan& plan_;
  Result& result_;
  Random random_;
  Pins pins_;
  Stimulus stimulus_;
  Checker checker_;
  std::uint64_t now_ = 0;
  bool leaves_out_idle_clocks_ = false;
  Inputs last_inputs_;
  Tally tally_;
};

}  // namespace
}  // namespace front_end

extern const SmBench kFrontEndBench = {
    .name = "front_end",
    .case_name = "instructions",
    .cases = 200'000,
    .design =
        [](const sm_pins::Shape& shape) {
          return shape.design(
              "front_end", {"Schedulers", "Warps", "WriteEntries", "RoundRobin", "IcacheSets",
                            "IcacheWays", "PrefetchLines", "Int32Lanes", "Fp32Lanes", "Fp64Lanes",
                            "Fp16Lanes", "ConvertLanes", "SfuLanes", "IntHolds"});
        },
    .run = [](const SmDut& dut, const Plan& plan,
              Result& result) { front_end::Bench(dut, plan, result).run(); }};

}  // namespace warpglass::benches
