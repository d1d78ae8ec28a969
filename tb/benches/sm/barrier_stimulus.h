// The life of one thread block, as the barrier unit sees it. Its warps come to a few barriers at
// random, read their votes and exit. The last warp that can run always lets others go, so the block
// never deadlocks.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "tb/benches/coverage.h"
#include "tb/benches/sm/control_golden.h"

namespace warpglass::benches::control {

struct BarrierBins {
  explicit BarrierBins(Coverage& coverage);

  CoverPoint &barriers, &releases, &exits, &arrivals, &votes, &faults;
};

// Warps are named by their index in the block, and sets of them have a bit for each.
class BlockWalk : private simt::Observer {
 public:
  BlockWalk(simt::Program& program, unsigned threads, Random& random, BarrierBins& bins);

  GoldenBlock& golden() { return golden_; }

  // The warp's next step. The golden model takes it only when the unit has.
  bool chooses_to_exit(unsigned index);
  Case choose(unsigned index);

  // Each returns the warps that may now go on.
  std::uint32_t exit(unsigned index);
  std::uint32_t execute(unsigned index, const Case& test, Execution& execution);

  void note_all_started() { have_all_started_ = true; }

 private:
  static constexpr unsigned kBarriers = simt::Block::kBarriers;

  struct Barrier {
    std::uint32_t usual_threads;
    std::uint32_t waiting = 0;  // or have chosen to
    std::uint32_t arrived = 0;
    bool is_for_all = false;
  };

  bool is_last_to_run(unsigned index) const;
  std::optional<unsigned> barrier_with_waiters() const;
  std::uint32_t take_released();
  void on_release(unsigned id, std::uint32_t warps, bool is_for_all) override;
  void note_arrival(unsigned index, const Case& test, unsigned lane);

  Random& random_;
  BarrierBins& bins_;
  GoldenBlock golden_;
  std::uint32_t live_;  // have not chosen to exit
  std::array<Barrier, kBarriers> barriers_;
  std::vector<unsigned> favourites_;
  unsigned steps_left_;  // before the warps hurry to exit
  unsigned vote_style_;
  unsigned releases_ = 0;  // of barriers, since the last exit began
  bool have_all_started_ = false;
};

}  // namespace warpglass::benches::control
