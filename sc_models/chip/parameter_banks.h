// The places in device memory that hold the parameters of unfinished launches.
#pragma once

#include <algorithm>
#include <bit>
#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "base/simt/grid.h"

namespace warpglass::chip {

// Banks are cut from slabs, so that launches go on working once a program has filled the memory.
class ParameterBanks {
 public:
  // The bank is free again when its last holder has gone. `reserve` allocates so many bytes.
  std::shared_ptr<const simt::ParameterBank> take(
      std::uint64_t least_bytes, const std::function<std::uint64_t(std::uint64_t)>& reserve) {
    const std::uint64_t bytes = std::bit_ceil(std::max(least_bytes, kSmallestBank));
    std::vector<std::uint64_t>& unused = (*unused_)[bytes];
    if (unused.empty()) {
      if (slab_left_ < bytes) {
        next_ = reserve(std::max(bytes, kSlabBytes));
        slab_left_ = std::max(bytes, kSlabBytes);
      }
      unused.push_back(next_);
      next_ += bytes;
      slab_left_ -= bytes;
    }
    const auto* const bank = new simt::ParameterBank{unused.back(), bytes};
    unused.pop_back();
    return {bank, [all = unused_](const simt::ParameterBank* done) {
              (*all)[done->bytes].push_back(done->address);
              delete done;
            }};
  }

 private:
  static constexpr std::uint64_t kSmallestBank = 128, kSlabBytes = 64 << 10;

  using BySize = std::map<std::uint64_t, std::vector<std::uint64_t>>;
  std::shared_ptr<BySize> unused_ = std::make_shared<BySize>();  // a grid may outlive this
  std::uint64_t next_ = 0, slab_left_ = 0;
};

}  // namespace warpglass::chip
