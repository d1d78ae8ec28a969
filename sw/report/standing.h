// How a run ended, and what that shows. "ok" is only for a run that reached its end, whose program
// did not fail, and whose every result came from the RTL and equalled the golden model's.
#pragma once

#include <cstdint>
#include <string>

#include "sw/report/run_report.h"

namespace warpglass::report {

struct Standing {
  // Run::outcome, unless that is "ok": then "failed", "refused", "approximate", "unchecked" or
  // "ok".
  std::string key;
  std::string text;
};

Standing standing_of(const Run& run);
Standing failed_with(int program_status);

// Those that approximate units got wrong.
std::uint64_t differing_results(const Run& run);

// Where the results came from, and how they compare with the golden model's: some indented lines.
std::string describe_checks(const Run& run);

}  // namespace warpglass::report
