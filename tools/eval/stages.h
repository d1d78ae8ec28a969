// The inside of a pipeline as one operation passes through it.
//
// It knows no unit, only the RTL's naming rule: the signals of stage N, wires of a block and
// registers alike, have a name that starts with sN_. So it also shows a student's own pipeline.
#pragma once

#include <string>

#include "tb/benches/driver.h"
#include "tb/loader/sources.h"

namespace warpglass::eval {

// Sends the job's first lane through the driver's unit, which needs probes. `values` is how many
// pipelines that lane has side by side. The stages' descriptions come from the RTL's comments.
std::string stages_text(benches::Driver& driver, const units::Job& job, unsigned values,
                        const units::SourceList& sources);

}  // namespace warpglass::eval
