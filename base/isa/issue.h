// What the dispatch unit is told, and what it answers. The RTL and the golden scheduler both work
// from this.
#pragma once

#include <cstdint>

#include "base/isa/instruction.h"

namespace warpglass::isa {

enum class IssuePolicy { kGreedyThenOldest, kRoundRobin };

struct DispatchShape {
  unsigned schedulers = 0;    // 1 to 8; warp w belongs to scheduler w % schedulers
  unsigned warps = 0;         // up to 64, a multiple of schedulers
  unsigned registers = 0;     // a thread, at most: 64, 128 or 256
  unsigned ports = 0;         // that a scheduler can issue to, up to 8
  unsigned shared_ports = 0;  // one bit a port: the SM has one of it, not one for each scheduler
  unsigned issue_width = 0;   // 1, or 2 for two instructions of one warp in a clock
  IssuePolicy policy = IssuePolicy::kGreedyThenOldest;

  static constexpr unsigned kMaxSchedulers = 8, kMaxWarps = 64, kMaxPorts = 8;

  // What each scheduler can take in one clock: the warp that just issued, and one that wakes.
  static constexpr unsigned kOffersPerClock = 2;
  unsigned releases_per_clock() const { return issue_width + 1; }
};

// One decoded instruction.
struct Offer {
  Footprint footprint;
  std::uint8_t ports = 0;  // one bit a port; it takes the lowest of them that is free
  std::uint8_t hold = 1;   // clocks until that port can take another instruction, 1 to 255
  bool exclusive = false;  // takes that port of every scheduler, and nothing issues beside it
};

struct Issue {
  std::uint8_t warp;
  std::uint8_t port;

  bool operator==(const Issue&) const = default;
};

}  // namespace warpglass::isa
