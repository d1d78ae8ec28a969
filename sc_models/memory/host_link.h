// PCIe or NVLink between the host and the chip, and the copy engines that use it. Times are
// simulated seconds.
#pragma once

#include <array>
#include <cstdint>

#include "base/support/counters.h"
#include "sc_models/memory/config.h"

namespace warpglass::memory {

enum class Towards { kDevice, kHost };

class HostLink {
 public:
  explicit HostLink(const Config& config);

  // Each direction carries what it is given in order. These return when the last byte is across.
  double carry(Towards side, std::uint64_t bytes, double now);
  double copy(Towards side, std::uint64_t bytes, double now);

  // A kernel's access to the host's memory: a request one way, and its answer the other.
  double round_trip(unsigned bytes_out, unsigned bytes_back, double now);

  // From DRAM to DRAM, at its peak rate.
  double copy_on_device(std::uint64_t bytes, double now);

  // How long the bytes take on an idle link, in packets.
  double seconds_for(std::uint64_t bytes) const;

  void report(trace::Counters& counters) const;

 private:
  const Config::Host host_;
  const Config::HostLink link_;
  const double dram_bytes_per_second_;
  std::array<double, 2> wires_free_{}, engines_free_{};  // by direction
  double dram_free_ = 0;
  std::array<std::uint64_t, 2> bytes_{};
  std::uint64_t copies_ = 0;
};

}  // namespace warpglass::memory
