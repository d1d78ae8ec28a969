// Instructions in which the lanes of a warp exchange values. With independent thread scheduling the
// partners may arrive at different times, and at different instructions.
#include "sw/simt/diagnosis.h"
#include "sw/simt/execute.h"

namespace warpglass::simt {
namespace {

using isa::Opcode;

struct Outcome {
  std::uint32_t value = 0;
  bool predicate = false;
};

// PTX leaves the value from a lane that is not `present` undefined, but programs, NVIDIA's
// reduction sample among them, count on a zero.
Outcome shuffle(const Decoded& instruction, const isa::Operands& in, unsigned lane,
                LaneMask present) {
  const std::optional<unsigned> in_range =
      shuffle_source(instruction, in.sources[1][0][lane], lane);
  const unsigned source = in_range.value_or(lane);
  return {isa::has_lane(present, source) ? in.sources[0][0][source] : 0, in_range.has_value()};
}

Outcome vote(const Decoded& instruction, const isa::Operands& in, LaneMask partners) {
  const LaneMask ballot = in.p & partners;
  switch (instruction.mods.mode_as<isa::VoteMode>()) {
    case isa::VoteMode::kAll: return {ballot, ballot == partners};
    case isa::VoteMode::kAny: return {ballot, ballot != 0};
    default: return {ballot, ballot == partners || ballot == 0};
  }
}

Outcome match(const Decoded& instruction, const isa::Operands& in, unsigned lane,
              LaneMask partners) {
  const isa::RowPair& values = in.sources[0];
  const bool is_pair = instruction.widths.sources[0] == 2;
  LaneMask same = 0;
  for (const unsigned other : isa::each_bit(partners)) {
    if (values[0][other] == values[0][lane] && (!is_pair || values[1][other] == values[1][lane])) {
      same |= isa::lane_bit(other);
    }
  }
  const bool wants_all = instruction.mods.mode_as<isa::VoteMode>() == isa::VoteMode::kAll;
  return {wants_all && same != partners ? 0 : same, same == partners};
}

// Gives a result to each lane whose partners have all arrived, and returns those lanes.
LaneMask complete(Warp& warp, Warnings& warnings) {
  Rendezvous& meeting = warp.rendezvous();
  const LaneMask arrived = meeting.at_collective;
  const LaneMask expected = warp.flow().lanes_wait_alone() ? warp.flow().live() : arrived;
  const isa::Row& masks = meeting.operands.sources[2][0];

  // A lane that waits with another mask is at another collective.
  const auto is_complete = [&](LaneMask mask) {
    if (!warp.flow().lanes_wait_alone()) return true;
    if ((mask & expected & ~arrived) != 0) return false;
    for (const unsigned other : isa::each_bit(mask & expected)) {
      if (masks[other] != mask) return false;
    }
    return true;
  };

  isa::Results results;
  results.p = 0;
  LaneMask done = 0;
  for (const unsigned lane : isa::each_bit(arrived)) {
    const bool same_as_last =
        lane > 0 && isa::has_lane(done, lane - 1) && masks[lane - 1] == masks[lane];
    if (!same_as_last && !is_complete(masks[lane])) continue;
    const Decoded& instruction = *meeting.instruction[lane];
    const LaneMask partners = masks[lane] & expected;
    Outcome outcome;
    if (instruction.opcode == Opcode::SHFL)
      outcome = shuffle(instruction, meeting.operands, lane, arrived);
    if (instruction.opcode == Opcode::VOTE) outcome = vote(instruction, meeting.operands, partners);
    if (instruction.opcode == Opcode::MATCH)
      outcome = match(instruction, meeting.operands, lane, partners);
    results.d[0][lane] = outcome.value;
    results.p |= LaneMask{outcome.predicate} << lane;
    done |= isa::lane_bit(lane);
  }

  for (LaneMask left = done; left != 0;) {
    const Decoded* instruction = meeting.instruction[std::countr_zero(left)];
    LaneMask group = 0;
    for (const unsigned lane : isa::each_bit(left)) {
      if (meeting.instruction[lane] == instruction) group |= isa::lane_bit(lane);
    }
    warp.write(*instruction, group, results.d.data(), results.p);
    left &= ~group;
  }
  AbsenceWatch::note_results(warp, done, warnings);
  meeting.at_collective &= ~done;
  return done;
}

}  // namespace

// As the PTX manual defines shfl.sync.
std::optional<unsigned> shuffle_source(const Decoded& instruction, std::uint32_t control,
                                       unsigned lane) {
  const int self = static_cast<int>(lane), amount = static_cast<int>(control & 31);
  const int clamp = static_cast<int>(control >> 8 & 31),
            segment = static_cast<int>(control >> 16 & 31);
  const int bound = (self & segment) | (clamp & ~segment);
  const auto mode = instruction.mods.mode_as<isa::ShuffleMode>();
  int source = (self & segment) | (amount & ~segment);
  if (mode == isa::ShuffleMode::kUp) source = self - amount;
  if (mode == isa::ShuffleMode::kDown) source = self + amount;
  if (mode == isa::ShuffleMode::kButterfly) source = self ^ amount;
  const bool in_range = mode == isa::ShuffleMode::kUp ? source >= bound : source <= bound;
  return in_range ? std::optional<unsigned>(source) : std::nullopt;
}

void join_collective(Warp& warp, const Decoded& instruction, LaneMask lanes, Warnings& warnings) {
  Rendezvous& meeting = warp.rendezvous();
  const LaneMask earlier = meeting.at_collective;
  isa::Operands in{};
  warp.read(instruction, in);
  for (const unsigned lane : isa::each_bit(lanes)) {
    isa::set_pair_at(meeting.operands.sources[0].data(), lane,
                     isa::pair_at(in.sources[0].data(), lane));
    meeting.operands.sources[1][0][lane] = in.sources[1][0][lane];
    const LaneMask mask = in.sources[2][0][lane];
    meeting.operands.sources[2][0][lane] = instruction.mods.neg_c != 0 ? ~mask : mask;
    meeting.instruction[lane] = &instruction;
  }
  meeting.operands.p = (meeting.operands.p & earlier) | (in.p & ~earlier);
  meeting.at_collective |= lanes;
  warp.block().diagnosis().absences.note_collective({&warp, &instruction, lanes}, warnings);

  const LaneMask done = complete(warp, warnings);
  if (done == lanes) return warp.flow().advance();
  warp.flow().wait(lanes, done);
}

void retry_collectives(Warp& warp, Warnings& warnings) {
  if (warp.rendezvous().at_collective != 0) warp.flow().wake(complete(warp, warnings));
}

}  // namespace warpglass::simt
