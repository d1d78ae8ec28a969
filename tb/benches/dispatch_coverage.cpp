#include "tb/benches/dispatch_coverage.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace warpglass::benches {
namespace {

// The bins of each point, in the order of their names below.
enum class Hazard { kPredicateRead, kPredicateWritten, kUnread, kLoad };
enum class Input {
  kReleaseAtOnce,
  kBesideDecode,
  kRelaunch,
  kAllReleaseLanes,
  kBufferFull,
  kNoWriteEntry,
  kNoReadEntry
};
enum class Moment { kOnDecode, kOnRelease, kBackToBack, kSecondPort, kAmongSeveral };
enum class PortUse { kOneClock, kLonger, kLongest, kAsItFrees, kWantedStalled };
enum class Sharing { kWon, kLostAndWaited, kLostAndIssued };
enum class Exclusive { kHeldOthersBack, kYielded, kWaitedForDrain };
enum class Pair { kIssued, kAbsent, kNeedsFirst, kNeedsEarlier, kNoPort, kExclusive };

std::vector<std::string> each(const std::string& noun, unsigned count) {
  std::vector<std::string> names;
  names.reserve(count);
  for (unsigned i = 0; i < count; ++i) names.push_back(noun + ' ' + std::to_string(i));
  return names;
}

bool has(unsigned set, unsigned member) { return (set >> member & 1) != 0; }

bool names_warp(const auto& events, unsigned warp) {
  return std::ranges::any_of(events, [&](const auto& event) { return event.warp == warp; });
}

}  // namespace

DispatchCoverage::DispatchCoverage(const isa::DispatchShape& shape, const std::string& prefix,
                                   Coverage& coverage)
    : shape_(shape),
      state_(shape),
      late_readers_(shape.warps),
      last_busy_ports_(shape.schedulers),
      register_hazard_(coverage.add(prefix + "only hazard is a register",
                                    {"read as a", "read as b", "read as c", "written"},
                                    {"single", "pair", "quad"})),
      other_hazard_(
          coverage.add(prefix + "hazard", {"only a predicate, read", "only a predicate, written",
                                           "only a write after a read", "on a load"})),
      input_(coverage.add(
          prefix + "input",
          {"release straight after issue", "release and decode for one warp",
           "launch in the slot that just issued", "all release lanes", "refused: buffer full",
           "refused: no write entry", "refused: no read entry"})),
      issue_(coverage.add(prefix + "issue",
                          {"straight after decode", "straight after a release", "back to back",
                           "to its second port", "chosen from several"})),
      port_(coverage.add(prefix + "port", each("port", shape.ports),
                         {"hold 1", "hold 2-254", "hold 255", "as it frees", "stalled"})) {
  const bool has_choice = shape.ports > 1;
  if (shape.schedulers > 1 && shape.shared_ports != 0 && has_choice) {
    sharing_ = &coverage.add(prefix + "shared port", each("scheduler", shape.schedulers),
                             {"won", "lost and waited", "lost and issued"});
  }
  if (shape.schedulers > 1 && shape.exclusive_port != 0) {
    exclusive_ = &coverage.add(prefix + "exclusive", each("scheduler", shape.schedulers),
                               {"held others back", "yielded", "waited for a drain"});
  }
  if (shape.issue_width == 2 && has_choice) {
    std::vector<std::string> bins = {"issued", "absent", "needs the first", "needs an earlier one",
                                     "has no port"};
    if (shape.exclusive_port != 0) bins.emplace_back("exclusive");
    pair_ = &coverage.add(prefix + "second instruction", bins);
  }
}

