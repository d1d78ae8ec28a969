// Where a byte of device memory lives. A slice and a channel each number their own bytes from 0,
// without gaps.
#pragma once

#include <bit>
#include <cstdint>

#include "sc_models/memory/config.h"
#include "sc_models/memory/line.h"

namespace warpglass::memory {

class AddressMap {
 public:
  struct Place {
    unsigned slice;
    std::uint64_t address;
  };

  explicit AddressMap(const Config& config)
      : slices_(config.l2.slices),
        slices_per_channel_(config.l2.slices / config.dram.channels),
        shift_(std::countr_zero(config.l2.interleave_bytes)),
        hashed_(config.l2.mapping == SliceMapping::kHashed),
        slice_bytes_(((config.memory_bytes() >> shift_) / slices_ + 1) << shift_) {}

  Place in_slice(std::uint64_t address) const {
    const auto block = static_cast<std::uint32_t>(address >> shift_);
    return {hashed_ ? scatter(block, slices_) : block % slices_, join(block / slices_, address)};
  }

  // Slice s is in channel s % channels, at position s / channels.
  std::uint64_t in_channel(unsigned position, std::uint64_t slice_address) const {
    return join((slice_address >> shift_) * slices_per_channel_ + position, slice_address);
  }

  std::uint64_t slice_bytes() const { return slice_bytes_; }
  std::uint64_t channel_bytes() const { return slice_bytes_ * slices_per_channel_; }

 private:
  std::uint64_t join(std::uint64_t block, std::uint64_t address) const {
    return block << shift_ | (address & ((1U << shift_) - 1));
  }

  unsigned slices_, slices_per_channel_, shift_;
  bool hashed_;
  std::uint64_t slice_bytes_;
};

}  // namespace warpglass::memory
