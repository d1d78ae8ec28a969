// Counts the errors of units that are meant to be approximate, where any other would stop the run.
#pragma once

#include <array>
#include <cstdint>
#include <mutex>
#include <string>

#include "base/support/counters.h"
#include "tb/golden/datapaths.h"

namespace warpglass::lockstep {

// Any thread may add to it, and the order makes no difference.
class ErrorTally {
 public:
  // Holds each active lane against what the golden model makes of the same operands.
  void add(const golden::Datapaths& datapaths, isa::Operation operation, isa::LaneMask active,
           const isa::Operands& in, const isa::Results& actual);

  // For each unit that gave a result: approximate.UNIT.lane_ops, .wrong_lane_ops and .worst_ulps.
  void report(trace::Counters& counters) const;
  void clear() { units_ = {}; }

 private:
  struct Errors {
    std::uint64_t lane_ops = 0;
    std::uint64_t wrong_lane_ops = 0;
    std::uint64_t worst_ulps = 0;
  };

  mutable std::mutex mutex_;
  std::array<Errors, isa::kUnitNames.size()> units_;
};

// Those counters in words, a line for each unit.
std::string describe_errors(const trace::Counters& counters);

}  // namespace warpglass::lockstep
