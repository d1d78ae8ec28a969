// The dispatch unit as the SM sees it: the warp schedulers, the scoreboard and the ports.
#pragma once

#include <span>

#include "base/isa/issue.h"

namespace warpglass::units {

// offer() and release() set inputs for the next clock(), within the limits of isa::DispatchShape.
class DispatchUnit {
 public:
  virtual ~DispatchUnit() = default;

  // Hands over a warp's next instruction. With an issue width of 2, the one after it may follow,
  // and issues beside it if it can. A warp's offer is used up when its first instruction issues.
  // `is_new` marks the first offer of a warp that was just launched: it becomes the youngest.
  virtual void offer(unsigned warp, std::span<const isa::Offer> window, bool is_new) = 0;

  // The results of an instruction that issued earlier can now be read.
  virtual void release(unsigned warp, const isa::Footprint& footprint) = 0;

  // One rising edge. Returns what issues in the clock that it begins, which may be what was just
  // offered or released, by scheduler and then in program order. Nothing issues to a port whose bit
  // is set in `stalled_ports`.
  virtual std::span<const isa::Issue> clock(unsigned stalled_ports) = 0;

  // True if another clock, with no offer or release and the same stalled ports, would issue nothing
  // and change nothing. The SM then leaves the clock out.
  virtual bool idle() const = 0;
};

}  // namespace warpglass::units
