// The inside of a pipeline as one operation passes through it. tb/waves/outline.h says which stage
// a signal is of.
#pragma once

#include <string>

#include "tb/benches/driver.h"
#include "tb/waves/outline.h"

namespace warpglass::eval {

// Sends the job's first lane through the driver's unit, which needs probes. `values` is how many
// pipelines that lane has side by side. The stages' descriptions come from the RTL's comments.
std::string stages_text(benches::Driver& driver, const units::Job& job, unsigned values,
                        const units::Outline& outline);

}  // namespace warpglass::eval
