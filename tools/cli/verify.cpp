#include "tools/cli/verify.h"

#include <chrono>
#include <cstdlib>
#include <future>
#include <optional>
#include <utility>

#include "base/support/progress.h"
#include "tb/benches/sm/sm_runner.h"
#include "tb/loader/module_factory.h"
#include "tb/loader/used_files.h"
#include "tb/pins/blocks.h"
#include "tools/cli/verify_report.h"

namespace warpglass::cli {
namespace {

using Seconds = std::chrono::duration<double>;
using Outcome = VerifyReport::Outcome;

std::string progress_text(const Task& task, std::uint64_t done, Seconds elapsed) {
  if (task.cases == 0 || done == 0) return fmt::format("{}: {} cases", task.name, done);
  constexpr std::size_t kBarWidth = 30;
  const double share = std::min(1.0, static_cast<double>(done) / static_cast<double>(task.cases));
  return fmt::format("{} [{:{}}] {:.1f}%, {:.0f} s left", task.name,
                     std::string(static_cast<std::size_t>(share * kBarWidth), '#'), kBarWidth,
                     100 * share, elapsed.count() * (1 - share) / share);
}

std::string module_name(const Task& task, isa::Unit unit) {
  if (task.arguments.front() == kWholeSm) return std::string(kWholeSm);
  if (units::block_named(task.name) != nullptr || benches::sm_bench_named(task.name) != nullptr) {
    return task.name;
  }
  return fmt::format("{}_unit", unit == isa::Unit::kNone ? "dispatch" : isa::name(unit));
}

constexpr const char* kResetHint =
    "\nThis failure depends on the random start-up state: a register probably lacks a reset. An "
    "'x\n"
    "or an undriven wire that reaches a result has the same effect.";

// Repeats a failed task with all zeros, and then all ones, for what started at random. A fault in
// the logic shows in the same way each time.
bool depends_on_start(const Task& task, units::LibraryOptions options, std::uint64_t seed,
                      const benches::Result& failed, const std::string& why) {
  for (const bool state : {false, true}) {
    options.uniform_state = state;
    units::Library library(options);
    benches::Result again;
    again.seed = task.takes_any_seed ? failed.seed.load() : seed;
    if (failed.seed == again.seed) again.last_cycle = failed.cycles;
    try {
      task.run(library, again);
      return true;
    } catch (const benches::PastLastCycle&) {
      return true;
    } catch (const RtlError& error) {
      if (error.what() != why || again.cycles != failed.cycles) return true;
    }
  }
  return false;
}

struct Diagnosis {
  std::string why;
  std::string reduced_file;
};

// What more runs of a failed task can tell.
Diagnosis diagnose(const Task& task, units::LibraryOptions options, std::uint64_t seed,
                   const benches::Result& failed, const std::string& why) {
  const bool has_waves = !std::exchange(options.waves, {}).file.empty();
  options.probes = has_waves;  // that build is at hand
  Diagnosis diagnosis = {why.substr(0, why.find_last_not_of('\n') + 1)};
  if (task.can_be_repeated && depends_on_start(task, options, seed, failed, why)) {
    diagnosis.why += kResetHint;
  }
  if (task.reduce && !has_waves) {  // who asks for waves has seen the failure before
    units::Library library(options);
    const auto [story, file] = task.reduce(library, failed.seed);
    diagnosis = {story.empty() ? diagnosis.why : diagnosis.why + '\n' + story, file};
  }
  return diagnosis;
}

// Watches from outside a task that runs on another thread, since one clock of wrong RTL can take
// very long.
class Watchdog {
 public:
  // The time in which Verilator is at work for `rtl` does not count.
  Watchdog(Seconds limit, const units::ModuleFactory& rtl) : limit_(limit), rtl_(rtl) {}

  // Waits for the task to end, or returns why it will not be waited for.
  std::optional<std::string> watch(const Task& task, const benches::Result& result,
                                   const std::future<void>& running) {
    ProgressLine progress;
    const Seconds used_before = used_;
    while (true) {
      const auto start = std::chrono::steady_clock::now();
      const bool ended = running.wait_for(kInterval) == std::future_status::ready;
      if (!rtl_.is_preparing()) used_ += std::chrono::steady_clock::now() - start;
      if (ended) return std::nullopt;
      if (limit_.count() != 0 && used_ > limit_) {
        return fmt::format("{}: timeout: not done after {} s", module_name(task, result.unit),
                           limit_.count());
      }
      if (progress.due() && !rtl_.is_preparing()) {
        progress.show(progress_text(task, result.cases, used_ - used_before));
      }
    }
  }

  // For other work, within the same limit. Returns whether it ended.
  bool wait_for(const std::future<Diagnosis>& running) const {
    return limit_.count() == 0 || running.wait_for(limit_) == std::future_status::ready;
  }

 private:
  static constexpr std::chrono::milliseconds kInterval{50};

  Seconds limit_;
  const units::ModuleFactory& rtl_;
  Seconds used_{};
};

}  // namespace

int verify(const VerifyRequest& request) {
  Testbed testbed = load_testbed(request.gpu, request.settings, request.rtl_dir, request.units);
  const std::vector<Task> tasks = plan_tasks(request, testbed);
  if (!request.waves.file.empty() && tasks.size() > 1) {
    throw InputError("--waves takes one unit at a time");
  }
  claim_outputs(request.waves);
  testbed.options.waves = request.waves;
  testbed.options.approximate_units = request.approximate_units;
  units::Library library(testbed.options);
  std::vector<units::Design> designs;
  for (const Task& task : tasks) {
    designs.insert(designs.end(), task.designs.begin(), task.designs.end());
  }
  announce_users_files(library, designs);

  VerifyReport report(request, testbed.gpu);
  Watchdog watchdog(Seconds(request.timeout_seconds), library.rtl());
  for (const Task& task : tasks) {
    benches::Result result;
    result.seed = request.seed;
    library.set_random_state(request.seed);
    library.errors().clear();
    std::future<void> running = std::async(std::launch::async, [&] { task.run(library, result); });
    if (const std::optional<std::string> why = watchdog.watch(task, result, running)) {
      report.add(task, result, Outcome::kTimeout, *why);
      std::_Exit(report.finish());  // nothing else can stop the other thread
    }
    try {
      running.get();
      // Which units a vector file uses is known only now.
      if (!request.vectors.empty()) units::require_users_rtl(request.rtl_dir, result.cycles);
      library.errors().report(result.errors);
      report.add(task, result, Outcome::kPassed, "");
    } catch (const RtlError& error) {
      if (!request.vectors.empty()) units::require_users_rtl(request.rtl_dir, 1);
      const std::string why = error.what();
      std::future<Diagnosis> diagnosing = std::async(std::launch::async, [&] {
        return diagnose(task, testbed.options, request.seed, result, why);
      });
      const bool hangs = !watchdog.wait_for(diagnosing);
      const Diagnosis diagnosis = hangs ? Diagnosis{why} : diagnosing.get();
      report.add(task, result, Outcome::kFailed, diagnosis.why, diagnosis.reduced_file);
      if (hangs) std::_Exit(report.finish());
    }
  }
  if (library.waves() != nullptr) library.waves()->finish();
  return report.finish();
}

}  // namespace warpglass::cli
