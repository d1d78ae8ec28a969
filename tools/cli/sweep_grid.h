// Turns what the user asked of `warpglass sweep` into jobs.
#pragma once

#include "tools/cli/sweep.h"
#include "tools/sweep/job.h"

namespace warpglass::cli {

struct SweepGrid {
  std::vector<sweep::Job> jobs;
  std::string axis;  // the first key that has several values, if any has
};

// Compiles the programs and plug-ins, and gives `inputs` all that the jobs read. Throws InputError
// for a mistake that would spoil every run of some value.
SweepGrid sweep_grid(const SweepRequest& request, sweep::Inputs& inputs);

}  // namespace warpglass::cli
