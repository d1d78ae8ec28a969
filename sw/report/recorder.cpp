#include "sw/report/recorder.h"

#include <algorithm>
#include <map>

#include "base/support/files.h"
#include "sw/debug/debugger.h"
#include "sw/report/page.h"
#include "sw/report/perfetto.h"
#include "tb/loader/used_files.h"

namespace warpglass::report {

struct Recorder::Parts {
  Parts(const Watch& wanted, const chip::Options& options)
      : watch(wanted),
        settings(options.settings),
        config(chip::load_config(options.gpu, options.settings)),
        tracker(config.sms, chip::dispatch_shape(config)) {
    if (watch.has_page() || watch.profile) tracker.add(profile.emplace(config, tracker));
    if (watch.has_page()) {
      tracker.add(timeline.emplace(watch, config.sms, config.sm.hot_clocks_per_cycle));
      tracker.add(series.emplace(tracker));
    }
    if (!watch.trace_file.empty()) tracker.add(perfetto.emplace(watch, config, tracker));
    if (watch.debug) tracker.add(debugger.emplace(config, tracker, watch.script, watch.directory));
  }

  Analyses analyse(const Run& run);

  const Watch watch;
  const std::vector<std::string> settings;
  const chip::Config config;
  trace::Tracker tracker;
  std::optional<Profile> profile;
  std::optional<Timeline> timeline;
  std::optional<Series> series;
  std::optional<PerfettoTrace> perfetto;
  std::optional<debug::Debugger> debugger;
};

Analyses Recorder::Parts::analyse(const Run& run) {
  tracker.settle();
  // Launches are recorded by name, so kernels that share one count only the cycles that they ran.
  std::map<std::string_view, Analysis::Launches> timed;
  for (const chip::KernelRecord& launch : run.kernels) {
    if (launch.fast_forwarded) continue;
    timed[launch.name].count += launch.launches;
    timed[launch.name].cycles += launch.cycles;
  }
  std::map<std::string_view, unsigned> kernels;
  for (const KernelProfile* kernel : profile->kernels()) ++kernels[kernel->code->name];

  Analyses result;
  for (const KernelProfile* kernel : profile->kernels()) {
    const std::string& name = kernel->code->name;
    result.push_back(std::make_unique<Analysis>(
        config, *kernel, kernels[name] == 1 ? timed[name] : Analysis::Launches()));
  }
  std::ranges::sort(result, [](const auto& a, const auto& b) {
    return std::tie(b->cycles, a->kernel.number) < std::tie(a->cycles, b->kernel.number);
  });
  return result;
}

Watch Recorder::prepare(Watch watch, const chip::Options& options) {
  for (const auto& [is_wanted, name] : {std::pair(watch.debug, "debug"),
                                        {watch.profile, "--profile"},
                                        {!watch.trace_file.empty(), "--trace"}}) {
    if (is_wanted && options.engine == chip::Engine::kFunctional) {
      throw InputError("{} needs an engine that has cycles: rtl or model", name);
    }
  }
  const chip::Properties chip = chip::properties_of(options);
  for (const unsigned sm : watch.sms) {
    if (sm >= chip.sms) {
      throw InputError("--trace-sm {}: the last SM of {} is {}", sm, chip.name, chip.sms - 1);
    }
  }
  const bool has_window = !watch.sms.empty() || watch.from != 0 || watch.cycles != 0;
  if (has_window && !watch.has_page() && watch.trace_file.empty()) {
    throw InputError("--trace-sm, --trace-from and --trace-cycles need --trace or --report");
  }
  if (!watch.script.empty()) debug::check_script(watch.script);
  for (std::filesystem::path* file : {&watch.page_file, &watch.trace_file}) {
    if (!file->empty()) *file = std::filesystem::absolute(*file);
  }
  watch.directory = std::filesystem::current_path();
  return watch;
}

Recorder::Recorder(const Watch& watch, const chip::Options& options)
    : wants_statistics_(watch.statistics) {
  if (watch.has_page() || watch.debug || !watch.trace_file.empty() || watch.profile) {
    parts_ = std::make_unique<Parts>(watch, options);
  }
}

Recorder::~Recorder() = default;

trace::Sink* Recorder::sink() { return parts_ ? &parts_->tracker : nullptr; }

std::string Recorder::statistics(const Run& run) {
  if (!wants_statistics_) return "";
  if (!parts_ || !parts_->watch.profile) return to_json(run);
  return to_json(run, profile_json(parts_->config, parts_->analyse(run)));
}

std::string Recorder::page(const Run& run, const Frame& frame) {
  if (!parts_ || !parts_->watch.has_page()) return "";
  return make_page({run, parts_->tracker, parts_->watch, parts_->config, parts_->settings,
                    units::used_files(), parts_->analyse(run), *parts_->timeline, *parts_->series,
                    frame});
}

void Recorder::abandon() {
  if (parts_ && parts_->perfetto) parts_->perfetto->discard();
}

void Recorder::finish() {
  if (!parts_) return;
  parts_->tracker.settle();
  if (parts_->perfetto) parts_->perfetto->finish();
  if (!parts_->debugger) return;
  parts_->debugger->finish();
  if (std::ferror(stdout) != 0) throw InputError("standard output is incomplete: a write failed");
}

}  // namespace warpglass::report
