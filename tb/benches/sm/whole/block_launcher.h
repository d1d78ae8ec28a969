// Hands a program's blocks to the SM, in rounds. A round is a few kernels whose blocks are mixed at
// random, under one split of the data array. It starts when the SM is empty, and its code and
// parameters overwrite the last round's, which the SM's caches may still hold.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "tb/benches/sm/whole/device_image.h"
#include "tb/benches/sm/whole/pacing.h"
#include "tb/benches/sm/whole/sm_limits.h"
#include "tb/pins/rtl_sm.h"

namespace warpglass::benches {

class BlockLauncher {
 public:
  BlockLauncher(DeviceImage& image, const sm_pins::Shape& shape, sm_pins::RtlSm& sm, Random& random)
      : image_(image), shape_(shape), sm_(sm), random_(random), delays_(random) {}

  void clock(Clock now);
  bool is_done() const { return round_.empty() && next_kernel_ == image_.kernels(); }
  L1Size l1_size() const { return l1_size_; }  // in this round

 private:
  struct Launch {
    const simt::Grid* grid;
    std::uint64_t next_block = 0;
  };

  void begin_round();

  DeviceImage& image_;
  const sm_pins::Shape& shape_;
  sm_pins::RtlSm& sm_;
  Random& random_;
  Delays delays_;
  std::size_t next_kernel_ = 0;
  std::vector<Launch> round_;  // its kernels that have blocks left
  L1Size l1_size_ = L1Size::kLarge;
  Clock next_launch_ = 0;
};

}  // namespace warpglass::benches