void DispatchCoverage::sample(DispatchInputs inputs, std::span<const isa::Issue> issues) {
  inputs.apply_to(state_);
  sample_inputs(inputs);
  state_.choose(inputs.stalled_ports);
  for (unsigned warp = 0; warp < shape_.warps; ++warp) {
    if (issued_last_clock(warp) && state_.buffered(warp) != 0) sample_hazard(warp);
  }

  const std::vector<View> views = look(inputs.stalled_ports, issues);
  for (unsigned scheduler = 0; scheduler < shape_.schedulers; ++scheduler) {
    const View& view = views[scheduler];
    if (view.issue != nullptr) sample_issue(view);
    if (view.issue != nullptr && pair_ != nullptr) {
      const unsigned warp = view.issue->warp;
      sample_pair(warp, std::ranges::count(issues, warp, &isa::Issue::warp) == 2);
    }
    last_busy_ports_[scheduler] = ~view.free_ports & ~inputs.stalled_ports;
    for (unsigned port = 0; port < shape_.ports; ++port) {
      port_.hit_if(has(view.wanted_ports & inputs.stalled_ports, port), port,
                   PortUse::kWantedStalled);
    }
  }
  if (sharing_ != nullptr) sample_sharing(views);
  if (exclusive_ != nullptr) sample_exclusive(views);

  state_.overrule(issues);  // a policy of the user's need not choose as the golden one does
  state_.commit();
  last_issued_ = 0;
  for (const isa::Issue issue : issues) last_issued_ |= std::uint64_t{1} << issue.warp;
  last_inputs_ = std::move(inputs);
}

std::vector<DispatchCoverage::View> DispatchCoverage::look(
    unsigned stalled_ports, std::span<const isa::Issue> issues) const {
  std::vector<View> views(shape_.schedulers);
  for (unsigned scheduler = 0; scheduler < shape_.schedulers; ++scheduler) {
    View& view = views[scheduler];
    for (unsigned port = 0; port < shape_.ports; ++port) {
      if (state_.busy_for(scheduler, port) == 0) view.free_ports |= 1U << port & ~stalled_ports;
    }
    for (unsigned warp = scheduler; warp < shape_.warps; warp += shape_.schedulers) {
      if (!state_.is_ready(warp)) continue;
      const isa::Predecoded& first = state_.instruction(warp);
      (first.exclusive ? view.exclusive_ports : view.wanted_ports) |= first.ports;
      view.eligible_warps += (first.ports & view.free_ports) != 0 ? 1 : 0;
    }
  }
  for (const isa::Issue& issue : issues) {
    View& view = views[state_.scheduler_of(issue.warp)];
    if (view.issue == nullptr) view.issue = &issue;
  }
  return views;
}

void DispatchCoverage::sample_inputs(const DispatchInputs& inputs) {
  const unsigned width = shape_.issue_width;
  for (const auto& decode : inputs.decodes) {
    const unsigned warp = decode.warp;
    if (decode.is_taken) {
      input_.hit_if(decode.is_new && issued_last_clock(warp), Input::kRelaunch);
      input_.hit_if(names_warp(inputs.releases, warp), Input::kBesideDecode);
      late_readers_[warp] +=
          std::ranges::count(decode.instructions, true, &isa::Predecoded::reads_late);
    } else if (state_.buffered(warp) + 2 * width > shape_.buffer_places()) {
      input_.hit(Input::kBufferFull);
    } else if (late_readers_[warp] + 2 * width > isa::DispatchShape::kReadEntries) {
      input_.hit(Input::kNoReadEntry);
    } else if (!issued_last_clock(warp) && !names_warp(last_inputs_.releases, warp)) {
      input_.hit(Input::kNoWriteEntry);
    }
  }
  std::vector<unsigned> releases(shape_.schedulers);
  for (const auto& release : inputs.releases) {
    late_readers_[release.warp] -= release.what == isa::Released::kSources ? 1 : 0;
    input_.hit_if(issued_last_clock(release.warp), Input::kReleaseAtOnce);
    const unsigned lanes = ++releases[state_.scheduler_of(release.warp)];
    input_.hit_if(lanes == shape_.releases_per_clock(), Input::kAllReleaseLanes);
  }
}

