// Shows in waves what each scheduler issues, loads and branches included.
#pragma once

#include <utility>
#include <vector>

#include "sc_models/sm/issue_stage.h"
#include "tb/waves/waves.h"

namespace warpglass::sm {

class IssueWaves {
 public:
  IssueWaves(units::Waves& waves, const Config& config, const std::string& dispatch_unit)
      : waves_(waves), config_(config) {
    for (unsigned scheduler = 0; scheduler < config.schedulers; ++scheduler) {
      for (unsigned i = 0; i < config.issue_width; ++i) {
        tracks_.push_back(waves.add_track(
            fmt::format("{}.issued_{}{}", dispatch_unit, scheduler, i == 0 ? "" : "_second")));
      }
    }
  }

  void open_cycle(Cycle now) {
    waves_.set_cycle(now * config_.hot_clocks_per_cycle);
    previous_warp_ = config_.warps;
  }

  void show(unsigned warp, const isa::Instruction& instruction) {
    const unsigned second = std::exchange(previous_warp_, warp) == warp ? 1 : 0;
    waves_.show(tracks_[warp % config_.schedulers * config_.issue_width + second],
                {&instruction, warp}, config_.hot_clocks_per_cycle);
  }

 private:
  units::Waves& waves_;
  const Config& config_;
  std::vector<std::size_t> tracks_;
  unsigned previous_warp_ = 0;
};

}  // namespace warpglass::sm
