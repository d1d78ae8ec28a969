// The `rtl` and `model` engines: the whole chip, cycle by cycle. They differ only in the units that
// the library hands to the SMs.
//
// While a kernel runs, the chip ticks once a quantum. A tick takes what the SMs did in the last
// quantum, in SM order; deals out blocks; and starts the SMs on the next quantum, through which
// they step while SystemC runs the memory system.
#include <algorithm>
#include <new>
#include <string_view>

#include "sc_models/chip/drawing.h"
#include "sc_models/chip/driver.h"
#include "sc_models/chip/fast_forward.h"
#include "sc_models/chip/gpu.h"
#include "sc_models/chip/recordings.h"
#include "sc_models/chip/retirement_probe.h"
#include "sc_models/chip/rtl_sms.h"
#include "sc_models/graphics/pipeline_module.h"
#include "sc_models/memory/plugin.h"
#include "sc_models/memory/simulation.h"
#include "sc_models/units/library.h"
#include "tb/loader/module_factory.h"
#include "tb/monitor/deadlock.h"

namespace warpglass::chip {
namespace {

using memory::Cycle;

constexpr Cycle kFirstDeadlockLook = 4096;

units::WaveOptions waves_of(const Config& config, const Options& options, Recordings& recordings) {
  units::WaveOptions waves = options.waves;
  waves.scope = fmt::format("sm{}", options.waves_sm);
  waves.cycle_ps = 1'000'000 / config.sm.hot_mhz;
  if (waves.file.empty() || options.engine != Engine::kRtl) return waves;
  if (!recordings.waves) recordings.waves = std::make_shared<units::Waves>(waves);
  waves.open = recordings.waves;
  waves.open->begin_chip(recordings.hot_clocks);
  return waves;
}

class TimedDevice final : public Driver, private trace::Chip {
 public:
  TimedDevice(const Config& config, const Options& options, simt::Host& host)
      : Driver(config, options, host, config.launch_latency_cycles),
        quantum_(config_.memory.quantum()),
        recordings_(options.recordings != nullptr ? *options.recordings : own_recordings_),
        library_({.rtl = options.engine == Engine::kRtl,
                  .check = options.check,
                  .rtl_dir = options.rtl_dir,
                  .sfu_tables = config_.sfu_tables,
                  .waves = waves_of(config_, options, recordings_),
                  .approximate_units = options.approximate_units,
                  .has_harnesses = false}),
        rtl_sms_(rtl_sms_of(config_, options, library_)),
        gpu_("gpu", config_, sm_context(), options.threads, memory::load_plugins(options.plugins),
             [this](Cycle cycle) { guarded_tick(cycle); }) {
    if (!options.l2_trace.empty() && !recordings_.l2_trace) {
      recordings_.l2_trace = std::make_shared<memory::L2Trace>(options.l2_trace);
    }
    gpu_.memory().ledger().trace_to(recordings_.l2_trace.get());
    if (options.check_retirement || rtl_sms_ != 0) {
      retirement_.emplace(config_, allocations_, gpu_,
                          RetirementProbe::Options{.all_sms = options.check_retirement,
                                                   .judges = judges(),
                                                   .approximate_units = options.approximate_units,
                                                   .errors = &library_.errors()});
    }
    if (rtl_sms_ != 0) giga_thread_.start_cooperative_kernels_alone();
    if (!options.launches.empty()) enable_fast_forward();
    if (options_.sink == nullptr) return;
    gpu_.watch(*options_.sink);
    options_.sink->attach(*this);
  }
  ~TimedDevice() override {
    recordings_.hot_clocks += hot(stepped_until_);
    if (recordings_.l2_trace) recordings_.l2_trace->end_chip(launches());
    if (options_.sink != nullptr) options_.sink->detach();
  }

