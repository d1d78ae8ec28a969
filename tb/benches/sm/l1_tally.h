// What one episode has seen at the L1's ports, which shows whether it is any use as a cache.
#pragma once

#include <array>
#include <cstddef>

#include "base/support/errors.h"
#include "tb/benches/sm/l1_stimulus.h"

namespace warpglass::benches::l1 {

// The bits of l1_events_t, from the lowest.
enum Event { kStall, kWriteBack, kEviction, kMerged, kMiss, kHit, kEvents };

struct Tally {
  std::array<unsigned, kEvents> events{};
  unsigned requests = 0, cached_loads = 0, uncached_loads = 0, local_stores = 0;
  unsigned reads = 0, hot_reads = 0, write_backs = 0;
  Clock longest_wait = 0;  // of a request, to be taken

  void check_events() const {
    const auto require = [](const char* what, unsigned counted, unsigned seen) {
      if (counted != seen) throw RtlError("events_o told of {} {}, not {}", counted, what, seen);
    };
    require("hits, misses and merged misses", events[kHit] + events[kMiss] + events[kMerged],
            cached_loads);
    require("misses", events[kMiss], reads - uncached_loads);
    require("write-backs", events[kWriteBack], write_backs);
    if (events[kEviction] > events[kMiss] + local_stores) {
      throw RtlError("events_o told of {} evictions, but only {} requests could need a way",
                     events[kEviction], events[kMiss] + local_stores);
    }
    constexpr Clock kLongerThanAFlush = 1000;
    if (events[kStall] > requests || (events[kStall] == 0 && longest_wait > kLongerThanAFlush)) {
      throw RtlError("events_o told of {} stalls of {} requests, of which one waited for {} clocks",
                     events[kStall], requests, longest_wait);
    }
  }

  // Loose enough for another hash, or for FIFO or random replacement.
  void check_rates(const Episode& episode, const sm_pins::Split& split, std::size_t lines,
                   Clock clocks) const {
    if (episode.theme == Episode::Theme::kWarm && reads > lines + lines / 2) {
      throw RtlError("it fetched {} lines for loads of {}, which fill half of it", reads, lines);
    }
    if (episode.theme == Episode::Theme::kWarm && clocks > episode.requests + 8 * reads + 20) {
      throw RtlError("it took {} clocks for {} loads, of which {} missed", clocks, episode.requests,
                     reads);
    }
    if (episode.theme == Episode::Theme::kHotLine &&
        hot_reads > 4 + 2 * lines / (split.l1_ways << split.l1_set_bits)) {
      throw RtlError("it fetched a line {} times, though every other load was for it", hot_reads);
    }
  }
};

}  // namespace warpglass::benches::l1
