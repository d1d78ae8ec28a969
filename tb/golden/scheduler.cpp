#include "tb/golden/scheduler.h"

#include <algorithm>
#include <bit>

#include "base/isa/lanes.h"

namespace warpglass::golden {
namespace {

using isa::each_bit;

constexpr std::uint64_t bit(unsigned index) { return std::uint64_t{1} << index; }

isa::Issue to_lowest_port(unsigned warp, unsigned ports) {
  return {static_cast<std::uint8_t>(warp), static_cast<std::uint8_t>(std::countr_zero(ports))};
}

// The first of `schedulers`, counting round from `turn`.
unsigned next_in_turn(unsigned schedulers, unsigned turn) {
  const unsigned from_turn = schedulers >> turn << turn;
  return std::countr_zero(from_turn != 0 ? from_turn : schedulers);
}

}  // namespace

Scheduler::Scheduler(const isa::DispatchShape& shape)
    : shape_(shape), all_ports_(bit(shape.ports) - 1) {
  for (unsigned warp = 0; warp < shape.warps; ++warp) {
    warps_[warp].scheduler = warp % shape.schedulers;
    send_to_back(warp);
    schedulers_[scheduler_of(warp)].warps |= bit(warp);
  }
}

void Scheduler::offer(unsigned warp, std::span<const isa::Offer> window, bool is_new) {
  Warp& state = warps_[warp];
  for (const unsigned port : each_bit(state.window[0].ports ^ window[0].ports)) {
    can_use_[port] ^= bit(warp);
  }
  exclusive_ = window[0].exclusive ? exclusive_ | bit(warp) : exclusive_ & ~bit(warp);
  state.window[0] = window[0];
  state.window_size = std::min<std::size_t>(window.size(), shape_.issue_width);
  if (state.window_size == 2) state.window[1] = window[1];
  if (is_new) {
    send_to_back(warp);
    schedulers_[state.scheduler].greedy &= ~bit(warp);
  }
  update_ready(warp);
}

void Scheduler::release(unsigned warp, const isa::Footprint& footprint) {
  warps_[warp].scoreboard.release(footprint);
  if ((ready_ & bit(warp)) == 0) update_ready(warp);
}

void Scheduler::send_to_back(unsigned warp) {
  tickets_[warp] = tickets_drawn_++ * isa::DispatchShape::kMaxWarps + warp;
}

inline void Scheduler::update_ready(unsigned warp) {
  const Warp& state = warps_[warp];
  const bool ready = state.window_size != 0 && !state.scoreboard.blocks(state.window[0].footprint);
  ready_ = (ready_ & ~bit(warp)) | WarpSet{ready} << warp;
}

std::span<const isa::Issue> Scheduler::choose(unsigned stalled_ports) {
  ++now_;
  issue_count_ = 0;

  unsigned proposers = 0;
  WarpSet proposed = 0;
  for (unsigned scheduler = 0; scheduler < shape_.schedulers; ++scheduler) {
    WarpScheduler& state = schedulers_[scheduler];
    if ((ready_ & state.warps) == 0) continue;
    state.free_ports = find_free_ports(scheduler, stalled_ports);
    if (const auto proposal = select(scheduler, ready_, state.free_ports)) {
      state.proposal = *proposal;
      proposers |= bit(scheduler);
      proposed |= bit(proposal->warp);
    }
  }
  if ((proposed & exclusive_) != 0 && exclusive_has_turn(proposers)) return issues();

  unsigned taken_ports = 0;
  const unsigned granted = arbitrate(proposers, taken_ports);
  for (const unsigned scheduler : each_bit(proposers)) {
    issue_from(scheduler, (granted & bit(scheduler)) != 0, taken_ports);
  }
  return issues();
}

inline unsigned Scheduler::find_free_ports(unsigned scheduler, unsigned stalled_ports) const {
  if (now_ >= all_free_at_) return all_ports_ & ~stalled_ports;
  unsigned free = 0;
  for (unsigned port = 0; port < shape_.ports; ++port) {
    free |= unsigned{schedulers_[scheduler].free_at[port] <= now_} << port;
  }
  return free & ~stalled_ports;
}

Scheduler::WarpSet Scheduler::able_to_use(unsigned ports) const {
  WarpSet warps = 0;
  for (unsigned port = 0; port < shape_.ports; ++port) {
    warps |= can_use_[port] * (ports >> port & 1);
  }
  return warps;
}

// The policy: among the candidates that can use one of `ports`, the greedy warp or else the first
// in line. Round-robin has no greedy warp.
inline std::optional<isa::Issue> Scheduler::select(unsigned scheduler, WarpSet candidates,
                                                   unsigned ports) const {
  WarpSet eligible = candidates & schedulers_[scheduler].warps;
  if (ports != all_ports_) eligible &= able_to_use(ports);
  if (eligible == 0) return std::nullopt;
  if (const WarpSet greedy = eligible & schedulers_[scheduler].greedy) eligible = greedy;

  std::uint64_t lowest = ~std::uint64_t{0};
  for (const unsigned warp : each_bit(eligible)) lowest = std::min(lowest, tickets_[warp]);
  const unsigned first = lowest % isa::DispatchShape::kMaxWarps;
  return to_lowest_port(first, warps_[first].window[0].ports & ports);
}

// While an exclusive instruction is proposed, the schedulers take turns. On its turn it issues
// alone, or keeps the turn while its port drains in the other schedulers.
bool Scheduler::exclusive_has_turn(unsigned proposers) {
  const unsigned winner = next_in_turn(proposers, exclusive_turn_);
  const isa::Issue proposal = schedulers_[winner].proposal;
  const bool exclusive = (exclusive_ & bit(proposal.warp)) != 0;
  if (exclusive) {
    for (unsigned scheduler = 0; scheduler < shape_.schedulers; ++scheduler) {
      if (busy_for(scheduler, proposal.port) != 0) return true;
    }
    issues_[issue_count_++] = proposal;
  }
  exclusive_turn_ = winner + 1;
  return exclusive;
}

// Returns the schedulers whose proposals stand, and adds the shared ports that these take.
inline unsigned Scheduler::arbitrate(unsigned proposers, unsigned& taken_ports) {
  unsigned granted = 0;
  std::array<std::uint8_t, isa::DispatchShape::kMaxPorts> claims{};
  for (const unsigned scheduler : each_bit(proposers)) {
    const isa::Issue proposal = schedulers_[scheduler].proposal;
    if ((exclusive_ & bit(proposal.warp)) != 0) continue;
    if ((shape_.shared_ports & bit(proposal.port)) == 0) {
      granted |= bit(scheduler);
    } else {
      claims[proposal.port] |= bit(scheduler);
      taken_ports |= bit(proposal.port);
    }
  }
  for (const unsigned port : each_bit(taken_ports)) {
    const unsigned winner = next_in_turn(claims[port], port_turn_[port]);
    granted |= bit(winner);
    port_turn_[port] = winner + 1;
  }
  return granted;
}

// A scheduler that was refused chooses again, from the ports that are left, but for the one that it
// asked for.
inline void Scheduler::issue_from(unsigned scheduler, bool granted, unsigned& taken_ports) {
  const WarpScheduler& state = schedulers_[scheduler];
  const auto add = [&](isa::Issue issue) {
    issues_[issue_count_++] = issue;
    taken_ports |= shape_.shared_ports & bit(issue.port);
  };
  const auto ports_left = [&] {
    return state.free_ports & ~taken_ports & ~bit(state.proposal.port);
  };
  const std::optional<isa::Issue> first =
      granted ? state.proposal : select(scheduler, ready_ & ~exclusive_, ports_left());
  if (!first) return;
  add(*first);
  if (warps_[first->warp].window_size < 2) return;
  const unsigned ports = ports_left() & ~bit(first->port);
  if (const auto second = pair_with(first->warp, ports)) add(*second);
}

std::optional<isa::Issue> Scheduler::pair_with(unsigned warp, unsigned ports) const {
  const auto& [first, second] = warps_[warp].window;
  if (second.exclusive || (second.ports & ports) == 0) return std::nullopt;
  Scoreboard after_first = warps_[warp].scoreboard;
  after_first.reserve(first.footprint);
  if (after_first.blocks(second.footprint)) return std::nullopt;
  return to_lowest_port(warp, second.ports & ports);
}

void Scheduler::commit() {
  for (const isa::Issue issue : issues()) {
    Warp& state = warps_[issue.warp];
    // The first instruction of a pair has just used up the offer.
    const isa::Offer& offer = state.window[state.window_size == 0 ? 1 : 0];
    state.window_size = 0;
    ready_ &= ~bit(issue.warp);
    state.scoreboard.reserve(offer.footprint);
    hold_port(issue, offer);
    if (shape_.policy == isa::IssuePolicy::kRoundRobin) {
      send_to_back(issue.warp);
    } else {
      schedulers_[state.scheduler].greedy = bit(issue.warp);
    }
  }
}

inline void Scheduler::hold_port(isa::Issue issue, const isa::Offer& offer) {
  const std::uint64_t free_at = now_ + offer.hold;
  all_free_at_ = std::max(all_free_at_, free_at);
  schedulers_[scheduler_of(issue.warp)].free_at[issue.port] = free_at;
  if (!offer.exclusive && (shape_.shared_ports & bit(issue.port)) == 0) return;
  for (unsigned scheduler = 0; scheduler < shape_.schedulers; ++scheduler) {
    schedulers_[scheduler].free_at[issue.port] = free_at;
  }
}

}  // namespace warpglass::golden
