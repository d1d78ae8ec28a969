#include "tb/lockstep/issue_checker.h"

#include <algorithm>
#include <bit>
#include <string>
#include <tuple>

#include "base/isa/lanes.h"

namespace warpglass::lockstep {
namespace {

using Issues = std::span<const isa::Issue>;

// Names one register or predicate by which `pending` blocks the instruction.
std::string describe_hazard(const golden::Scoreboard& pending, const isa::Footprint& footprint) {
  for (const auto range : footprint.reads) {
    if (const unsigned bits = pending.pending(range)) {
      return fmt::format("read-after-write hazard on R{}", range.first + std::countr_zero(bits));
    }
  }
  if (const unsigned bits = pending.pending_predicates() & footprint.predicates_read) {
    return fmt::format("read-after-write hazard on P{}", std::countr_zero(bits));
  }
  if (const unsigned bits = pending.pending(footprint.write)) {
    return fmt::format("write-after-write hazard on R{}",
                       footprint.write.first + std::countr_zero(bits));
  }
  return fmt::format("write-after-write hazard on P{}",
                     std::countr_zero(pending.pending_predicates() & footprint.predicates_written));
}

// What any dispatch unit must obey in one clock, whatever its policy.
struct Rules {
  const isa::DispatchShape& shape;
  const golden::Scheduler& state;
  unsigned stalled_ports;
  Issues issues;

  void check(std::size_t index) const {
    const isa::Issue issue = issues[index];
    const std::size_t place = index > 0 && issues[index - 1].warp == issue.warp ? 1 : 0;
    if (place >= state.buffered(issue.warp)) {
      throw IssueError(issue.warp, "issued an instruction that is not in its buffer");
    }
    const isa::Predecoded& instruction = state.instruction(issue.warp, place);
    check_operands(issue.warp, instruction.footprint);
    if (place == 1) check_pair(issue.warp, state.instruction(issue.warp), instruction.footprint);
    check_port(issue, instruction);
    for (const isa::Issue earlier : issues.first(index)) check_together(issue, earlier);
    if (instruction.exclusive) check_exclusive(issue);
  }

  void check_operands(unsigned warp, const isa::Footprint& footprint) const {
    if (state.scoreboard(warp).blocks(footprint)) {
      throw IssueError(warp, "issued across a {}, which is still being written",
                       describe_hazard(state.scoreboard(warp), footprint));
    }
    if (const int unread = state.unread(warp, footprint.write); unread >= 0) {
      throw IssueError(warp,
                       "issued across a write-after-read hazard on R{}, which is still to be "
                       "read",
                       unread);
    }
  }

  static void check_pair(unsigned warp, const isa::Predecoded& first,
                         const isa::Footprint& second) {
    golden::Scoreboard of_first, of_second;
    of_first.reserve(first.footprint);
    of_second.reserve(second);
    if (of_first.blocks(second)) {
      throw IssueError(warp, "issued a pair across a {}, which its first instruction writes",
                       describe_hazard(of_first, second));
    }
    if (first.reads_late && of_second.blocks({.reads = first.footprint.reads})) {
      throw IssueError(warp, "issued a pair across a write-after-read hazard");
    }
  }

  void check_port(isa::Issue issue, const isa::Predecoded& instruction) const {
    const unsigned warp = issue.warp, port = issue.port;
    if ((instruction.ports >> port & 1) == 0) {
      throw IssueError(warp, "issued to port {}, which cannot execute its instruction", port);
    }
    if ((stalled_ports >> port & 1) != 0) {
      throw IssueError(warp, "issued to port {}, which is stalled", port);
    }
    if (const unsigned clocks = state.busy_for(state.scheduler_of(warp), port)) {
      throw IssueError(warp, "issued to port {}, which is busy for {} more clock{}", port, clocks,
                       clocks == 1 ? "" : "s");
    }
  }

  void check_together(isa::Issue issue, isa::Issue other) const {
    const bool same_scheduler = state.scheduler_of(issue.warp) == state.scheduler_of(other.warp);
    if (same_scheduler && issue.warp != other.warp) {
      throw IssueError(issue.warp, "issued beside warp {} of the same scheduler", other.warp);
    }
    const bool shared = (shape.shared_ports >> issue.port & 1) != 0;
    if (issue.port == other.port && (same_scheduler || shared)) {
      throw IssueError(issue.warp, "issued to port {}, which warp {} takes in the same clock",
                       issue.port, other.warp);
    }
  }

