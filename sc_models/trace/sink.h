// How a profiler, a trace or a debugger watches a chip: set chip::Options::sink. Every call comes
// from one thread, in an order that does not depend on --threads, and none can change the run.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "base/simt/allocations.h"
#include "base/support/counters.h"
#include "sc_models/trace/log.h"
#include "sc_models/trace/transfer.h"

namespace warpglass::trace {

// What a sink may look at.
class Chip {
 public:
  virtual void count_sms(Counters& counters) const = 0;
  virtual void count_memory(Counters& counters) const = 0;  // all that lies outside the SMs
  // From now on the memory system adds to this log, and the sink must empty it.
  virtual void log_transfers(TransferLog& log) = 0;
  virtual const simt::Allocations& allocations() const = 0;
  // Device memory, with the L2's dirty lines, and that SM's own and its stores in flight.
  virtual void peek(unsigned sm, std::uint64_t address, std::span<std::uint8_t> bytes) = 0;

 protected:
  ~Chip() = default;
};

// The functional engine calls only launch().
class Sink {
 public:
  virtual ~Sink() = default;

  // A program that resets its device has several chips in turn, and each starts at cycle 0.
  virtual void attach(Chip& chip) = 0;
  virtual void detach() = 0;

  // A kernel has been queued.
  virtual void launch(const simt::Launch& launch) = 0;

  // What an SM has done since its last call, in order of time.
  virtual void record(unsigned sm, const Events& events) = 0;
  // Every SM has been recorded up to the start of this cycle.
  virtual void reach(Cycle cycle) = 0;
  // The chip has had no work since the cycle that it last reached, and goes on at this one.
  virtual void resume(Cycle /*cycle*/) {}

  // True to have the next quantum stepped, and recorded, one cycle at a time.
  virtual bool single_steps() const { return false; }
  // The chip has stopped for good. Must not throw.
  virtual void fail(const std::string& /*message*/) {}
};

}  // namespace warpglass::trace
