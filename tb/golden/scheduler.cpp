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

Scheduler::Scheduler(const isa::DispatchShape& shape) : shape_(shape) {
  for (unsigned warp = 0; warp < shape.warps; ++warp) {
    warps_[warp].scheduler = warp % shape.schedulers;
    send_to_back(warp);
    schedulers_[scheduler_of(warp)].warps |= bit(warp);
  }
}

// ---- Inputs ----

// There must be room for the instructions that may be in their check, and for as many again.
inline void Scheduler::update_room(unsigned warp) {
  const Warp& state = warps_[warp];
  const unsigned needed = 2 * shape_.issue_width;
  const bool is_full = state.count + needed > shape_.buffer_places() ||
                       state.writers + needed > shape_.write_entries ||
                       state.readers + needed > Shape::kReadEntries;
  full_ = is_full ? full_ | bit(warp) : full_ & ~bit(warp);
}

bool Scheduler::decode(unsigned warp, std::span<const isa::Predecoded> instructions, bool is_new) {
  if ((was_full_ & bit(warp)) != 0) return false;
  Warp& state = warps_[warp];
  unsigned place = state.head + state.count;
  for (const isa::Predecoded& each : instructions) state.buffer[place++ % kPlaces] = each;
  decoded_[decoded_count_++] = {static_cast<std::uint8_t>(warp),
                                static_cast<std::uint8_t>(instructions.size()), is_new};
  return true;
}

void Scheduler::set_at_barrier(unsigned warp, bool is_waiting) {
  at_barrier_ = is_waiting ? at_barrier_ | bit(warp) : at_barrier_ & ~bit(warp);
}

// ---- Hazards ----

int Scheduler::unread(unsigned warp, isa::Footprint::Range written) const {
  for (const isa::Footprint& reader : warps_[warp].reading) {
    for (const auto read : reader.reads) {
      const int first = std::max(read.first, written.first);
      if (first < std::min(read.first + read.count, written.first + written.count)) return first;
    }
  }
  return -1;
}

inline bool Scheduler::has_hazard(unsigned warp, const isa::Footprint& footprint) const {
  const Warp& state = warps_[warp];
  return state.pending.blocks(footprint) ||
         (!state.reading.empty() && unread(warp, footprint.write) >= 0);
}

isa::WarpWaits Scheduler::waits() const {
  isa::WarpWaits waits;
  for (unsigned warp = 0; warp < shape_.warps; ++warp) {
    if (buffered(warp) == 0) {
      waits.fetch |= bit(warp) & ~at_barrier_;
    } else if (!is_ready(warp)) {
      const bool on_load = warps_[warp].loading.blocks(instruction(warp).footprint);
      (on_load ? waits.load : waits.result) |= on_load ? bit(warp) : bit(warp) & ~at_barrier_;
    }
  }
  return waits;
}

// ---- Ports, which are settled before any choice ----

inline unsigned Scheduler::schedulers_with(WarpSet warps) const {
  unsigned found = 0;
  while (warps != 0) {
    const unsigned scheduler = scheduler_of(std::countr_zero(warps));
    found |= bit(scheduler);
    warps &= ~schedulers_[scheduler].warps;
  }
  return found;
}

inline unsigned Scheduler::find_free_ports(unsigned scheduler) {
  WarpScheduler& state = schedulers_[scheduler];
  for (const unsigned port : each_bit(state.held_ports)) {
    if (state.free_at[port] <= now_) state.held_ports &= ~bit(port);
  }
  return ~state.held_ports;
}

// Exclusive and ordinary instructions alternate. On the turn of an exclusive one, its port is
// closed until it has drained in every scheduler.
void Scheduler::settle_exclusive(unsigned active, unsigned stalled_ports) {
  bool drained = (stalled_ports & shape_.exclusive_port) == 0, others_can_issue = false;
  for (unsigned scheduler = 0; scheduler < shape_.schedulers; ++scheduler) {
    drained &= busy_for(scheduler, std::countr_zero(shape_.exclusive_port)) == 0;
  }
  for (const unsigned warp : each_bit(ready_)) others_can_issue |= usable_ports(warp) != 0;

  const unsigned waiting = schedulers_with(ready_ & exclusive_);
  unsigned closed = waiting != 0 && !ordinary_first_ ? shape_.exclusive_port : 0;
  if (waiting != 0 && drained && !(ordinary_first_ && others_can_issue)) {
    const unsigned winner = next_in_turn(waiting, exclusive_turn_);
    exclusive_turn_ = winner + 1;
    exclusive_grant_ = exclusive_ & schedulers_[winner].warps;
    ordinary_first_ = true;
    closed = ~0U;
  } else if (drained && others_can_issue) {
    ordinary_first_ = false;
  }
  for (const unsigned scheduler : each_bit(active)) schedulers_[scheduler].open_ports &= ~closed;
}

