// Turns what the user asked of `warpglass sweep` into jobs.
#pragma once

#include "sw/cli/sweep.h"
#include "sw/sweep/job.h"

namespace warpglass::cli {

struct SweepGrid {
  std::vector<sweep::Job> jobs;
  std::string axis;  // the first key that has several values, if any has
};

// Compiles the programs. Throws InputError for a mistake that would spoil every run of some value.
SweepGrid sweep_grid(const SweepRequest& request);

}  // namespace warpglass::cli
