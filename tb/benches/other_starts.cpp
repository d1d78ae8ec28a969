#include "tb/benches/other_starts.h"

namespace warpglass::benches {

void try_other_starts(const Plan& plan, bool has_unknowns, Result& result,
                      const std::function<void(const Plan&, Coverage&)>& run) {
  constexpr unsigned kStarts = 16;
  // A missing reset shows early, but an 'x may lie on a path that few cases take.
  const std::uint64_t count = plan.count / (has_unknowns ? 8 : 256);
  const std::uint64_t cases = result.cases, cycles = result.cycles;
  for (std::uint64_t seed = plan.seed + 1; seed != plan.seed + kStarts; ++seed) {
    result.seed = seed;
    result.cases = result.cycles = 0;
    Coverage unused;
    run({seed, count}, unused);
  }
  result.seed = plan.seed;
  result.cases = cases;
  result.cycles = cycles;
}

}  // namespace warpglass::benches
