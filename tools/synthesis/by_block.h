// Figures for a design that is too large to synthesize flat: the SM. It is cut at the ports of its
// blocks and of its datapaths' lanes, and each distinct part is synthesized once.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tools/synthesis/report.h"

namespace warpglass::synthesis {

// For Options::cut_at.
std::vector<std::string> sm_parts();

// `measure_own` gives the report of a design without the parts in it. This gives the sums, and
// under "parts" the same for each of those, with its "count".
Report report_by_block(const units::Design& top,
                       const std::function<Report(const units::Design&)>& measure_own);

std::string as_table_of_blocks(const Report& report);

}  // namespace warpglass::synthesis
