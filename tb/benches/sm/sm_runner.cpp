#include "tb/benches/sm/sm_runner.h"

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "tb/benches/other_starts.h"

namespace warpglass::benches {
namespace {

// Tells the waves which cycle each clock is, so that no bench has to.
class TimedModule final : public units::Module {
 public:
  TimedModule(std::unique_ptr<units::Module> module, units::Waves& waves, const Result& result)
      : module_(std::move(module)), waves_(waves), result_(result) {}

  const std::string& name() const override { return module_->name(); }
  units::Port input(std::string_view port, unsigned bits) override {
    return module_->input(port, bits);
  }
  units::Port output(std::string_view port, unsigned bits) override {
    return module_->output(port, bits);
  }
  void require_all_inputs_driven() const override { module_->require_all_inputs_driven(); }
  void settle() override { module_->settle(); }
  const std::vector<units::Signal>& probe() override { return module_->probe(); }

  void tick() override {
    waves_.set_cycle(result_.cycles);
    module_->tick();
  }

 private:
  std::unique_ptr<units::Module> module_;
  units::Waves& waves_;
  const Result& result_;
};

}  // namespace

const SmBench* sm_bench_named(std::string_view name) {
  const std::span<const SmBench* const> all = sm_benches();
  const auto found = std::ranges::find(all, name, &SmBench::name);
  return found == all.end() ? nullptr : *found;
}

SmDut with_waves(const SmDut& dut, units::Waves* waves, const Result& result) {
  if (waves == nullptr) return dut;
  const auto power_up = [dut, waves, &result, first_seed = result.seed.load()](
                            std::uint64_t seed) -> std::unique_ptr<units::Module> {
    if (result.seed != first_seed) return dut.power_up(seed);  // its cycles count from 0 again
    waves->begin_chip(0);  // the new instance takes over the signals of the last
    return std::make_unique<TimedModule>(dut.power_up(seed), *waves, result);
  };
  return {dut.shape, power_up};
}

void run_sm_bench(const SmBench& bench, const SmDut& dut, const Plan& plan, Result& result,
                  bool has_unknowns, units::Waves* waves) {
  bench.run(with_waves(dut, waves, result), plan, result);

  Coverage of_main_run = std::exchange(result.coverage, {});
  try_other_starts(plan, has_unknowns, result, [&](const Plan& other, Coverage& /*unused*/) {
    result.coverage = {};
    bench.run(dut, other, result);
  });
  result.coverage = std::move(of_main_run);
}

}  // namespace warpglass::benches
