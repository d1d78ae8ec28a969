#include "sw/report/standing.h"

#include <fmt/core.h>

#include "tb/lockstep/error_tally.h"

namespace warpglass::report {

Standing failed_with(int program_status) {
  return {"failed", fmt::format("the program failed, with status {}", program_status)};
}

Standing standing_of(const Run& run) {
  const chip::Activity& totals = run.totals;
  if (run.outcome != "ok") return {run.outcome, run.outcome};
  if (const int status = run.program_status.value_or(0); status != 0) return failed_with(status);
  if (run.counters.contains(kRefusedCounter)) {
    return {"refused", fmt::format("finished, with {} of its CUDA calls refused",
                                   grouped(run.counters.at(kRefusedCounter)))};
  }
  if (differing_results(run) != 0) {
    return {"approximate", "finished, with results that differ from the golden model"};
  }
  if (totals.rtl_lane_ops == 0) return {"unchecked", "finished, with no result from the RTL"};
  if (totals.checked_lane_ops == 0) return {"unchecked", "finished, with the RTL unchecked"};
  if (totals.checked_lane_ops != totals.lane_ops) {
    return {"unchecked", "finished, with only some results from the RTL"};
  }
  return {"ok", "ok"};
}

std::uint64_t differing_results(const Run& run) {
  std::uint64_t sum = 0;
  for (const auto& [name, count] : run.counters) {
    if (name.starts_with("approximate.") && name.ends_with(".wrong_lane_ops")) sum += count;
  }
  return sum;
}

std::string describe_checks(const Run& run) {
  const chip::Activity& totals = run.totals;
  if (totals.rtl_lane_ops == 0) return "";
  const std::string checked = grouped(totals.checked_lane_ops);
  std::string comparison = checked + " checked against the golden model";
  if (totals.checked_lane_ops == 0) {
    comparison = "none compared with the golden model";
  } else if (run.outcome == "wrong_rtl") {
    comparison = checked + " compared with the golden model before the RTL went wrong";
  } else if (const std::uint64_t differing = differing_results(run); differing != 0) {
    comparison = fmt::format("of which {} differ from the golden model", grouped(differing));
  }
  return fmt::format("  {} lane operations on the RTL, {}\n{}", grouped(totals.rtl_lane_ops),
                     comparison, lockstep::describe_errors(run.counters));
}

}  // namespace warpglass::report
