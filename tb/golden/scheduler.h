// The golden model of the dispatch unit: which warps issue in each clock, and to which ports.
// docs/units/dispatch.md states the rules. Where the RTL has tags and dependency masks, this has a
// pending bit for each register, and looks a warp's first instruction up afresh.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "base/isa/issue.h"
#include "tb/golden/scoreboard.h"

namespace warpglass::golden {

// decode(), release(), set_at_barrier(), clock() and idle() mean what they do in
// units::DispatchUnit.
class Scheduler {
 public:
  explicit Scheduler(const isa::DispatchShape& shape);

  bool decode(unsigned warp, std::span<const isa::Predecoded> instructions, bool is_new);
  void release(unsigned warp, const isa::Footprint& footprint, isa::Released what) {
    releases_[release_count_++] = {footprint, static_cast<std::uint8_t>(warp), what};
  }
  void set_at_barrier(unsigned warp, bool is_waiting);
  std::span<const isa::Issue> clock(unsigned stalled_ports) {
    choose(stalled_ports);
    commit();
    return issues();
  }
  bool idle() const { return idle_; }

  // The two halves of clock(). Between them a checker can ask what the choice was made from.
  std::span<const isa::Issue> choose(unsigned stalled_ports);
  void commit();
  // Between them, too: what issues if the policies choose these warps, of those that are eligible.
  std::span<const isa::Issue> overrule(std::span<const isa::Issue> chosen);

  unsigned scheduler_of(unsigned warp) const { return warps_[warp].scheduler; }
  unsigned buffered(unsigned warp) const { return warps_[warp].count; }
  // The oldest is number 0.
  const isa::Predecoded& instruction(unsigned warp, unsigned number = 0) const {
    return warps_[warp].buffer[(warps_[warp].head + number) % kPlaces];
  }
  const Scoreboard& scoreboard(unsigned warp) const { return warps_[warp].pending; }
  // The first of the registers in `written` that an instruction in flight has yet to read, or -1.
  int unread(unsigned warp, isa::Footprint::Range written) const;
  bool is_ready(unsigned warp) const { return (ready_ >> warp & 1) != 0; }
  bool is_eligible(unsigned warp) const { return is_ready(warp) && usable_ports(warp) != 0; }
  isa::WarpWaits waits() const;

  // Clocks until the port is free, this one included.
  unsigned busy_for(unsigned scheduler, unsigned port) const {
    const std::uint64_t free_at = schedulers_[scheduler].free_at[port];
    return free_at > now_ ? free_at - now_ : 0;
  }

 private:
  using Shape = isa::DispatchShape;
  using WarpSet = std::uint64_t;  // one bit a warp
  static constexpr unsigned kPlaces = Shape::kBufferDepth * Shape::kMaxIssueWidth;
  static constexpr unsigned kLanes = Shape::kMaxSchedulers * Shape::kMaxIssueWidth;

  struct Warp {
    std::array<isa::Predecoded, kPlaces> buffer;
    std::uint8_t head = 0, count = 0, scheduler = 0;
    std::uint8_t writers = 0, readers = 0;  // scoreboard entries in use
    Scoreboard pending, loading;
    std::vector<isa::Footprint> reading;  // issued, with sources still to read
  };

  struct WarpScheduler {
    WarpSet warps = 0;
    WarpSet greedy = 0;  // the warp that issued last, or none
    std::array<std::uint64_t, Shape::kMaxPorts> free_at{};
    unsigned held_ports = 0;  // some may have become free since
    unsigned open_ports = 0;  // in this clock, if it has a ready warp
  };

  struct Decoded {
    std::uint8_t warp, count;
    bool is_new;
  };
  struct Release {
    isa::Footprint footprint;
    std::uint8_t warp;
    isa::Released what;
  };

  std::span<const isa::Issue> issues() const { return {issues_.data(), issue_count_}; }
  void update_room(unsigned warp);
  bool has_hazard(unsigned warp, const isa::Footprint& footprint) const;
  unsigned schedulers_with(WarpSet warps) const;
  unsigned find_free_ports(unsigned scheduler);
  void settle_exclusive(unsigned active, unsigned stalled_ports);
  void settle_shared(unsigned active, unsigned port);
  unsigned usable_ports(unsigned warp) const;
  void select(unsigned scheduler);
  void issue_from(unsigned warp);
  void start(isa::Issue issue);
  void take(const Decoded& decoded);
  void take(const Release& release);
  void send_to_back(unsigned warp);
  void promote(unsigned warp);

  Shape shape_;
  std::array<Warp, Shape::kMaxWarps> warps_;
  std::array<WarpScheduler, Shape::kMaxSchedulers> schedulers_;

  // By each warp's first instruction: it has no hazard; is exclusive; or else can use these ports.
  WarpSet ready_ = 0, exclusive_ = 0;
  std::array<std::uint8_t, Shape::kMaxWarps> ports_{};
  std::array<WarpSet, Shape::kMaxPorts> users_{};  // of each shared port
  WarpSet at_barrier_ = 0;
  WarpSet full_ = 0, was_full_ = 0;  // decode sees the second, which is a clock old

  // The warp with the lowest ticket is the oldest. A ticket ends in the number of its warp.
  std::array<std::uint64_t, Shape::kMaxWarps> tickets_{};
  std::uint64_t tickets_drawn_ = 0;

  // The scheduler that comes first in the next contest, for a shared port or among exclusives.
  std::array<unsigned, Shape::kMaxPorts> port_turn_{};
  unsigned exclusive_turn_ = 0;
  WarpSet exclusive_grant_ = 0;  // the warps that may issue one in this clock
  bool ordinary_first_ = false;

  std::uint64_t now_ = 0;
  std::uint64_t all_free_at_ = 0;
  bool idle_ = true;

  // Inputs, which take effect at the end of the next clock.
  std::array<Decoded, Shape::kMaxSchedulers> decoded_{};
  std::array<Release, kLanes> releases_{};
  unsigned decoded_count_ = 0, release_count_ = 0;

  std::array<isa::Issue, kLanes> issues_{};
  unsigned issue_count_ = 0;
};

}  // namespace warpglass::golden
