// What happens to the warps of one SM. The SM writes it down on whichever host thread steps it, and
// the chip hands it to a Sink between quanta.
#pragma once

#include <cstdint>
#include <vector>

#include "tb/golden/warp.h"

namespace warpglass::trace {

using Cycle = std::uint64_t;  // scheduler clocks

// What one warp's load, store or atomic took, beside the least that its lanes could have.
struct AccessCost {
  std::uint16_t passes = 0, ideal_passes = 0;   // over the banks of shared memory
  std::uint8_t sectors = 0, ideal_sectors = 0;  // of global memory, 32 bytes each
  std::uint8_t lines = 0;                       // that hold those sectors
  bool is_local = false;
  float busy_clocks = 0;  // hot clocks for which it kept the load/store or the texture unit busy
};

struct Event {
  enum class Kind : std::uint8_t {
    kStart,   // the warp takes its slot
    kMiss,    // it may go on, but the instruction is not in the cache
    kDecode,  // the instruction waits to issue
    kIssue,   // `lanes` are active, before the guard
    kSteer,   // a branch, a barrier or the like takes effect in `lanes`
    kResult,  // the instruction is complete in `lanes`, and leaves the scoreboard
    kExit,    // the warp has nothing left to do
  };
  struct Start {
    const simt::Grid* grid;
    const simt::Warp* warp;  // by the end of the quantum, it may have been started anew
    simt::Dim3 block;
    unsigned index;  // in the block
    // Its SM is whole RTL. `warp` then has the registers and predicates that have been written
    // back, and the block's shared memory, but no stack.
    bool is_rtl = false;
  };
  struct Port {
    std::uint8_t index, hold;
    bool exclusive;
    std::uint8_t stalled;  // one bit a port
  };

  Cycle cycle;
  const simt::Decoded* instruction;
  isa::LaneMask lanes;
  isa::LaneMask active;  // of a kSteer or a kResult of an SM in RTL: the lanes before the guard
  Kind kind;
  std::uint8_t slot;
  Port port;        // of kIssue
  AccessCost cost;  // of kResult
};

struct Events {
  std::vector<Event> all;
  std::vector<Event::Start> starts;  // one for each kStart, in order

  void clear() {
    all.clear();
    starts.clear();
  }
};

// While it is off, a hook costs one test of a flag.
class Log {
 public:
  void turn_on() { on_ = true; }
  bool is_on() const { return on_; }

  void add(Event::Kind kind, const simt::Warp& warp, Cycle now,
           const simt::Decoded* instruction = nullptr, isa::LaneMask lanes = 0) {
    if (on_) [[unlikely]] {
      append(kind, warp, now, instruction, lanes);
    }
  }

  // These are for a log that is on. The event stays in place until the next is added.
  Event& append(Event::Kind kind, const simt::Warp& warp, Cycle now,
                const simt::Decoded* instruction, isa::LaneMask lanes);
  void start(const simt::Warp& warp, Cycle now);
  void issue(const simt::Warp& warp, Cycle now, Event::Port port);

  Events& events() { return events_; }

 private:
  bool on_ = false;
  Events events_;
};

}  // namespace warpglass::trace
