#include "tb/monitor/deadlock.h"

#include <algorithm>
#include <utility>

#include "tb/monitor/monitor.h"

namespace warpglass::simt {
namespace {

constexpr std::size_t kMaxReportedGroups = 12;

SpinWatch& spin_watch(const Warp& warp) { return Monitor::of(warp).spin_watch(warp); }

std::string waiting_reason(Warp& warp, const Decoded& instruction, unsigned lane) {
  if (instruction.opcode != isa::Opcode::BAR) {
    return "for lanes that its mask names, and that never arrive";
  }
  isa::Operands in;
  warp.read(instruction, in);
  const std::uint32_t threads = in.sources[1][0][lane];
  return fmt::format("at barrier {}, for {} threads of the block", in.sources[0][0][lane],
                     threads == 0 ? "all" : std::to_string(threads));
}

// "FILE:LINE: what these lanes do"
std::string explain(Warp& warp, const Path& path, bool is_running) {
  const Program& program = warp.grid().program;
  if (path.state == Path::State::kWaiting) {
    const unsigned lane = std::countr_zero(path.lanes);
    const Decoded& instruction = isa::has_lane(warp.rendezvous().at_collective, lane)
                                     ? Monitor::of(warp).absences().purpose(warp, lane)
                                     : program.code[path.pc - 1];
    return fmt::format("{}: waiting {}", program.place(instruction),
                       waiting_reason(warp, instruction, lane));
  }
  const char* what = "spinning: each time round the loop, no register and no memory changes";
  if (!spin_watch(warp).repeats() && is_running) {
    what = "ready, but the warp scheduler always prefers another warp";
  } else if (!is_running && !warp.flow().lanes_wait_alone()) {
    const Decoded& next = program.code[path.pc];
    const bool has_only_to_join =
        next.opcode == isa::Opcode::SYNC && next.guard == isa::Predicate{};
    what = path.state == Path::State::kJoined || has_only_to_join
               ? "waiting to reconverge with the rest of the warp; this chip has one program "
                 "counter a warp, so these threads cannot go on until the others get here"
               : "waiting for the other side of a branch to finish; this chip has one program "
                 "counter a warp, so these threads cannot start before then";
  }
  return fmt::format("{}: {}", program.kernel->place(path.pc), what);
}

}  // namespace

Fault deadlock_fault(std::span<Block* const> blocks) {
  struct Threads {
    std::string reason;
    std::string first;
    std::uint64_t count = 0;
  };
  std::vector<Threads> groups;
  for (Block* block : blocks) {
    for (Warp& warp : block->warps()) {
      const SpinWatch& watch = spin_watch(warp);
      bool is_running = true;
      for (const Path& path : watch.repeats() ? watch.repeated_paths() : warp.flow().paths()) {
        const std::string reason = explain(warp, path, std::exchange(is_running, false));
        auto group = std::ranges::find(groups, reason, &Threads::reason);
        if (group == groups.end()) {
          group = groups.insert(group, {reason, warp.who(std::countr_zero(path.lanes))});
        }
        group->count += std::popcount(path.lanes);
      }
    }
  }
  groups.resize(std::min(groups.size(), kMaxReportedGroups));
  std::string message = "deadlock: none of these threads can ever go on";
  for (const auto& [reason, first, count] : groups) {
    message += fmt::format("\n  {}\n    {}", reason, first);
    if (count > 1) message += fmt::format(" and {} more", count - 1);
  }
  return {FaultKind::kDeadlock, message};
}

bool Watchdog::look(std::uint64_t now, std::uint64_t changes, std::span<Block* const> blocks,
                    const std::function<bool(const Warp&)>& expects, Host& host) {
  bool unchanged = changes == std::exchange(changes_, changes) && !blocks.empty();
  bool stuck = unchanged && watching_;
  bool any_spins = false, any_live = false;
  for (Block* block : blocks) {
    for (Warp& warp : block->warps()) {
      const SpinWatch& watch = spin_watch(warp);
      any_spins |= watch.repeats();
      any_live |= warp.flow().live() != 0;
      stuck = stuck && (watch.repeats() || !(watch.has_run(warp) || expects(warp)));
    }
  }
  // Twice in a row, so that a store still on its way to memory has had time to land.
  const bool is_deadlock = stuck && was_stuck_ && any_live;
  if (is_deadlock) {
    if (!any_spins) throw RtlError("the dispatch unit has stopped issuing, though warps are ready");
    if (const Fault fault = deadlock_fault(blocks); !host.pauses(&fault)) throw Fault(fault);
    unchanged = stuck = false;  // all must be seen again, after what the host does
  }

  was_stuck_ = stuck;
  watching_ = unchanged;
  interval_ = unchanged ? 2 * interval_ : first_interval_;
  next_look_ = now + interval_;
  for (Block* block : blocks) {
    for (Warp& warp : block->warps()) {
      spin_watch(warp).stop();
      if (unchanged) spin_watch(warp).restart(warp);
    }
  }
  return is_deadlock || host.pauses(nullptr);
}

}  // namespace warpglass::simt