  std::optional<KernelRecord> run(std::optional<double> seconds) override {
    host_waits_ = !seconds.has_value();
    paused_ = false;
    if (!giga_thread_.has_finished()) release_launches();
    while (skipper() != nullptr && !giga_thread_.idle() && !giga_thread_.has_finished()) {
      paused_ = skipper()->run_round(host_waits_, hot(stepped_until_));
      if (seconds || paused_) break;
    }
    if (!giga_thread_.has_finished() && !paused_) simulate(seconds);
    progress_.clear();
    if (error_) std::rethrow_exception(error_);
    std::optional<KernelRecord> record = take_finished();
    if (record) {
      record->fast_forwarded = options_.launches.skips(record->id + 1, record->name);
      count_caches(*record);
      gpu_.memory().ledger().forget(record->id);
      for (sm::Sm* sm : gpu_.sms()) sm->core().forget(record->id);
    }
    return record;
  }

  double seconds() const override { return sc_core::sc_time_stamp().to_seconds(); }

  Statistics statistics() const override {
    Statistics result = giga_thread_.statistics(resident_blocks(), hot(stepped_until_));
    for (KernelRecord& record : result.running) count_caches(record);
    count_sms(result.counters);
    count_memory(result.counters);
    library_.errors().report(result.counters);
    result.counters["chip.clock_cycles"] = hot(stepped_until_);
    if (retirement_) retirement_->report(result.counters);
    if (fast_forward_) {
      result.counters["fast_forward.warp_instructions"] = fast_forward_->instructions();
    }
    return result;
  }

  void finish() override { recordings_.finish(); }

 private:
  bool judges() const { return options_.check || options_.check_retirement; }

  sm::Context sm_context() {
    return {config_.sm,
            config_.memory,
            allocations_,
            library_,
            config_.sms,
            rtl_sms_,
            rtl_sms_ != 0 ? rtl_sm_shape(config_) : sm_pins::Shape{},
            judges()};
  }

  void simulate(std::optional<double> seconds) {
    if (seconds) {
      const sc_core::sc_time duration(*seconds, sc_core::SC_SEC);
      if (duration != sc_core::SC_ZERO_TIME) in_systemc([&] { sc_core::sc_start(duration); });
    } else if (!giga_thread_.idle()) {
      in_systemc([] { sc_core::sc_start(); });
    }
  }

  // SystemC's errors come from a plug-in's DRAM, or from the checker that watches it. However it
  // ends, the SMs must stand still before the host goes on.
  template <typename Action>
  void in_systemc(Action action) {
    try {
      action();
    } catch (const sc_core::sc_report& report) {
      gpu_.finish_sms();
      const std::string_view text = report.get_msg();
      if (text == std::bad_alloc().what() || text == simt::OutOfMemory().what()) {
        throw simt::OutOfMemory();
      }
      throw InputError("{}: {}", report.get_msg_type(), report.get_msg());
    }
    gpu_.finish_sms();
  }

  void enable_fast_forward() {
    const auto after_turn = [this](simt::Warnings& warnings) {
      pass_on(warnings);
      host_.poll();
      show_progress();
    };
    fast_forward_.emplace(
        config_, options_.launches, allocations_, giga_thread_, gpu_.memory(), host_,
        BlockRunner::Hooks{[this](simt::Warnings& warnings) { pass_on_touches(warnings); },
                           after_turn});
  }

  BlockRunner* skipper() const { return fast_forward_ ? fast_forward_->runner() : nullptr; }

  void submit(simt::Grid grid, const Occupancy& fit) override {
    if (!fast_forward_) return Driver::submit(std::move(grid), fit);
    fast_forward_->hold({std::move(grid), fit});
    release_launches();
  }

  void release_launches() {
    if (!fast_forward_) return;
    while (std::optional<FastForward::Launch> launch = fast_forward_->release()) {
      Driver::submit(std::move(launch->grid), launch->fit);
    }
  }

