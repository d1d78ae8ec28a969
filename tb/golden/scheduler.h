// The golden model of the dispatch unit: which warps issue in each clock, and to which ports.
// docs/units/dispatch.md states the rules.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "base/isa/issue.h"
#include "tb/golden/scoreboard.h"

namespace warpglass::golden {

// offer(), release(), clock() and idle() mean what they do in units::DispatchUnit.
class Scheduler {
 public:
  explicit Scheduler(const isa::DispatchShape& shape);

  void offer(unsigned warp, std::span<const isa::Offer> window, bool is_new);
  void release(unsigned warp, const isa::Footprint& footprint);
  std::span<const isa::Issue> clock(unsigned stalled_ports) {
    choose(stalled_ports);
    commit();
    return issues();
  }
  bool idle() const { return issue_count_ == 0 && now_ >= all_free_at_; }

  // The two halves of clock(). Between them a checker can ask what the choice was made from.
  std::span<const isa::Issue> choose(unsigned stalled_ports);
  void commit();
  // Between them, too: puts another legal choice in place of its own.
  void overrule(std::span<const isa::Issue> issues) {
    issue_count_ = std::ranges::copy(issues, issues_.begin()).out - issues_.begin();
  }
  bool has_ready_exclusive() const { return (ready_ & exclusive_) != 0; }

  // Empty if the warp has no instruction on offer.
  std::span<const isa::Offer> window(unsigned warp) const {
    return {warps_[warp].window.data(), warps_[warp].window_size};
  }
  const Scoreboard& scoreboard(unsigned warp) const { return warps_[warp].scoreboard; }
  unsigned scheduler_of(unsigned warp) const { return warps_[warp].scheduler; }

  // Clocks until the port is free, this one included.
  unsigned busy_for(unsigned scheduler, unsigned port) const {
    const std::uint64_t free_at = schedulers_[scheduler].free_at[port];
    return free_at > now_ ? free_at - now_ : 0;
  }

 private:
  using WarpSet = std::uint64_t;  // one bit a warp

  struct Warp {
    std::array<isa::Offer, 2> window;
    std::uint8_t window_size = 0;
    std::uint8_t scheduler = 0;
    Scoreboard scoreboard;
  };

  struct WarpScheduler {
    WarpSet warps = 0;
    WarpSet greedy = 0;  // the warp that issued last, or none
    std::array<std::uint64_t, isa::DispatchShape::kMaxPorts> free_at{};
    unsigned free_ports = 0;  // in this clock
    isa::Issue proposal{};    // its first choice in this clock
  };

  std::span<const isa::Issue> issues() const { return {issues_.data(), issue_count_}; }
  void send_to_back(unsigned warp);
  void update_ready(unsigned warp);
  WarpSet able_to_use(unsigned ports) const;
  unsigned find_free_ports(unsigned scheduler, unsigned stalled_ports) const;
  std::optional<isa::Issue> select(unsigned scheduler, WarpSet candidates, unsigned ports) const;
  bool exclusive_has_turn(unsigned proposers);
  unsigned arbitrate(unsigned proposers, unsigned& taken_ports);
  void issue_from(unsigned scheduler, bool granted, unsigned& taken_ports);
  std::optional<isa::Issue> pair_with(unsigned warp, unsigned ports) const;
  void hold_port(isa::Issue issue, const isa::Offer& offer);

  isa::DispatchShape shape_;
  unsigned all_ports_;
  std::array<Warp, isa::DispatchShape::kMaxWarps> warps_;
  std::array<WarpScheduler, isa::DispatchShape::kMaxSchedulers> schedulers_;

  // Warps by the first instruction on offer: it has no hazard, is exclusive, can use port p.
  WarpSet ready_ = 0;
  WarpSet exclusive_ = 0;
  std::array<WarpSet, isa::DispatchShape::kMaxPorts> can_use_{};

  // The warp with the lowest ticket is first in line. A ticket ends in the number of its warp.
  std::array<std::uint64_t, isa::DispatchShape::kMaxWarps> tickets_{};
  std::uint64_t tickets_drawn_ = 0;

  // The scheduler that comes first in the next contest, for a shared port or with an exclusive.
  std::array<unsigned, isa::DispatchShape::kMaxPorts> port_turn_{};
  unsigned exclusive_turn_ = 0;

  std::uint64_t now_ = 0;
  std::uint64_t all_free_at_ = 0;

  std::array<isa::Issue, std::size_t{2} * isa::DispatchShape::kMaxSchedulers> issues_{};
  unsigned issue_count_ = 0;
};

}  // namespace warpglass::golden
