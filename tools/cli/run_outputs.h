// The files that `run`, `debug`, `render` and `mps` write about a run.
#pragma once

#include <sys/types.h>

#include "tools/cli/run.h"

namespace warpglass::cli {

// Holds them against each other and against what the run reads, as base/support/outputs.h says.
void claim_outputs(const RunRequest& request);

// Removes those that `program` left unfinished, and says so. Returns whether there were any.
bool discard_unfinished(const RunRequest& request, pid_t program);

}  // namespace warpglass::cli