  void count_caches(KernelRecord& record) const {
    for (sm::Sm* sm : gpu_.sms()) record.caches.l1 += sm->core().l1_counts(record.id);
    gpu_.memory().ledger().count(record.id, record.caches);
  }
  void count_sms(trace::Counters& counters) const override {
    for (sm::Sm* sm : gpu_.sms()) sm->core().report(counters);
  }
  void count_memory(trace::Counters& counters) const override {
    gpu_.memory().report(counters);
    gpu_.graphics().pipeline().report(counters);
    host_link_.report(counters);
    unified_.report(counters);
  }
  void log_transfers(trace::TransferLog& log) override { gpu_.log_transfers(log); }
  const simt::Allocations& allocations() const override { return allocations_; }
  void peek(unsigned sm, std::uint64_t address, std::span<std::uint8_t> bytes) override {
    read_memory(address, bytes);
    gpu_.sms()[sm]->core().peek(address, bytes);
  }

  void write_memory(std::uint64_t address, std::span<const std::uint8_t> bytes) override {
    if (skipper() == nullptr) return in_systemc([&] { gpu_.memory().write(address, bytes); });
    skipper()->memory().write(address, bytes);
  }
  void read_memory(std::uint64_t address, std::span<std::uint8_t> bytes) override {
    if (skipper() == nullptr) return in_systemc([&] { gpu_.memory().read(address, bytes); });
    skipper()->memory().read(address, bytes);
  }

  std::uint64_t prepare_launch(const simt::Program& program) override {
    if (skipper() != nullptr) return hot(stepped_until_);
    const bool is_new = prepared_.insert(&program).second;
    if (prepared_.size() == 1 && is_new && rtl_sms_ != 0) prepare_rtl_sms();
    if (is_new && library_.options().rtl && rtl_sms_ < config_.sms) {
      std::set<units::Design> designs;
      for (const simt::Decoded& instruction : program.code) {
        if (instruction.kind != simt::Decoded::Kind::kArithmetic) continue;
        designs.insert(
            units::unit_design(instruction.unit, config_.sm.unit(instruction.unit).lanes));
      }
      library_.prepare(std::vector(designs.begin(), designs.end()));
    }
    return hot(wake());
  }

  // Only the SM that the waves show needs probes, and its own build.
  void prepare_rtl_sms() {
    const units::Design design = rtl_sm_shape(config_).design();
    const bool is_shown = library_.waves() != nullptr && options_.waves_sm < rtl_sms_;
    if (is_shown) library_.rtl().prepare({&design, 1}, true);
    if (!is_shown || rtl_sms_ > 1) library_.rtl().prepare({&design, 1}, false);
  }

  // Returns the cycle of the next tick.
  Cycle wake() {
    const Cycle cycle = quantum_at(std::max(stepped_until_, gpu_.next_cycle()));
    gpu_.tick_at(cycle);
    return cycle;
  }

  graphics::Pipeline& pipeline() override { return gpu_.graphics().pipeline(); }

  graphics::Report run_pipeline() override {
    const Statistics before = statistics();
    const std::uint64_t dram_clocks = gpu_.memory().dram_clocks();
    const Cycle start = wake();
    giga_thread_.begin_drawing(hot(start));
    gpu_.graphics().start_clocks(start);
    run(std::nullopt);

    graphics::Report report = gpu_.graphics().finish();
    const Statistics after = statistics();
    report.cycles = after.cycles - before.cycles;
    add_shared_loads(report, config_, before.counters, after.counters,
                     gpu_.memory().dram_clocks() - dram_clocks);
    return report;
  }

  // Starts the warps that the pipeline has made in the last quantum, or sees that it has finished.
  void serve_pipeline(Cycle now) {
    for (graphics::ShaderWarp* warp : pipeline().started_warps()) {
      gpu_.sms()[warp->sm]->core().launch(
          {now, &grid_of(*warp), 0, config_.memory.shared.sizes_kb.back(), warp});
      ++unflushed_blocks_;
    }
    pipeline().started_warps().clear();
    if (pipeline().is_busy() || unflushed_blocks_ != 0) return;
    giga_thread_.end_drawing(hot(now));
    sc_core::sc_pause();
  }

  std::uint64_t hot(Cycle cycle) const { return cycle * config_.sm.hot_clocks_per_cycle; }
  // The first quantum that starts at or after `cycle`.
  Cycle quantum_at(Cycle cycle) const { return (cycle + quantum_ - 1) / quantum_ * quantum_; }

