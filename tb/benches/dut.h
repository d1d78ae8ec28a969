// The design under test, as a bench is handed it. The bench does not know what is inside: the
// project's RTL, yours, a mutant or a C++ model.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "base/isa/issue.h"
#include "tb/lockstep/result_checker.h"
#include "tb/pins/dispatch_unit.h"
#include "tb/pins/execution_unit.h"
#include "tb/waves/waves.h"

namespace warpglass::benches {

// In both kinds, `power_up` gives a new instance, just after its reset. The seed decides the state
// that has no reset, and each 'x.

struct DatapathDut {
  isa::Unit kind;
  unsigned lanes;
  std::function<std::unique_ptr<units::ExecutionUnit>(std::uint64_t seed)> power_up;
  lockstep::ResultChecker& checker;  // whose golden model has the same SFU tables
  bool has_unknowns = false;         // it holds an 'x
  units::Waves* waves = nullptr;     // that record it
};

// Each instance comes with its own lockstep::IssueChecker.
struct DispatchDut {
  isa::DispatchShape shape;
  std::function<std::unique_ptr<units::DispatchUnit>(std::uint64_t seed, isa::IssuePolicy policy,
                                                     const std::string& instance)>
      power_up;
  bool has_unknowns = false;
  units::Waves* waves = nullptr;
};

}  // namespace warpglass::benches
