// What is inside an SM, as the chip sees it: the model (Core), or RTL (RtlCore). It is plain C++
// that never calls SystemC. It runs one quantum at a time, and deals with the rest of the chip only
// between quanta, so SMs can run side by side.
#pragma once

#include <algorithm>
#include <exception>
#include <optional>
#include <span>
#include <vector>

#include "base/simt/allocations.h"
#include "base/support/counters.h"
#include "sc_models/memory/config.h"
#include "sc_models/memory/queues.h"
#include "sc_models/sm/config.h"
#include "sc_models/trace/cache_counts.h"
#include "sc_models/trace/log.h"
#include "tb/lockstep/retirement.h"
#include "tb/monitor/warnings.h"
#include "tb/pins/sm_shape.h"

namespace warpglass::units {
class Library;
}

namespace warpglass::sm {

using memory::Cycle;

struct Context {
  const Config& config;
  const memory::Config& memory;
  const simt::Allocations& allocations;
  units::Library& library;
  unsigned sms;
  unsigned rtl_sms = 0;  // the first so many are RTL, of this shape
  sm_pins::Shape shape = {};
  bool checks_retirement = false;  // of those
};

struct BlockLaunch {
  Cycle cycle;
  const simt::Grid* grid;
  std::uint64_t index;
  unsigned shared_kb;                  // how the SM's memory is split while the block runs
  simt::Exchange* exchange = nullptr;  // of a shader
};

// What happened in a quantum. The chip takes it between quanta.
struct Outbox {
  // A block has ended, and its place is free.
  struct Retired {
    const simt::Grid* grid;
    simt::Work work;
    simt::Exchange* exchange;
  };
  // This many retired blocks' stores have all been acknowledged.
  struct Flushed {
    const simt::Grid* grid;
    std::uint64_t blocks;
    Cycle cycle;
  };
  std::vector<Retired> retired;
  std::vector<Flushed> flushed;
  std::vector<simt::Party> host_calls;  // each a SYS
  simt::Warnings warnings;
  std::exception_ptr error;  // the core has stopped for good
  Cycle error_cycle = 0;

  // From an SM in RTL, for the retirement probe: the first fault on its pins, and that a fence or a
  // kernel's end has shown its writes to all.
  std::optional<simt::Fault> fault;
  bool has_fenced = false;

  bool empty() const {
    return retired.empty() && flushed.empty() && host_calls.empty() && warnings.fresh.empty() &&
           !error;
  }
};

class Processor {
 public:
  virtual ~Processor() = default;

  virtual void run(Cycle begin, Cycle end) = 0;

  // All the rest is for between quanta.
  virtual void launch(const BlockLaunch& block) = 0;
  void wake() { wake_at(0); }
  void wake_at(Cycle cycle) { next_cycle_ = std::min(next_cycle_, cycle); }
  bool is_due(Cycle end) const { return next_cycle_ < end; }
  Outbox& outbox() { return outbox_; }
  // The host has served the SYS that the warp waits at.
  virtual void resume(simt::Warp& warp, Cycle now) = 0;
  virtual const std::vector<simt::Block*>& blocks() const = 0;
  // Whether a result, an instruction or an acknowledgement is on its way to the warp in this slot.
  virtual bool expects(const simt::Warp& warp) const = 0;
  // Grows whenever it is seen to change its shared or local memory.
  virtual std::uint64_t changes() const = 0;
  virtual void report(trace::Counters& counters) const = 0;
  virtual trace::CacheCounts l1_counts(std::uint64_t kernel) const = 0;
  virtual void forget(std::uint64_t kernel) = 0;
  virtual trace::Log& log() = 0;
  // Before the first launch. From then on the caller must empty events().
  virtual void open_retirement_port() = 0;
  virtual std::vector<lockstep::SmEvent>& events() = 0;
  // Overlays what this SM has written, and the L2 does not yet hold.
  virtual void peek(std::uint64_t address, std::span<std::uint8_t> bytes) const = 0;

 protected:
  Cycle next_cycle_ = memory::kNever;
  Outbox outbox_;
};

}  // namespace warpglass::sm
