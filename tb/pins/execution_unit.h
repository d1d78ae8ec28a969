// An execution unit as the SM sees it, whatever its width and whether it is RTL or its C++ twin.
//
// A warp instruction passes through in beats of as many lanes as the unit has. If it is started
// before clock t, beat k enters on clock t + k, and its result is there after clock
// t + k + depth - 1: in time to enter a unit again on clock t + k + depth.
#pragma once

#include "base/isa/instruction.h"
#include "base/isa/lanes.h"
#include "base/isa/operation.h"

namespace warpglass::units {

class Module;

// Where a job comes from. Waves show this, or else just the operation.
struct Origin {
  const isa::Instruction* instruction = nullptr;
  unsigned warp = 0;
};

// One warp instruction. It belongs to the caller, and must stay in place until it has left.
struct Job {
  isa::Operation operation;
  isa::Widths widths;    // isa::widths(operation)
  isa::LaneMask active;  // it and `in` are read as each beat enters, so results can be bypassed
  isa::Operands in;
  isa::Results out;                      // written as each beat leaves
  unsigned beat_limit = isa::kWarpSize;  // a bench cuts jobs short, to change operation every clock
  Origin origin;
};

// What left the unit on one clock.
struct Exit {
  Job* job = nullptr;       // null if nothing did
  isa::LaneMask lanes = 0;  // of job->out that are now complete, active or not
  bool last = false;
};

class ExecutionUnit {
 public:
  virtual ~ExecutionUnit() = default;

  virtual unsigned depth() const = 0;
  virtual unsigned beats(isa::Operation operation) const = 0;

  // Allowed once every beat of the previous job has entered.
  virtual void start(Job& job) = 0;

  // One rising edge. The caller need not clock a unit that holds no job. Throws RtlError for a
  // failed assertion, or a missing or extra result.
  virtual Exit clock() = 0;

  // The RTL inside, or null for a twin.
  virtual Module* module() { return nullptr; }
};

}  // namespace warpglass::units