  std::vector<simt::Block*> resident_blocks() const override {
    if (skipper() != nullptr) return skipper()->blocks();
    std::vector<simt::Block*> blocks;
    for (sm::Sm* sm : gpu_.sms())
      std::ranges::copy(sm->core().blocks(), std::back_inserter(blocks));
    return blocks;
  }

  // An exception must not pass through the SystemC kernel.
  void guarded_tick(Cycle cycle) {
    try {
      tick(cycle);
    } catch (const std::exception& error) {
      error_ = std::current_exception();
      if (options_.sink != nullptr && dynamic_cast<const Error*>(&error) != nullptr) {
        options_.sink->fail(error.what());
      }
    }
    if (error_ || paused_ || giga_thread_.has_finished()) sc_core::sc_pause();
  }

  void tick(Cycle now) {
    gpu_.finish_sms();
    gpu_.collect_requests();
    if (retirement_) follow_retirements(now);
    take_outboxes(now);
    check_cycle_limit(giga_thread_.busy_cycles(hot(now)));
    if (giga_thread_.is_drawing()) serve_pipeline(now);
    if (retirement_ && giga_thread_.idle()) retirement_->end_kernels();
    if (giga_thread_.idle() || skipper() != nullptr) return gpu_.send_requests();
    if (host_waits_ && watchdog_.due(now)) look_for_deadlock(now);
    show_progress();

    for (Cycle cycle = now; cycle < now + quantum_; ++cycle) {
      if (const std::optional<Placement> placed = giga_thread_.place(hot(cycle))) {
        gpu_.sms()[placed->sm]->core().launch(
            {cycle + config_.sm.cycles(config_.block_start_cycles), placed->grid, placed->block,
             placed->shared_kb});
        ++unflushed_blocks_;
      }
    }
    stepped_until_ = now + quantum_;

    // Each of these deals with the SMs and with SystemC's side at once.
    const bool meets_host = allocations_.watches_any() || !unified_.empty();
    const bool in_step =
        meets_host || retirement_ || options_.sink != nullptr || giga_thread_.is_drawing();
    gpu_.start_sms(now, stepped_until_, in_step ? now : next_look_at_sms(now));
    gpu_.send_requests();
    if (in_step) gpu_.finish_sms();
    if (meets_host) meet_host_memory();

    // With no block anywhere, nothing happens until the launch latency has passed.
    const Cycle ready = giga_thread_.ready_at() / config_.sm.hot_clocks_per_cycle;
    gpu_.tick_at(
        std::max(stepped_until_, unflushed_blocks_ == 0 ? ready / quantum_ * quantum_ : 0));
  }

  // What the golden simulator has warned of comes before the fault that it ends in.
  void follow_retirements(Cycle now) {
    try {
      retirement_->check(now);
    } catch (const simt::Fault&) {
      pass_on(retirement_->warnings());
      throw;
    }
    take_written(retirement_->warnings());
    pass_on(retirement_->warnings());
  }

  // The first cycle at which the host, the watchdog or the cycle limit could find a busy SM.
  Cycle next_look_at_sms(Cycle now) const {
    if (!host_waits_ || paused_ || !giga_thread_.has_one_kernel()) return now;
    if (options_.max_cycles == 0) return watchdog_.next_look();
    const std::uint64_t left = options_.max_cycles - giga_thread_.busy_cycles(hot(now));
    return now + std::min(watchdog_.next_look() - now, left / config_.sm.hot_clocks_per_cycle);
  }

  // Before the requests of this quantum cross the crossbar, which is in the next.
  void meet_host_memory() {
    for (sm::Sm* sm : gpu_.sms()) pass_on_touches(sm->core().outbox().warnings);
    for (unsigned sm = 0; !unified_.empty() && sm < config_.sms; ++sm) {
      unified_.filter(sm, gpu_.sms()[sm]->link(), stepped_until_ + quantum_);
    }
  }