// A port that nobody asks for may yet serve the second instruction of a pair.
inline void Scheduler::settle_shared(unsigned active, unsigned port) {
  const unsigned asking = schedulers_with(ready_ & users_[port]);
  if (asking == 0 && shape_.issue_width == 1) return;
  const unsigned entrants = asking != 0 ? asking : schedulers_with(ready_ & ~exclusive_);
  if (entrants == 0) return;
  const unsigned owner = next_in_turn(entrants, port_turn_[port]);
  if (asking != 0 && (schedulers_[owner].open_ports & bit(port)) != 0) port_turn_[port] = owner + 1;
  for (const unsigned other : each_bit(active & ~bit(owner))) {
    schedulers_[other].open_ports &= ~bit(port);
  }
}

unsigned Scheduler::usable_ports(unsigned warp) const {
  if ((exclusive_grant_ & bit(warp)) != 0) return shape_.exclusive_port;
  return ports_[warp] & schedulers_[scheduler_of(warp)].open_ports;
}

// ---- Choice ----

std::span<const isa::Issue> Scheduler::choose(unsigned stalled_ports) {
  ++now_;
  issue_count_ = 0;
  exclusive_grant_ = 0;
  if (ready_ != 0) {
    const unsigned active = schedulers_with(ready_);
    for (const unsigned scheduler : each_bit(active)) {
      schedulers_[scheduler].open_ports = find_free_ports(scheduler) & ~stalled_ports;
    }
    if (ordinary_first_ || (ready_ & exclusive_) != 0) settle_exclusive(active, stalled_ports);
    for (const unsigned port : each_bit(shape_.shared_ports)) settle_shared(active, port);
    for (const unsigned scheduler : each_bit(active)) select(scheduler);
  }
  idle_ = issue_count_ == 0 && now_ >= all_free_at_;
  return issues();
}

// The policy: the greedy warp if it is eligible, or else the oldest. Round-robin has no greedy
// warp.
inline void Scheduler::select(unsigned scheduler) {
  const WarpScheduler& state = schedulers_[scheduler];
  if ((ready_ & state.greedy) != 0 && usable_ports(std::countr_zero(state.greedy)) != 0) {
    return issue_from(std::countr_zero(state.greedy));
  }
  constexpr std::uint64_t kNone = ~std::uint64_t{0};
  std::uint64_t lowest = kNone;
  const WarpSet candidates =
      ready_ & state.warps & (exclusive_grant_ != 0 ? exclusive_grant_ : kNone);
  for (const unsigned warp : each_bit(candidates)) {
    if (exclusive_grant_ != 0 || (ports_[warp] & state.open_ports) != 0) {
      lowest = std::min(lowest, tickets_[warp]);
    }
  }
  if (lowest != kNone) issue_from(lowest % Shape::kMaxWarps);
}

inline void Scheduler::issue_from(unsigned warp) {
  const isa::Issue issue = issues_[issue_count_++] = to_lowest_port(warp, usable_ports(warp));
  if (shape_.issue_width == 1 || buffered(warp) == 1) return;

  const isa::Predecoded &first = instruction(warp), &second = instruction(warp, 1);
  const unsigned ports =
      second.ports & schedulers_[scheduler_of(warp)].open_ports & ~bit(issue.port);
  if (ports == 0 || second.exclusive || has_hazard(warp, second.footprint)) return;
  Scoreboard of_first, of_second;
  of_first.reserve(first.footprint);
  of_second.reserve(second.footprint);
  if (of_first.blocks(second.footprint)) return;
  if (first.reads_late && of_second.blocks({.reads = first.footprint.reads})) return;
  issues_[issue_count_++] = to_lowest_port(warp, ports);
}

