// Telling a deadlock from a long wait, and explaining it. Each block must have a Monitor.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "base/simt/host.h"
#include "tb/golden/block.h"

namespace warpglass::simt {

// Says which threads of these blocks wait at which source line, and why.
Fault deadlock_fault(std::span<Block* const> blocks);

// Looks at the whole chip from time to time. There is no time-out: it reports a deadlock only when
// memory has not changed, and every warp either repeats its state or cannot run.
class Watchdog {
 public:
  // `first_interval` is in the engine's unit of time. It doubles while nothing changes, so that a
  // loop of any length is seen to repeat in the end.
  explicit Watchdog(std::uint64_t first_interval) : first_interval_(first_interval) {}

  bool due(std::uint64_t now) const { return now >= next_look_; }
  std::uint64_t next_look() const { return next_look_; }

  // `changes` differs from last time if memory changed, or anything else happened that a thread
  // could be waiting for. `expects` says whether something is on its way to a warp. Throws a Fault,
  // or RtlError if warps could run and none does. Returns whether the host wants a pause.
  bool look(std::uint64_t now, std::uint64_t changes, std::span<Block* const> blocks,
            const std::function<bool(const Warp&)>& expects, Host& host);

 private:
  std::uint64_t first_interval_;
  std::uint64_t interval_ = 0;
  std::uint64_t next_look_ = 0;
  std::uint64_t changes_ = ~std::uint64_t{0};
  bool watching_ = false;
  bool was_stuck_ = false;
};

}  // namespace warpglass::simt
