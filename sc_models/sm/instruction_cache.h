// An SM's instruction cache. It holds only tags, since code never changes. A miss, and the first
// use of a line that was prefetched, ask for the lines that follow, so straight code streams in.
#pragma once

#include <cstdint>
#include <vector>

#include "base/support/counters.h"
#include "sc_models/memory/link.h"
#include "sc_models/memory/tag_array.h"

namespace warpglass::memory {

class InstructionCache {
 public:
  // It holds, and prefetches, `scale` times the lines that its keys say.
  InstructionCache(const Config& config, Link& link, unsigned scale);

  bool fetch(std::uint64_t address, Cycle now) {
    return line_of(address) == last_hit_ || look_up(line_of(address), now);
  }
  void fill(const Packet& packet);

  std::uint64_t fills() const { return fills_; }
  void report(trace::Counters& counters) const;

 private:
  bool look_up(std::uint64_t line, Cycle now);
  void prefetch_after(std::uint64_t line, Cycle now);
  void request(std::uint64_t line, Cycle now);

  Link& link_;
  TagArray tags_;
  std::vector<std::uint8_t> unused_;  // by slot: not fetched from since it arrived
  unsigned prefetch_lines_;
  std::uint64_t memory_bytes_;
  std::uint64_t last_hit_ = kNever;
  std::vector<std::uint64_t> requested_;  // in flight
  std::vector<std::uint64_t> awaited_;    // missed, and not fetched since
  std::uint64_t misses_ = 0, fills_ = 0;
};

}  // namespace warpglass::memory
