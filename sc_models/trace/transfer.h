// What the crossbar and the DRAM carry, when, and for whom. Their counters cannot tell: a DRAM
// controller runs behind simulated time, and a port is booked ahead of it.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

namespace warpglass::trace {

// One DRAM burst on its data bus, or one packet on the side of the crossbar that has fewer ports.
struct Transfer {
  enum Kind : std::uint8_t { kDramRead, kDramWrite, kRequest, kResponse };
  // Of each kind: the counter that `amount` adds to.
  static constexpr std::array<const char*, 4> kCounters = {
      "dram.read_bytes", "dram.write_bytes", "crossbar.request_flits", "crossbar.response_flits"};
  static bool adds_to(std::string_view counter) {
    return std::ranges::find(kCounters, counter) != kCounters.end();
  }

  Kind kind;
  unsigned amount;
  std::uint64_t launch;  // as in simt::Grid::id; that of no grid, for fixed-function hardware
  double from, to;       // in scheduler clocks

  // The part of `amount` that moves between those times.
  double within(double begin, double end) const {
    const double overlap = std::min(to, end) - std::max(from, begin);
    return overlap > 0 ? amount * overlap / (to - from) : 0;
  }
};

struct TransferLog {
  // Its times are SystemC's.
  void add(Transfer::Kind kind, unsigned amount, std::uint64_t launch, std::uint64_t from,
           std::uint64_t to) {
    all.push_back(
        {kind, amount, launch, origin + double(from) / period, origin + double(to) / period});
  }

  double period = 1;  // of the scheduler clock
  double origin = 0;  // the clock at time 0
  std::vector<Transfer> all;
};

}  // namespace warpglass::trace
