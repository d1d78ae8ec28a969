// The `functional` engine. It has no cycles; its clock, and --max-cycles, count warp instructions.
#include <algorithm>

#include "sc_models/chip/block_runner.h"
#include "sc_models/chip/drawing.h"
#include "sc_models/chip/driver.h"
#include "sc_models/graphics/untimed_pipeline.h"

namespace warpglass::chip {
namespace {

class FunctionalDevice final : public Driver {
 public:
  FunctionalDevice(const Config& config, const Options& options, simt::Host& host)
      : Driver(config, options, host, 0),
        runner_(
            config_, allocations_, giga_thread_, host,
            {.on_touch = [this](simt::Warnings& warnings) { pass_on_touches(warnings); },
             .after_turn = [this](simt::Warnings& warnings) { after_turn(warnings); },
             .retire_shader = [this](simt::Exchange& exchange,
                                     const simt::Work& work) { retire_shader(exchange, work); }}) {}

  std::optional<KernelRecord> run(std::optional<double> seconds) override {
    const double deadline = this->seconds() + seconds.value_or(0);
    while (!giga_thread_.idle() && !giga_thread_.has_finished()) {
      const bool paused = runner_.run_round(!seconds.has_value());
      if (paused || (seconds && this->seconds() >= deadline)) break;
    }
    progress_.clear();
    if (!giga_thread_.has_finished()) idle_seconds_ += std::max(0.0, deadline - this->seconds());
    return take_finished();
  }

  double seconds() const override {
    return idle_seconds_ + static_cast<double>(runner_.instructions()) / (config_.sm.hot_mhz * 1e6);
  }

  Statistics statistics() const override {
    Statistics result = giga_thread_.statistics(runner_.blocks(), 0);
    if (graphics_) graphics_->pipeline().report(result.counters);
    return result;
  }

 private:
  void write_memory(std::uint64_t address, std::span<const std::uint8_t> bytes) override {
    runner_.memory().write(address, bytes);
  }
  void read_memory(std::uint64_t address, std::span<std::uint8_t> bytes) override {
    runner_.memory().read(address, bytes);
  }
  std::vector<simt::Block*> resident_blocks() const override { return runner_.blocks(); }
  std::uint64_t prepare_launch(const simt::Program& /*program*/) override { return 0; }

  graphics::Pipeline& pipeline() override {
    if (!graphics_) {
      graphics_ = std::make_unique<graphics::UntimedPipeline>(
          config_.graphics, config_.memory, graphics_shape(config_), runner_.memory());
    }
    return graphics_->pipeline();
  }

  graphics::Report run_pipeline() override {
    graphics::Pipeline& running = pipeline();
    while (running.is_busy()) {
      graphics_->step();
      for (graphics::ShaderWarp* warp : running.started_warps())
        runner_.start_block(grid_of(*warp), 0, warp->sm, warp);
      running.started_warps().clear();
      while (!runner_.blocks().empty()) runner_.run_round(true);
    }
    progress_.clear();
    return running.finish(0, 0);
  }

  void after_turn(simt::Warnings& warnings) {
    pass_on(warnings);
    check_cycle_limit(runner_.instructions());
    show_progress();
  }

  BlockRunner runner_;
  std::unique_ptr<graphics::UntimedPipeline> graphics_;  // from the first command on
  double idle_seconds_ = 0;
};

}  // namespace

std::unique_ptr<Device> make_functional_device(const Config& config, const Options& options,
                                               simt::Host& host) {
  return std::make_unique<FunctionalDevice>(config, options, host);
}

}  // namespace warpglass::chip