  void check_exclusive(isa::Issue issue) const {
    if (issues.size() > 1) {
      throw IssueError(issue.warp, "issued an exclusive instruction, but not alone");
    }
    for (unsigned scheduler = 0; scheduler < shape.schedulers; ++scheduler) {
      if (state.busy_for(scheduler, issue.port) == 0) continue;
      throw IssueError(issue.warp,
                       "issued an exclusive instruction while scheduler {} holds port {}",
                       scheduler, issue.port);
    }
  }
};

std::string describe(Issues issues) {
  std::string text;
  for (const isa::Issue issue : issues) {
    text += fmt::format("{}warp {} to port {}", text.empty() ? "" : ", ", issue.warp, issue.port);
  }
  return text.empty() ? "nothing" : text;
}

[[noreturn]] void report_other_choice(Issues issues, Issues expected) {
  const auto [actual, golden] = std::ranges::mismatch(issues, expected);
  const bool missing =
      golden != expected.end() && std::find(actual, issues.end(), *golden) == issues.end();
  throw IssueError(missing ? golden->warp : actual->warp,
                   "{}: the dispatch unit issued {}, and the golden scheduler {} (a policy of your "
                   "own belongs in a warp_policy.sv under --rtl)",
                   missing ? "missed its turn" : "issued out of turn", describe(issues),
                   describe(expected));
}

}  // namespace

void IssueChecker::report_room(unsigned warp, bool is_taken) {
  throw IssueError(warp, "was {} an instruction, though its buffer and scoreboard had {}",
                   is_taken ? "given" : "refused", is_taken ? "no room" : "room");
}

void IssueChecker::clock(unsigned stalled_ports, Issues issues, bool idle,
                         const isa::WarpWaits* waits) {
  const Issues expected = golden_.choose(stalled_ports);
  if (policy_ == Policy::kAny || !std::ranges::equal(issues, expected)) {
    check_other_choice(stalled_ports, issues, expected);
  }
  if (waits != nullptr) check_waits(*waits);
  golden_.commit();
  if (idle != golden_.idle()) {
    throw RtlError("the dispatch unit says that it is {}, but it is not", idle ? "idle" : "active");
  }
}

void IssueChecker::check_other_choice(unsigned stalled_ports, Issues issues, Issues expected) {
  const Rules rules{shape_, golden_, stalled_ports, issues};
  for (std::size_t index = 0; index < issues.size(); ++index) rules.check(index);
  if (policy_ == Policy::kGolden) report_other_choice(issues, expected);

  // The golden scheduler issues whenever a warp is eligible. To prefer nobody for long is to starve
  // that warp.
  unsigned seen = 0;
  for (const isa::Issue issue : issues) seen |= 1U << golden_.scheduler_of(issue.warp);
  for (const unsigned scheduler : isa::each_bit(seen)) idled_[scheduler] = 0;
  for (const isa::Issue waiting : expected) {
    const unsigned scheduler = golden_.scheduler_of(waiting.warp);
    if ((seen >> scheduler & 1) == 0 && ++idled_[scheduler] > isa::DispatchShape::kLongestIdle) {
      throw IssueError(waiting.warp,
                       "is starved: it has no hazard and port {} is open, but scheduler {} has "
                       "chosen nobody more than {} times in a row",
                       waiting.port, scheduler, isa::DispatchShape::kLongestIdle);
    }
    seen |= 1U << scheduler;
  }
  for (const isa::Issue issue : issues) {
    if (golden_.is_eligible(issue.warp)) continue;
    throw IssueError(issue.warp, "issued to port {}, which is not open to its scheduler",
                     issue.port);
  }
  const Issues following = golden_.overrule(issues);
  if (!std::ranges::equal(issues, following)) report_other_choice(issues, following);
}

void IssueChecker::check_waits(const isa::WarpWaits& waits) const {
  const isa::WarpWaits expected = golden_.waits();
  for (const auto& [what, actual, golden] : {std::tuple("fetch", waits.fetch, expected.fetch),
                                             {"a result", waits.result, expected.result},
                                             {"a load", waits.load, expected.load}}) {
    if (actual == golden) continue;
    const unsigned warp = std::countr_zero(actual ^ golden);
    throw IssueError(warp, "is {}said to wait for {}",
                     (actual >> warp & 1) != 0 ? "wrongly " : "not ", what);
  }
}

}  // namespace warpglass::lockstep
