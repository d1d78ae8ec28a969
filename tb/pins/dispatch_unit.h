// The dispatch unit as the SM sees it: the instruction buffers, the scoreboard and the ports.
#pragma once

#include <span>

#include "base/isa/issue.h"

namespace warpglass::units {

// All but clock() and idle() set inputs for the next clock(), within the limits of
// isa::DispatchShape. What they allow can issue in the clock after that.
class DispatchUnit {
 public:
  virtual ~DispatchUnit() = default;

  // Hands over a warp's next instructions, as many as the issue width at most. Returns false, and
  // takes none, if the warp has no room. A scheduler takes those of one warp a clock. `is_new`
  // marks the first of a warp that was just launched: it becomes the youngest.
  virtual bool decode(unsigned warp, std::span<const isa::Predecoded> instructions,
                      bool is_new) = 0;

  // An instruction that has issued is done with its result, or with the sources that it reads late.
  virtual void release(unsigned warp, const isa::Footprint& footprint, isa::Released what) = 0;

  // Tells the policy why a warp has no instruction.
  virtual void set_at_barrier(unsigned /*warp*/, bool /*is_waiting*/) {}

  // One rising edge. Returns what issues in the clock that it begins, by scheduler and then in
  // program order. Nothing issues to a port whose bit is set in `stalled_ports`.
  virtual std::span<const isa::Issue> clock(unsigned stalled_ports) = 0;

  // True if further clocks, with no input and the same stalled ports, would issue nothing and
  // change no later issue. The SM then leaves them out.
  virtual bool idle() const = 0;

  // From now on a checker, if there is one, also compares why each warp waits. That is slow.
  virtual void check_waits() {}
};

}  // namespace warpglass::units
