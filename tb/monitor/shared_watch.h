// Finds races in one block's shared memory.
#pragma once

#include <array>
#include <vector>

#include "base/simt/access.h"
#include "tb/monitor/warnings.h"

namespace warpglass::simt {

// Two accesses to a byte race if they come from different threads, one changes it, they are not
// both atomic, and no barrier orders them. Lanes of a warp are also ordered by any warp collective,
// and always where they run in lockstep.
class SharedWatch {
 public:
  explicit SharedWatch(const Grid& grid);

  void note_access(const Warp& warp, const Decoded& instruction, const Access& access,
                   Warnings& warnings);
  void note_barrier(std::uint32_t warps);  // one bit a warp
  void note_meeting(unsigned warp) { ++clocks_[warp][warp]; }

 private:
  static constexpr unsigned kMaxWarps = 32;

  struct Use {
    const Decoded* instruction = nullptr;  // null for none
    std::uint32_t time = 0;                // on its warp's own clock
    std::uint16_t thread = 0;
    std::uint8_t value = 0;  // that a store wrote
  };
  struct Byte {
    Use write;
    std::array<Use, 2> reads;  // the last, and one by another thread
  };

  bool is_before(const Use& use, const Warp& warp, unsigned thread) const;
  const Use* racing_with(const Byte& byte, const Warp& warp, const Use& use) const;
  void record(Byte& byte, const Warp& warp, const Use& use) const;

  std::vector<Byte> bytes_;
  // Vector clocks: what warp v did before its own clock read clocks_[w][v] is ordered before warp
  // w.
  std::array<std::array<std::uint32_t, kMaxWarps>, kMaxWarps> clocks_{};
};

}  // namespace warpglass::simt
