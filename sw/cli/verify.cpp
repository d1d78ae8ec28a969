#include "sw/cli/verify.h"

#include <chrono>
#include <cstdlib>
#include <future>
#include <optional>

#include "sw/cli/verify_report.h"
#include "sw/support/progress.h"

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

std::string module_name(isa::Unit unit) {
  return fmt::format("{}_unit", unit == isa::Unit::kNone ? "dispatch" : isa::name(unit));
}

// Watches from outside a task that runs on another thread, since one clock of wrong RTL can take
// very long.
class Watchdog {
 public:
  explicit Watchdog(Seconds limit) : limit_(limit) {}

  // Waits for the task to end, or returns why it will not be waited for.
  std::optional<std::string> watch(const Task& task, const benches::Result& result,
                                   const std::future<void>& running) {
    ProgressLine progress;
    const Seconds used_before = used_;
    while (true) {
      const auto start = std::chrono::steady_clock::now();
      const bool ended = running.wait_for(kInterval) == std::future_status::ready;
      if (!result.building) used_ += std::chrono::steady_clock::now() - start;
      if (ended) return std::nullopt;
      if (limit_.count() != 0 && used_ > limit_) {
        return fmt::format("{}: timeout: not done after {} s", module_name(result.unit),
                           limit_.count());
      }
      if (progress.due() && !result.building) {
        progress.show(progress_text(task, result.cases, used_ - used_before));
      }
    }
  }

 private:
  static constexpr std::chrono::milliseconds kInterval{50};

  Seconds limit_;
  Seconds used_{};
};

}  // namespace

int verify(const VerifyRequest& request) {
  Testbed testbed = load_testbed(request.gpu, request.settings, request.rtl_dir);
  const std::vector<Task> tasks = plan_tasks(request, testbed);
  if (!request.waves.file.empty() && tasks.size() > 1) {
    throw InputError("--waves takes one unit at a time");
  }
  claim_outputs(request.waves);
  testbed.options.waves = request.waves;
  testbed.options.approximate_units = request.approximate_units;
  units::Library library(testbed.options);
  list_replaced_files(library);

  VerifyReport report(request);
  Watchdog watchdog{Seconds(request.timeout_seconds)};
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
      library.errors().report(result.errors);
      report.add(task, result, Outcome::kPassed, "");
    } catch (const RtlError& error) {
      report.add(task, result, Outcome::kFailed, error.what());
    }
  }
  if (library.waves() != nullptr) library.waves()->finish();
  return report.finish();
}

}  // namespace warpglass::cli
