// The bins of the branch unit's bench, by what the golden model did with each instruction.
#pragma once

#include "tb/benches/coverage.h"
#include "tb/benches/sm/branch_case.h"

namespace warpglass::benches::control {

class BranchCoverage {
 public:
  explicit BranchCoverage(Coverage& coverage);

  void sample(const Case& test, const Branch& branch, unsigned instructions,
              const StackView& before, const StackView& after);

 private:
  void sample_addresses(const Case& test, isa::LaneMask lanes, unsigned instructions);

  CoverPoint &opcodes_, &pops_, &memory_, &faults_, &addresses_, &partners_;
};

}  // namespace warpglass::benches::control
