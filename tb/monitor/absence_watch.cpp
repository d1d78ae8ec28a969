#include "tb/monitor/absence_watch.h"

#include <algorithm>
#include <ranges>

#include "tb/golden/execute.h"
#include "tb/monitor/detours.h"

namespace warpglass::simt {
namespace {

using isa::Opcode;

const char* noun_of(const Decoded& meeting) {
  switch (meeting.opcode) {
    case Opcode::BAR: return "barrier";
    case Opcode::SHFL: return "shuffle";
    case Opcode::VOTE: return "vote";
    case Opcode::MATCH: return "match";
    default: return "__syncwarp";
  }
}

template <typename Why>
void warn_of_divergence(const Party& meeting, Warnings& warnings, Why why) {
  warnings.raise(meeting, [&] {
    return fmt::format("divergent {}: {}", noun_of(*meeting.instruction), why());
  });
}

void warn_of_absent(const Party& meeting, const Warp& warp, LaneMask absent, Warnings& warnings) {
  warn_of_divergence(meeting, warnings, [&] {
    if (meeting.instruction->opcode == Opcode::BAR) {
      return fmt::format("thread {} skips it", to_string(warp.thread(std::countr_zero(absent))));
    }
    return fmt::format("its mask names lanes {:#010x}, which are not there", absent);
  });
}

// Warns, and returns true, if the others have gone round the meeting.
bool check_detour(const Party& meeting, const Party& others, Warnings& warnings) {
  if (others.lanes == 0) return false;
  const Program& program = meeting.warp->grid().program;
  std::vector<bool>& detours = warnings.detours[meeting.instruction];
  if (detours.empty()) detours = find_detours(program, *meeting.instruction);
  if (!detours[program.pc_of(*others.instruction)]) return false;
  warn_of_absent(meeting, *others.warp, others.lanes, warnings);
  return true;
}

// The shared copy executes each form of its collective, and then returns.
bool is_last_in_copy(const Program& program, const Decoded& collective) {
  for (const Decoded& later : program.code | std::views::drop(program.pc_of(collective) + 1)) {
    if (later.opcode == Opcode::RET) break;
    if (later.kind == Decoded::Kind::kCollective) return false;
  }
  return true;
}

Party only(Party party, LaneMask lanes) {
  party.lanes &= lanes;
  return party;
}

}  // namespace

void AbsenceWatch::start(std::size_t warps) {
  arrivals_.resize(std::max(arrivals_.size(), warps));
  for (Arrivals& arrivals : arrivals_) arrivals.redirected = 0;
  exited_.clear();
  missed_.clear();
}

// The lanes that wait at the same collective as the lowest of `among`, with the same mask.
Party AbsenceWatch::first_waiting(Warp& warp, LaneMask among) const {
  const Arrivals& arrivals = arrivals_[warp.index()];
  const unsigned first = std::countr_zero(among);
  Party party = {&warp, arrivals.purposes[first]};
  for (const unsigned lane : isa::each_bit(among)) {
    if (arrivals.purposes[lane] == party.instruction &&
        arrivals.masks[lane] == arrivals.masks[first]) {
      party.lanes |= isa::lane_bit(lane);
    }
  }
  return party;
}

LaneMask AbsenceWatch::mask_of(const Party& party) const {
  return arrivals_[party.warp->index()].masks[std::countr_zero(party.lanes)];
}

void AbsenceWatch::miss(const Party& meeting, LaneMask absent) {
  if (absent == 0) return;
  for (Missed& missed : missed_) {
    if (missed.meeting.warp != meeting.warp || missed.meeting.instruction != meeting.instruction) {
      continue;
    }
    missed.absent |= absent;
    return;
  }
  missed_.push_back({meeting, absent});
}

// Lanes that come to a later meeting were not on their way out.
void AbsenceWatch::warn_of_missed(const Party& arriving) const {
  for (const auto& [meeting, absent] : missed_) {
    if (meeting.warp == arriving.warp && (absent & arriving.lanes) != 0 &&
        (meeting.instruction->opcode != Opcode::BAR ||
         arriving.instruction->opcode == Opcode::BAR)) {
      warn_of_absent(meeting, *arriving.warp, absent & arriving.lanes, warnings_);
    }
  }
}

void AbsenceWatch::note_barrier(const Party& arriving, const Party& first) {
  warn_of_missed(arriving);
  const Warp& warp = *arriving.warp;
  const Program& program = warp.grid().program;
  if (const LaneMask absent = warp.flow().live() & ~arriving.lanes) {
    if (!warp.flow().lanes_wait_alone()) miss(arriving, absent);
    for (const Path& path : warp.flow().paths()) {
      if (path.state == Path::State::kJoined && program.code[path.pc].opcode != Opcode::EXIT) {
        warn_of_absent(arriving, warp, path.lanes, warnings_);
      }
    }
  }
  if (first.instruction == arriving.instruction || check_detour(first, arriving, warnings_) ||
      check_detour(arriving, first, warnings_)) {
    return;
  }
  const std::string there = program.place(*first.instruction);
  if (there == program.place(*arriving.instruction)) return;
  warn_of_divergence(arriving, warnings_, [&] { return "other threads wait at " + there; });
}

void AbsenceWatch::note_release(const Party& first) const {
  for (const Party& gone : exited_) {
    if (check_detour(first, gone, warnings_)) return;
  }
}

// Independent threads arrive at the BRDIV or WARPSYNC before a collective, and others at the
// collective itself.
void AbsenceWatch::note_collective(const Party& party, const isa::Row& masks, UnsetValues& unset) {
  const auto& [warp, instruction, lanes] = party;
  const bool waits = warp->flow().lanes_wait_alone();
  LaneMask& redirected = arrivals_[warp->index()].redirected;
  const Decoded* next = instruction + 1;
  if (instruction->opcode == Opcode::BRDIV) {
    note_arrival({warp, next, lanes}, masks);
    if (!misses_lanes(*warp, lanes, masks)) return;
    redirected |= lanes;
    unset.clear();  // registers are about to be saved, whether or not they are in use
  } else if (instruction->opcode == Opcode::WARPSYNC) {
    if ((redirected & lanes) != 0) return;
    const bool is_for_next = waits && next->kind == Decoded::Kind::kCollective;
    note_arrival({warp, is_for_next ? next : instruction, lanes}, masks);
  } else {
    if (!waits) note_arrival(party, masks);
    if (instruction->opcode == Opcode::SHFL && (redirected & lanes) == 0) {
      note_shuffle(party, masks, unset);
    }
    if ((redirected & lanes) != 0 && is_last_in_copy(warp->grid().program, *instruction))
      redirected &= ~lanes;
  }
}

void AbsenceWatch::note_arrival(const Party& arriving, const isa::Row& masks) {
  warn_of_missed(arriving);
  Warp& warp = *arriving.warp;
  Arrivals& arrivals = arrivals_[warp.index()];
  LaneMask named = 0, unnamed = 0;
  for (const unsigned lane : isa::each_bit(arriving.lanes)) {
    arrivals.purposes[lane] = arriving.instruction;
    arrivals.masks[lane] = masks[lane];
    named |= masks[lane];
    unnamed |= ~masks[lane] & isa::lane_bit(lane);
  }
  if (unnamed != 0) {
    warn_of_divergence(only(arriving, unnamed), warnings_, [&] {
      return fmt::format("its mask leaves out lanes {:#010x}, which call it", unnamed);
    });
  }
  const LaneMask absent = named & ~arriving.lanes;
  if (absent == 0) return;
  for (const Party& gone : exited_) {
    if (gone.warp == &warp) check_detour(arriving, only(gone, absent), warnings_);
  }
  if (!warp.flow().lanes_wait_alone()) return miss(arriving, absent & warp.flow().live());

  // Independent threads may meet at two instructions, if those are alike.
  for (LaneMask left = absent & warp.rendezvous().at_collective; left != 0;) {
    const Party others = first_waiting(warp, left);
    left &= ~others.lanes;
    if (others.instruction == arriving.instruction || mask_of(others) != mask_of(arriving))
      continue;
    if (!check_detour(others, arriving, warnings_) && !check_detour(arriving, others, warnings_) &&
        others.instruction->opcode != arriving.instruction->opcode) {
      warn_of_absent(arriving, warp, others.lanes, warnings_);
    }
  }
}

void AbsenceWatch::note_shuffle(const Party& shuffling, const isa::Row& masks,
                                UnsetValues& unset) const {
  const auto& [warp, instruction, lanes] = shuffling;
  if (lanes == isa::kAllLanes) return;
  isa::Row controls;
  warp->read(*instruction, 1, &controls);
  for (const unsigned lane : isa::each_bit(lanes)) {
    const unsigned source = shuffle_source(*instruction, controls[lane], lane).value_or(lane);
    if (!isa::has_lane(masks[lane] & ~lanes, source)) continue;
    unset.add(*warp, lane, 0, {instruction, {}, source}, false, warnings_);
  }
}

void AbsenceWatch::note_exit(const Party& leaving) {
  exited_.push_back(leaving);
  Warp& warp = *leaving.warp;
  for (const auto& [meeting, absent] : missed_) {
    if (meeting.warp == &warp) check_detour(meeting, only(leaving, absent), warnings_);
  }
  for (LaneMask left = warp.rendezvous().at_collective; left != 0;) {
    const Party waiting = first_waiting(warp, left);
    left &= ~waiting.lanes;
    check_detour(waiting, only(leaving, mask_of(waiting)), warnings_);
  }
}

}  // namespace warpglass::simt
