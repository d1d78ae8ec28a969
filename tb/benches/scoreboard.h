// The scoreboard of a datapath bench: holds each result against the golden model.
//
// That a result comes at all, once, in order and on time is checked where the RTL is wrapped
// (tb/pins/rtl_unit.cpp), since programs need the same check.
#pragma once

#include "base/support/errors.h"
#include "tb/benches/operations.h"
#include "tb/lockstep/result_checker.h"
#include "tb/pins/execution_unit.h"

namespace warpglass::benches {

class WrongResult : public RtlError {
 public:
  WrongResult(isa::Operation operation, const lockstep::Difference& difference)
      : RtlError("{}_unit: {} differs from the golden model in lane {}\n{}",
                 isa::name(isa::info(operation.opcode).unit()), describe(operation),
                 difference.lane, difference.text),
        lane_(difference.lane) {}

  unsigned lane() const { return lane_; }

 private:
  unsigned lane_;
};

// Throws WrongResult.
inline void check_result(lockstep::ResultChecker& checker, const units::Job& job) {
  if (const auto difference = checker.check(job.operation, job.active, job.in, job.out)) {
    throw WrongResult(job.operation, *difference);
  }
}

}  // namespace warpglass::benches