std::span<const isa::Issue> Scheduler::overrule(std::span<const isa::Issue> chosen) {
  issue_count_ = 0;
  unsigned done = 0;
  for (const isa::Issue issue : chosen) {
    const unsigned scheduler = bit(scheduler_of(issue.warp));
    if ((done & scheduler) == 0 && is_eligible(issue.warp)) issue_from(issue.warp);
    done |= scheduler;
  }
  return issues();
}

// ---- The edge ----

void Scheduler::commit() {
  was_full_ = full_;
  idle_ &= release_count_ == 0;
  for (const isa::Issue issue : issues()) start(issue);
  for (unsigned i = 0; i < release_count_; ++i) take(releases_[i]);
  for (unsigned i = 0; i < decoded_count_; ++i) take(decoded_[i]);
  release_count_ = decoded_count_ = 0;
}

inline void Scheduler::start(isa::Issue issue) {
  Warp& state = warps_[issue.warp];
  const isa::Predecoded& started = instruction(issue.warp);
  state.pending.reserve(started.footprint);
  if (started.is_load) state.loading.reserve(started.footprint);
  if (started.reads_late) state.reading.push_back(started.footprint);

  if (started.hold > 1) {
    const std::uint64_t free_at = now_ + started.hold;
    const bool for_all = started.exclusive || (shape_.shared_ports & bit(issue.port)) != 0;
    all_free_at_ = std::max(all_free_at_, free_at);
    for (const unsigned s : each_bit(for_all ? bit(shape_.schedulers) - 1 : bit(state.scheduler))) {
      schedulers_[s].free_at[issue.port] = free_at;
      schedulers_[s].held_ports |= bit(issue.port);
    }
  }
  if (shape_.policy == isa::IssuePolicy::kRoundRobin) {
    send_to_back(issue.warp);
  } else {
    schedulers_[state.scheduler].greedy = bit(issue.warp);
  }

  ++state.head;
  ready_ &= ~bit(issue.warp);
  if (--state.count != 0) promote(issue.warp);
  if ((full_ & bit(issue.warp)) != 0) update_room(issue.warp);
}

inline void Scheduler::take(const Release& release) {
  Warp& state = warps_[release.warp];
  if (release.what == isa::Released::kResult) {
    --state.writers;
    state.pending.release(release.footprint);
    state.loading.release(release.footprint);
  } else {
    --state.readers;
    state.reading.erase(std::ranges::find_if(state.reading, [&](const isa::Footprint& reader) {
      return reads_the_same(reader, release.footprint);
    }));
  }
  if ((full_ & bit(release.warp)) != 0) update_room(release.warp);
  if (state.count != 0 && !is_ready(release.warp) &&
      !has_hazard(release.warp, instruction(release.warp).footprint)) {
    ready_ |= bit(release.warp);
  }
}

inline void Scheduler::take(const Decoded& decoded) {
  Warp& state = warps_[decoded.warp];
  idle_ &= state.count != 0;
  for (unsigned i = 0; i < decoded.count; ++i) {
    const isa::Predecoded& taken = instruction(decoded.warp, state.count);
    state.writers += taken.footprint.writes_anything() ? 1 : 0;
    state.readers += taken.reads_late ? 1 : 0;
    if (++state.count == 1) promote(decoded.warp);
  }
  update_room(decoded.warp);
  if (decoded.is_new && shape_.policy == isa::IssuePolicy::kGreedyThenOldest) {
    send_to_back(decoded.warp);
    schedulers_[state.scheduler].greedy &= ~bit(decoded.warp);
  }
}

void Scheduler::send_to_back(unsigned warp) {
  tickets_[warp] = tickets_drawn_++ * Shape::kMaxWarps + warp;
}

// The warp has a new first instruction.
inline void Scheduler::promote(unsigned warp) {
  const isa::Predecoded& first = instruction(warp);
  const std::uint8_t ports = first.exclusive ? 0 : first.ports;
  for (const unsigned port : each_bit((ports ^ ports_[warp]) & shape_.shared_ports)) {
    users_[port] ^= bit(warp);
  }
  ports_[warp] = ports;
  exclusive_ = first.exclusive ? exclusive_ | bit(warp) : exclusive_ & ~bit(warp);
  if (!has_hazard(warp, first.footprint)) ready_ |= bit(warp);
}

}  // namespace warpglass::golden
