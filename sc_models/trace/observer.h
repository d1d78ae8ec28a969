// What a Tracker knows about a warp, and tells those who observe it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sc_models/trace/sink.h"
#include "sc_models/trace/stall.h"

namespace warpglass::trace {

// The same number for a kernel on each chip of a run. They count from 0, in order of first sight.
using KernelNumber = unsigned;

struct Track : Event::Start {
  unsigned sm = 0, slot = 0;
  bool is_resident = false;
  KernelNumber kernel = 0;
  std::uint64_t launch = 0;  // its grid's id, which outlasts the grid
  const simt::Decoded* code = nullptr;
  const simt::Decoded* last = nullptr;           // that issued
  isa::LaneMask lanes = 0;                       // that were active in it
  const simt::Decoded* next = nullptr;           // null until the warp may go on to it
  std::vector<const simt::Decoded*> scoreboard;  // in flight, with a result to write; oldest first

  std::uint32_t pc_of(const simt::Decoded& instruction) const { return &instruction - code; }
};

struct Wait {
  Stall stall;
  Cycle from, cycles;
  const simt::Decoded* at;     // the branch or barrier, or else the instruction that waits
  const simt::Decoded* cause;  // whose result it waits for, if any
};

// A warp's waits and issues come in order, and leave no gap. Cycles run on across device resets.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void launched(KernelNumber /*kernel*/, const simt::Launch& /*launch*/) {}

  virtual void started(const Track& /*warp*/, Cycle /*cycle*/) {}
  virtual void waited(const Track& /*warp*/, const Wait& /*wait*/) {}
  // `is_paired`: it is the second that the warp issues in this cycle. `warp.last` is the one
  // before.
  virtual void issued(const Track& /*warp*/, const Event& /*issue*/, bool /*is_paired*/) {}
  // A kSteer or a kResult.
  virtual void executed(const Track& /*warp*/, const Event& /*event*/) {}
  virtual void exited(const Track& /*warp*/, Cycle /*cycle*/) {}

  // Told once its time has been reached, or before settled(), in no order. Fixed-function hardware
  // works for no kernel.
  virtual void carried(const Transfer& /*transfer*/, std::optional<KernelNumber> /*kernel*/) {}

  // As in Sink.
  virtual void reached(Cycle /*cycle*/) {}
  virtual void resumed(Cycle /*cycle*/) {}
  virtual bool single_steps() const { return false; }
  virtual void failed(const std::string& /*message*/) {}

  // All up to this cycle has been told, and the chip may be about to go.
  virtual void settled(Cycle /*cycle*/) {}
};

// Whether `later` must wait for the result of `earlier`: a read or a write after a write.
bool depends_on(const simt::Decoded& later, const simt::Decoded& earlier);

}  // namespace warpglass::trace
