// What the dispatch unit is told, and what it answers. The RTL and the golden scheduler both work
// from this.
#pragma once

#include <cstdint>

#include "base/isa/instruction.h"

namespace warpglass::isa {

enum class IssuePolicy { kGreedyThenOldest, kRoundRobin };

struct DispatchShape {
  unsigned schedulers = 0;      // 1 to 8; warp w belongs to scheduler w % schedulers
  unsigned warps = 0;           // up to 64, a multiple of schedulers
  unsigned registers = 0;       // a thread, at most: 64, 128 or 256
  unsigned ports = 0;           // that a scheduler can issue to, up to 8
  unsigned shared_ports = 0;    // one bit a port: the SM has one of it, not one for each scheduler
  unsigned issue_width = 0;     // 1, or 2 for two instructions of one warp in a clock
  unsigned exclusive_port = 0;  // one bit, or none: the port of exclusive instructions
  unsigned write_entries = 32;  // of a warp's scoreboard: its results in flight
  IssuePolicy policy = IssuePolicy::kGreedyThenOldest;

  static constexpr unsigned kMaxSchedulers = 8, kMaxWarps = 64, kMaxPorts = 8;
  static constexpr unsigned kMaxIssueWidth = 2;
  static constexpr unsigned kReadEntries = 8, kMaxWriteEntries = 56;
  static constexpr unsigned kBufferDepth = 4;     // of a warp, times the issue width
  static constexpr unsigned kLongestIdle = 1024;  // times in a row that a policy may choose nobody

  unsigned buffer_places() const { return kBufferDepth * issue_width; }
  unsigned releases_per_clock() const { return issue_width; }  // for each scheduler
};

// What decode tells the dispatch unit of an instruction.
struct Predecoded {
  Footprint footprint;
  std::uint8_t ports = 0;   // one bit a port; it takes the lowest of them that is open
  std::uint8_t hold = 1;    // clocks until that port can take another instruction, 1 to 255
  bool exclusive = false;   // takes that port of every scheduler, and nothing issues beside it
  bool is_load = false;     // its result comes from memory
  bool reads_late = false;  // nothing may write its source registers until they are released
};

// What a release gives back.
enum class Released { kResult, kSources };

struct Issue {
  std::uint8_t warp;
  std::uint8_t port;

  bool operator==(const Issue&) const = default;
};

// Why warps cannot issue, one bit a warp.
struct WarpWaits {
  std::uint64_t fetch = 0;   // no instruction, and not at a barrier
  std::uint64_t result = 0;  // a hazard, on something other than a load
  std::uint64_t load = 0;
};

}  // namespace warpglass::isa
