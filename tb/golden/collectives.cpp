// Instructions in which the lanes of a warp exchange values, and those that first bring them
// together.
#include "tb/golden/execute.h"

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

// The lanes have come to the instruction. Returns the partners that each names.
isa::Row arrive(Warp& warp, const Decoded& instruction, LaneMask lanes) {
  isa::Row masks;
  warp.read(instruction, 2, &masks);
  for (LaneMask& mask : masks) mask ^= instruction.mods.neg_c != 0 ? isa::kAllLanes : 0;
  warp.observer().on_collective({&warp, &instruction, lanes}, masks);
  return masks;
}

// Ends the wait of the lanes whose partners all wait with the same mask, and returns them.
LaneMask take_gathered(Warp& warp) {
  Rendezvous& meeting = warp.rendezvous();
  LaneMask gathered = 0;
  for (LaneMask left = meeting.at_collective; left != 0;) {
    const LaneMask mask = meeting.masks[std::countr_zero(left)];
    LaneMask alike = 0;
    for (const unsigned lane : isa::each_bit(left)) {
      if (meeting.masks[lane] == mask) alike |= isa::lane_bit(lane);
    }
    if ((mask & warp.flow().live() & ~alike) == 0) gathered |= alike;
    left &= ~alike;
  }
  meeting.at_collective &= ~gathered;
  return gathered;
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

void execute_collective(Warp& warp, const Decoded& instruction, LaneMask lanes,
                        isa::Results& results) {
  if (lanes == 0) return;
  isa::Operands in;
  warp.read(instruction, in);
  const isa::Row masks = arrive(warp, instruction, lanes);
  results.p = 0;
  for (const unsigned lane : isa::each_bit(lanes)) {
    const LaneMask partners = masks[lane] & lanes;
    const Outcome outcome =
        instruction.opcode == Opcode::SHFL   ? shuffle(instruction, in, lane, lanes)
        : instruction.opcode == Opcode::VOTE ? vote(instruction, in, partners)
                                             : match(instruction, in, lane, partners);
    results.d[0][lane] = outcome.value;
    results.p |= LaneMask{outcome.predicate} << lane;
  }
}

// With one program counter a warp, no other lane could come.
void gather_lanes(Warp& warp, const Decoded& instruction, LaneMask lanes) {
  Reconvergence& flow = warp.flow();
  const isa::Row masks = arrive(warp, instruction, lanes);
  if (!flow.lanes_wait_alone()) return flow.advance();

  Rendezvous& meeting = warp.rendezvous();
  for (const unsigned lane : isa::each_bit(lanes)) meeting.masks[lane] = masks[lane];
  meeting.at_collective |= lanes;
  const LaneMask gathered = take_gathered(warp);
  if (gathered == lanes) return flow.advance();
  flow.wait(lanes, gathered);
}

bool branches_on_divergence(Warp& warp, const Decoded& instruction, LaneMask lanes) {
  return misses_lanes(warp, lanes, arrive(warp, instruction, lanes));
}

bool misses_lanes(const Warp& warp, LaneMask lanes, const isa::Row& masks) {
  LaneMask named = 0;
  for (const unsigned lane : isa::each_bit(lanes)) named |= masks[lane];
  return (named & warp.flow().live() & ~lanes) != 0;
}

void retry_gathering(Warp& warp) {
  if (warp.rendezvous().at_collective != 0) warp.flow().wake(take_gathered(warp));
}

}  // namespace warpglass::simt
