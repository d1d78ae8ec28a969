#include "tools/cli/sweep.h"

#include <algorithm>
#include <set>

#include "base/support/errors.h"
#include "base/support/files.h"
#include "base/support/outputs.h"
#include "base/support/parallel.h"
#include "base/support/text.h"
#include "tools/cli/sweep_grid.h"
#include "tools/sweep/runners.h"
#include "tools/sweep/table.h"

namespace warpglass::cli {
namespace {

void run_missing_jobs(const SweepRequest& request, const sweep::Plan& plan,
                      const sweep::Inputs& inputs) {
  sweep::Plan missing = plan;
  std::set<std::string> seen;
  std::erase_if(missing.jobs, [&](const sweep::Job& job) {
    return !seen.insert(job.record).second || plan.is_done(job);
  });
  if (missing.jobs.size() != plan.jobs.size()) {
    fmt::print(stderr, "warpglass: {} of the {} runs are already in {}\n",
               plan.jobs.size() - missing.jobs.size(), plan.jobs.size(), plan.records.string());
  }
  if (missing.jobs.empty()) return;
  // An old record must not speak for a task that leaves none.
  for (const sweep::Job& job : missing.jobs) std::filesystem::remove(plan.records / job.record);
  inputs.write_copies();
  if (request.slurm) return run_on_slurm(missing, request.at_once, request.sbatch_options);
  run_here(missing, request.at_once != 0 ? request.at_once : usable_cores());
}

std::string metric_of(const SweepRequest& request, const std::vector<sweep::Row>& rows) {
  std::set<std::string> columns;
  for (const sweep::Row& row : rows) {
    for (const auto& [name, text] : row.results) {
      if (text != "0" || name == request.metric) columns.insert(name);
    }
  }
  if (request.metric.empty()) {
    for (const char* usual : {"cases", "cycles", "warp_instructions"}) {
      if (columns.contains(usual)) return usual;
    }
    return "seconds";
  }
  if (columns.contains(request.metric)) return request.metric;
  throw InputError("--plot {}: the CSV has no such column; the nearest is {}", request.metric,
                   nearest(request.metric, {columns.begin(), columns.end()}));
}

}  // namespace

int sweep_command(const SweepRequest& request) {
  namespace fs = std::filesystem;
  if (!request.task_plan.empty()) {
    sweep::run_slurm_task(request.task_plan);
    return 0;
  }
  if (request.programs.empty() && request.units.empty()) {
    throw InputError("give programs to run, or units to --verify");
  }
  if (request.output.extension() != ".csv") throw InputError("name the results with -o FILE.csv");
  claim_output(request.output, "-o");
  const auto beside = [&](const char* extension) {
    return fs::path(request.output).replace_extension(extension);
  };

  claim_output(beside(".svg"), "the plot");
  if (exists(beside(".runs")) && !is_directory(beside(".runs"))) {
    throw InputError("{}: the records need a folder of this name", beside(".runs").string());
  }

  sweep::Inputs inputs({beside(".runs"), request.output, beside(".svg")});
  const SweepGrid grid = sweep_grid(request, inputs);
  const sweep::Plan plan = {fs::current_path(),
                            absolute(beside(".runs")),
                            request.timeout_seconds,
                            grid.jobs,
                            inputs.fixed,
                            inputs.named};
  create_directories(plan.records);
  run_missing_jobs(request, plan, inputs);

  const sweep::Result lost = {{{"outcome", "lost"}, {"message", "its Slurm task left no record"}},
                              false};
  std::vector<sweep::Row> rows;
  std::size_t passed = 0, unfinished = 0;
  for (const sweep::Job& job : plan.jobs) {
    const sweep::Result result = plan.result_of(job).value_or(lost);
    unfinished += result.is_final ? 0 : 1;
    sweep::Row& row = rows.emplace_back(sweep::Row{job.labels, result.cells});
    row.results.emplace(row.results.begin() + 1, "record", job.record);
    passed += row["outcome"] == "ok" ? 1 : 0;
  }
  if (unfinished != 0) {
    fmt::print(stderr,
               "warpglass: the same command will run {} of them again; their messages say why\n",
               unfinished);
  }
  write_file(request.output, to_csv(rows));
  write_file(beside(".svg"), to_plot(rows, metric_of(request, rows), grid.axis));
  fmt::print("{} of {} runs are ok: see {} and {}\n", passed, rows.size(), request.output.string(),
             beside(".svg").string());
  return passed == rows.size() ? 0 : 1;
}

}  // namespace warpglass::cli
