// Turns what an RTL SM's retirement port shows into the events of a trace. An instruction counts as
// issued when a unit takes it. The pins do not show fetch, so a wait for it counts as one for the
// branch before, or for a busy unit.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "sc_models/memory/config.h"
#include "sc_models/sm/ports.h"
#include "sc_models/trace/log.h"
#include "tb/pins/sm_retirement.h"

namespace warpglass::sm {

class RtlLog {
 public:
  RtlLog(const Config& config, const memory::Config& memory)
      : memory_(memory), ports_(config), warps_(config.warps) {}

  trace::Log& log() { return log_; }

  // These are for a log that is on.
  void start(const simt::Warp& warp, trace::Cycle now);
  void take(const sm_pins::Flight& flight, trace::Cycle now);
  // The texture unit has been busy with it for so many hot clocks.
  void note_lookup(const sm_pins::Flight& flight, float busy_clocks);
  void retire(const sm_pins::Flight& flight, trace::Cycle now);

 private:
  struct Taken {
    const simt::Decoded* instruction;
    isa::LaneMask active, lanes;
    trace::AccessCost cost = {};
    bool has_retired = false;
  };
  struct Warp {
    std::map<std::uint32_t, Taken> taken;  // by order, until its result is in the log
    std::uint32_t issued = 0;              // a log has them in program order
    const simt::Decoded* decoded = nullptr;
    trace::Cycle next_issue = 0;
  };

  void issue(const simt::Warp& warp, const Taken& taken, trace::Cycle now);
  void complete(const simt::Warp& warp, std::uint32_t order, trace::Cycle now);
  void decode(const simt::Warp& warp, std::uint32_t pc, trace::Cycle now);
  trace::AccessCost access_cost(const sm_pins::Flight& flight) const;

  const memory::Config& memory_;
  const Ports ports_;
  trace::Log log_;
  std::vector<Warp> warps_;  // by slot
};

// What the pins have shown of a load, a store or an atomic.
simt::Access access_of(const sm_pins::Flight& flight);

}  // namespace warpglass::sm
