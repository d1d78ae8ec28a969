#include "tools/sweep/runners.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>

#include "base/support/errors.h"
#include "base/support/files.h"
#include "base/support/parallel.h"
#include "base/support/process.h"
#include "base/support/text.h"

namespace warpglass::sweep {
namespace {

// Slurm's default limit on an array. Past it, a task runs several jobs.
constexpr std::size_t kMaxTasks = 1000;

std::string describe(const Cells& labels) {
  std::string text;
  for (const auto& [name, value] : labels) {
    text += text.empty() ? value : fmt::format(" {}={}", name, value);
  }
  return text;
}

}  // namespace

void run_here(const Plan& plan, unsigned at_once) {
  std::atomic<std::size_t> done = 0;
  const auto run = [&](std::size_t i) {
    const Job& job = plan.jobs[i];
    plan.run(job);
    fmt::print(stderr, "[{}/{}] {}: {}\n", ++done, plan.jobs.size(), describe(job.labels),
               plan.result_of(job).value().cells.front().second);
  };
  for_each_in_parallel(plan.jobs.size(), run, at_once);
}

void run_on_slurm(const Plan& plan, unsigned at_once, const std::vector<std::string>& options) {
  // Each array has a plan of its own, since an earlier one may still be running.
  std::string names;
  for (const Job& job : plan.jobs) names += job.record;
  const std::filesystem::path file = plan.records / (digest(names) + ".plan");
  plan.write(file);

  const std::size_t tasks = std::min(plan.jobs.size(), kMaxTasks);
  Command command{
      {"sbatch", "--wait", "--job-name=warpglass", "--output=slurm-%A.log", "--open-mode=append",
       fmt::format("--array=0-{}%{}", tasks - 1, at_once != 0 ? at_once : tasks),
       "--wrap=" + shell_command({install_dir() / "bin" / "warpglass", "sweep", "--task", file})},
      {},
      plan.records};
  command.arguments.insert(command.arguments.end(), options.begin(), options.end());
  fmt::print(stderr, "warpglass: submitting {} tasks to Slurm, and waiting for them\n", tasks);
  const ProcessResult result = run_process(command);
  // A task that fails shows as a missing record.
  if (result.out.empty() && result.status != 0) throw InputError("Slurm refused: {}", result.err);
}

void run_slurm_task(const std::filesystem::path& plan_file) {
  const char* const id = std::getenv("SLURM_ARRAY_TASK_ID");
  const std::optional<NumberRange> task = parse_range(id != nullptr ? id : "");
  if (!task) throw InputError("--task is for the job array that `sweep --slurm` submits");
  const Plan plan = Plan::read(plan_file);
  for (std::size_t i = task->first; i < plan.jobs.size(); i += kMaxTasks) {
    if (!plan.is_done(plan.jobs[i])) plan.run(plan.jobs[i]);
  }
}

}  // namespace warpglass::sweep
