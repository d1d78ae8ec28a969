#include "tb/benches/sm/whole/block_launcher.h"

#include <algorithm>

namespace warpglass::benches {

void BlockLauncher::clock(Clock now) {
  if (is_done() || now < next_launch_) return;
  if (round_.empty()) {
    if (!sm_.is_empty()) return;
    begin_round();
  }
  const auto launch = round_.begin() + random_.below(round_.size());
  sm_.launch({.grid = launch->grid,
              .index = launch->next_block,
              .split = split_with(l1_size_, shape_),
              .new_code = launch->next_block == 0});
  if (++launch->next_block == launch->grid->blocks.count()) round_.erase(launch);
  next_launch_ = now + delays_.next();
}

void BlockLauncher::begin_round() {
  unsigned shared_bytes = 0;
  do {
    round_.push_back({&image_.place(next_kernel_++, round_.size())});
    shared_bytes = std::max(shared_bytes, round_.back().grid->shared_bytes);
  } while (next_kernel_ < image_.kernels() && !random_.one_in(3));

  do {
    l1_size_ = random_.pick({L1Size::kLarge, L1Size::kLarge, L1Size::kSmall, L1Size::kTiny});
  } while (split_with(l1_size_, shape_).shared_rows * sm_pins::kLineBytes < shared_bytes);
}

}  // namespace warpglass::benches
