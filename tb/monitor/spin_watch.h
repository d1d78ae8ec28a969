// Notices that a warp is going round in a circle: it comes back to a loop's branch with every
// register as it was. While memory does not change either, it will do so for ever.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "tb/golden/warp.h"

namespace warpglass::simt {

class SpinWatch {
 public:
  // Forgets what it has seen. The next backward branch is the one to compare with.
  void restart(const Warp& warp) {
    stop();
    issued_before_ = warp.issued();
    watching_ = true;
  }
  void stop() { watching_ = has_state_ = suspicious_ = repeats_ = false; }

  // From an engine whose results take time, before a jump: whether none is on its way to the warp.
  void set_settled(bool settled) { settled_ = settled; }

  // A loop that reads the clock may end, even if it keeps nothing of the value.
  void note_clock_read() { watching_ = repeats_ = false; }

  // At a backward branch.
  void note_loop(const Warp& warp) {
    if (watching_ && !repeats_) compare(warp);
  }

  // The registers looked the same, but results were on their way. The engine should let them land
  // before the next backward branches.
  bool wants_settling() const { return suspicious_ && !repeats_; }

  // Since restart().
  bool has_run(const Warp& warp) const { return warp.issued() != issued_before_; }
  bool repeats() const { return repeats_; }
  const std::vector<Path>& repeated_paths() const { return paths_; }

 private:
  void compare(const Warp& warp);

  bool watching_ = false;
  bool has_state_ = false;
  bool state_is_settled_ = false;
  bool suspicious_ = false;
  bool repeats_ = false;
  bool settled_ = true;
  std::uint64_t issued_before_ = 0;
  std::vector<isa::Row> registers_;
  std::array<LaneMask, 8> predicates_{};
  std::vector<Path> paths_;
  std::uint64_t turn_state_ = 0;
};

}  // namespace warpglass::simt