// A hazard tests the logic for it only if no other hazard would stop the instruction anyway.
void DispatchCoverage::sample_hazard(unsigned warp) {
  const golden::Scoreboard& scoreboard = state_.scoreboard(warp);
  const isa::Footprint& footprint = state_.instruction(warp).footprint;
  const std::array operands{footprint.reads[0], footprint.reads[1], footprint.reads[2],
                            footprint.write};
  const auto is_pending = [&](auto operand) { return scoreboard.pending(operand) != 0; };
  const bool read = (scoreboard.pending_predicates() & footprint.predicates_read) != 0;
  const bool written = (scoreboard.pending_predicates() & footprint.predicates_written) != 0;
  const bool unread = state_.unread(warp, footprint.write) >= 0;
  if (std::ranges::count_if(operands, is_pending) + read + written + unread != 1) return;

  other_hazard_.hit_if((state_.waits().load >> warp & 1) != 0, Hazard::kLoad);
  if (unread) return other_hazard_.hit(Hazard::kUnread);
  if (read || written)
    return other_hazard_.hit(read ? Hazard::kPredicateRead : Hazard::kPredicateWritten);
  const auto operand = std::ranges::find_if(operands, is_pending);
  register_hazard_.hit(operand - operands.begin(), std::countr_zero(operand->count));
}

void DispatchCoverage::sample_issue(const View& view) {
  const unsigned warp = view.issue->warp, port = view.issue->port;
  const isa::Predecoded& first = state_.instruction(warp);
  issue_.hit_if(names_warp(last_inputs_.decodes, warp) && state_.buffered(warp) == 1,
                Moment::kOnDecode);
  issue_.hit_if(names_warp(last_inputs_.releases, warp), Moment::kOnRelease);
  issue_.hit_if(issued_last_clock(warp), Moment::kBackToBack);
  issue_.hit_if(int(port) != std::countr_zero(first.ports), Moment::kSecondPort);
  issue_.hit_if(view.eligible_warps > 1, Moment::kAmongSeveral);

  const PortUse longer = first.hold == 255 ? PortUse::kLongest : PortUse::kLonger;
  port_.hit(port, first.hold == 1 ? PortUse::kOneClock : longer);
  port_.hit_if(has(last_busy_ports_[state_.scheduler_of(warp)], port), port, PortUse::kAsItFrees);
}

void DispatchCoverage::sample_sharing(std::span<const View> views) {
  for (unsigned winner = 0; winner < views.size(); ++winner) {
    const isa::Issue* issue = views[winner].issue;
    if (issue == nullptr || !has(shape_.shared_ports, issue->port)) continue;
    for (unsigned loser = 0; loser < views.size(); ++loser) {
      if (loser == winner || !has(views[loser].wanted_ports, issue->port)) continue;
      sharing_->hit(winner, Sharing::kWon);
      sharing_->hit(loser, views[loser].issue ? Sharing::kLostAndIssued : Sharing::kLostAndWaited);
    }
  }
}

void DispatchCoverage::sample_exclusive(std::span<const View> views) {
  const auto issuing = std::ranges::count_if(views, [](const View& v) { return v.issue; });
  const auto able = std::ranges::count_if(views, [](const View& v) { return v.eligible_warps; });
  for (unsigned scheduler = 0; scheduler < views.size(); ++scheduler) {
    const View& view = views[scheduler];
    if ((view.exclusive_ports & view.free_ports) == 0) continue;
    if (view.issue == nullptr) {
      exclusive_->hit(scheduler, issuing == 0 ? Exclusive::kWaitedForDrain : Exclusive::kYielded);
    } else if (state_.instruction(view.issue->warp).exclusive && able > 1) {
      exclusive_->hit(scheduler, Exclusive::kHeldOthersBack);
    }
  }
}

void DispatchCoverage::sample_pair(unsigned warp, bool paired) {
  const std::array window{state_.instruction(warp), state_.instruction(warp, 1)};
  if (paired) return pair_->hit(Pair::kIssued);
  if (state_.buffered(warp) == 1) return pair_->hit(Pair::kAbsent);
  if (window[0].exclusive || window[1].exclusive) return pair_->hit(Pair::kExclusive);
  golden::Scoreboard first;
  first.reserve(window[0].footprint);
  if (first.blocks(window[1].footprint)) return pair_->hit(Pair::kNeedsFirst);
  const bool blocked = state_.scoreboard(warp).blocks(window[1].footprint);
  pair_->hit(blocked ? Pair::kNeedsEarlier : Pair::kNoPort);
}

}  // namespace warpglass::benches