  void take_outboxes(Cycle now) {
    const sm::Outbox* first_error = nullptr;
    unsigned first_sm = 0;
    for (unsigned index = 0; index < config_.sms; ++index) {
      sm::Processor& core = gpu_.sms()[index]->core();
      sm::Outbox& outbox = core.outbox();
      if (!outbox.warnings.written.empty()) take_written(outbox.warnings);
      if (gpu_.is_ahead(index) || outbox.empty()) continue;
      pass_on(outbox.warnings);
      for (const auto& [grid, work, exchange] : outbox.retired) {
        exchange != nullptr ? retire_shader(*exchange, work)
                            : giga_thread_.vacate(index, *grid, work);
      }
      for (const auto& [grid, blocks, cycle] : outbox.flushed) {
        unflushed_blocks_ -= blocks;
        if (!giga_thread_.is_drawing()) giga_thread_.flush(*grid, blocks, hot(cycle));
      }
      outbox.retired.clear();
      outbox.flushed.clear();
      if (outbox.error &&
          (first_error == nullptr || outbox.error_cycle < first_error->error_cycle)) {
        first_error = &outbox;
        first_sm = index;
      }
      if (!outbox.error) serve_host_calls(core, now);
    }
    if (first_error == nullptr) return;
    try {
      std::rethrow_exception(first_error->error);
    } catch (const RtlError& error) {
      const std::uint64_t cycle = hot(first_error->error_cycle);
      throw WrongRtl(RtlError("{}\n  That cycle is on the chip's clock, which also runs between "
                              "kernels. They had taken {} cycles of it.",
                              error.what(), giga_thread_.busy_cycles(cycle)),
                     first_sm, cycle);
    }
  }

  void serve_host_calls(sm::Processor& core, Cycle now) {
    for (const simt::Party& sys : std::exchange(core.outbox().host_calls, {})) {
      progress_.clear();
      simt::call_host(sys, host_, allocations_, std::bind_front(&TimedDevice::read_memory, this),
                      std::bind_front(&TimedDevice::write_memory, this));
      core.resume(*sys.warp, now);
      ++host_calls_;
    }
  }

  void look_for_deadlock(Cycle now) {
    std::uint64_t changes = giga_thread_.changes() + gpu_.memory().changes() + host_calls_;
    for (sm::Sm* sm : gpu_.sms()) changes += sm->core().changes();
    // A kernel that is still launching may be what the others wait for.
    if (hot(now) <= giga_thread_.ready_at()) changes += now;
    if (rtl_sms_ != 0) changes += retirement_->changes(now);
    std::vector<simt::Block*> blocks;
    for (unsigned sm = 0; sm < config_.sms; ++sm) {
      std::ranges::copy(sm < rtl_sms_ ? retirement_->blocks(sm) : gpu_.sms()[sm]->core().blocks(),
                        std::back_inserter(blocks));
    }
    const auto expects = [this](const simt::Warp& warp) {
      const unsigned sm = warp.seat().sm;
      return gpu_.sms()[sm]->core().expects(warp) || (sm < rtl_sms_ && retirement_->lags(warp));
    };
    try {
      paused_ = watchdog_.look(now, changes, blocks, expects, host_);
    } catch (const simt::Fault&) {
      if (retirement_) retirement_->check_at_rest(now);  // they may be waiting for a lost store
      throw;
    }
  }

  const Cycle quantum_;
  Recordings own_recordings_;
  Recordings& recordings_;
  units::Library library_;
  const unsigned rtl_sms_;
  memory::Simulation simulation_;
  Gpu gpu_;
  std::optional<RetirementProbe> retirement_;
  std::optional<FastForward> fast_forward_;
  simt::Watchdog watchdog_{kFirstDeadlockLook};
  std::set<const simt::Program*> prepared_;
  Cycle stepped_until_ = 0;
  std::uint64_t unflushed_blocks_ = 0;
  std::uint64_t host_calls_ = 0;
  bool host_waits_ = false, paused_ = false;
  std::exception_ptr error_;
};

}  // namespace

std::unique_ptr<Device> make_timed_device(const Config& config, const Options& options,
                                          simt::Host& host) {
  return std::make_unique<TimedDevice>(config, options, host);
}

}  // namespace warpglass::chip
