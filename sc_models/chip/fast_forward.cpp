#include "sc_models/chip/fast_forward.h"

#include <algorithm>

#include "sc_models/memory/line.h"

namespace warpglass::chip {

std::optional<FastForward::Launch> FastForward::release() {
  if (held_.empty()) return std::nullopt;
  const simt::Grid& grid = held_.front().grid;
  const bool skips = choice_.skips(grid.id + 1, grid.program.kernel->name);
  if (skips != (in_use_ != nullptr)) {
    if (!giga_thread_.idle()) return std::nullopt;
    move_memory(skips);
    in_use_ = skips ? &runner_ : nullptr;
  }
  std::optional<Launch> launch(std::move(held_.front()));
  held_.pop_front();
  return launch;
}

// Only the lines that differ are written. Memory stays sparse, and the L2 is left as a copy of just
// those lines would leave it.
void FastForward::move_memory(bool to_runner) {
  const auto move_line = [&](std::uint64_t address, std::uint64_t /*done*/, unsigned count) {
    memory::LineData timed_line, flat_line;
    const std::span timed(timed_line.data(), count), flat(flat_line.data(), count);
    timed_memory_.read(address, timed);
    runner_.memory().read(address, flat);
    if (std::ranges::equal(timed, flat)) return;
    to_runner ? runner_.memory().write(address, timed) : timed_memory_.write(address, flat);
  };
  allocations_.for_each_public([&](std::uint64_t start, std::uint64_t bytes) {
    memory::for_each_line(start, bytes, move_line);
  });
}

}  // namespace warpglass::chip
