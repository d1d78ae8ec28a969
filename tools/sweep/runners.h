// Where a sweep's jobs run. Either way each leaves its record as it ends, so nothing is lost if the
// sweep is interrupted.
#pragma once

#include "tools/sweep/job.h"

namespace warpglass::sweep {

void run_here(const Plan& plan, unsigned at_once);

// Submits a job array, and waits for it. `at_once` is 0 for no limit; `options` go to sbatch.
void run_on_slurm(const Plan& plan, unsigned at_once, const std::vector<std::string>& options);

// What one task of that array does.
void run_slurm_task(const std::filesystem::path& plan_file);

}  // namespace warpglass::sweep
