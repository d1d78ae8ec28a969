// The bench of operand_stage.
//
//   Stimulus ──► Pins ──► design ──► Checker, with its Model ──► Bins
//      ▲                               │
//      └──── what left, and retired ───┘
//
// A run is a stream of instructions at the full rate, and then stretches of random traffic.
#include <algorithm>
#include <memory>

#include "base/support/errors.h"
#include "tb/benches/sm/operand_checker.h"
#include "tb/benches/sm/operand_coverage.h"
#include "tb/benches/sm/operand_stimulus.h"
#include "tb/benches/sm/sm_bench.h"

namespace warpglass::benches {
namespace operands {
namespace {

class Bench {
 public:
  Bench(const SmDut& dut, const Plan& plan, benches::Result& result)
      : shape_(dut.shape),
        plan_(plan),
        result_(result),
        random_(plan.seed),
        module_(dut.power_up(plan.seed)),
        pins_(*module_),
        stimulus_(shape_, random_.next()),
        checker_(shape_),
        bins_(shape_, result.coverage) {}

  void run() {
    check_rate();
    while (!is_done()) run_stretch(Traffic::random(random_), 20 + random_.below(200));
  }

 private:
  bool is_done() const { return result_.cases >= plan_.count; }

  // Each instruction takes three reads, and holds a collector for those and two more clocks. The
  // design must come within a third of what that allows.
  void check_rate() {
    constexpr unsigned kWarmUp = 50, kClocks = 150, kReads = 3;
    run_stretch(Traffic::stream(), kWarmUp);
    const std::uint64_t before = result_.cases;
    run_stretch(Traffic::stream(), kClocks);
    const std::uint64_t passed = result_.cases - before;
    const unsigned held = (kReads + shape_.banks - 1) / shape_.banks + 2;
    const unsigned possible =
        std::min({kClocks, kClocks * shape_.banks / kReads, kClocks * shape_.collectors / held});
    if (is_done() || 3 * passed >= 2 * possible) return;
    throw RtlError("only {} independent instructions passed in {} clocks, where {} could", passed,
                   kClocks, possible);
  }

  void run_stretch(const Traffic& traffic, unsigned clocks) {
    stimulus_.set_traffic(traffic);
    for (unsigned i = 0; i < clocks && !is_done(); ++i) clock();
  }

  void clock() {
    const Inputs& in = stimulus_.next();
    pins_.drive(in);
    module_->settle();
    const Outputs out = pins_.sample();
    checker_.check(in, out);
    bins_.sample(in, out);
    for (unsigned exit = 0; exit < kExits; ++exit) {
      const Operation* const operation = leaving(in, out, exit);
      if (operation != nullptr && !operation->more) ++result_.cases;
    }
    stimulus_.observe(out);

    // An idle clock must make no difference, whether it is given or left out.
    if (!out.idle || random_.one_in(4)) {
      module_->tick();
      if (out.idle && pins_.sample() != out)
        throw RtlError("a clock with idle_o changed an output");
    }
    result_.count_clock();
  }

  const Shape& shape_;
  const Plan& plan_;
  benches::Result& result_;
  Random random_;
  std::unique_ptr<units::Module> module_;
  Pins pins_;
  Stimulus stimulus_;
  Checker checker_;
  Bins bins_;
};

}  // namespace
}  // namespace operands

extern const SmBench kOperandStageBench = {
    .name = "operand_stage",
    .case_name = "instructions",
    .cases = 50'000,
    .design =
        [](const sm_pins::Shape& shape) {
          return shape.design("operand_stage",
                              {"Schedulers", "Warps", "Registers", "Banks", "Collectors"});
        },
    .run = [](const SmDut& dut, const Plan& plan,
              Result& result) { operands::Bench(dut, plan, result).run(); }};

}  // namespace warpglass::benches
