#include "sw/ptx/gather.h"

#include <map>

namespace warpglass::ptx {
namespace {

// The shared copy's registers: a (a pair), b, c and P0. Its results replace a and P0.
constexpr std::uint8_t kCopyA = 2, kCopyB = 4, kCopyC = 5, kCopyRegisters = 4;

// Words of the area: one for each of those, then the same for their earlier values.
constexpr unsigned kPredicateSlot = kCopyRegisters, kEarlierSlots = kPredicateSlot + 1;
constexpr unsigned kLinkSlot = 2 * kEarlierSlots, kSlots = kLinkSlot + 1;

}  // namespace

Gatherer::Gatherer(const std::vector<AllocatedRoutine>& routines, const Regions& kernel_regions,
                   Listing& listing, std::uint32_t& frame_bytes)
    : out_(listing) {
  std::set<Kind> kinds;
  for (const AllocatedRoutine& each : routines) {
    for (const Block& block : each.routine.blocks) {
      for (const Instruction& in : block.code) {
        if (is_collective(in.opcode)) kinds.insert(kind_of(in));
      }
    }
  }
  if (listing.makes_calls()) {
    shared_ = kinds;
  } else {
    for (const Kind& kind : kinds) find_shared_kinds(routines[0].routine, kernel_regions, kind);
  }
  if (!shared_.empty()) area_ = place(frame_bytes, 4 * kSlots, 4);
}

Gatherer::Kind Gatherer::kind_of(isa::Operation operation) {
  operation.mods.neg_c = 0;
  return {operation.opcode, operation.mods.bits()};
}

// It is shared if the two sides of a branch can come to different ones first, before any barrier.
void Gatherer::find_shared_kinds(const Routine& routine, const Regions& regions, Kind kind) {
  constexpr BlockId kNone = kNoBlock, kSeveral = kNoBlock - 1;
  const Flow flow(routine);
  std::vector<BlockId> first(routine.blocks.size(), kNone), pending;
  std::vector<bool> is_settled(routine.blocks.size());
  for (const BlockId id : flow.order()) {
    const std::vector<Instruction>& code = routine.blocks[id].code;
    const auto found = std::ranges::find_if(code, [&](const Instruction& in) {
      return in.opcode == Opcode::BAR || kind_of(in) == kind;
    });
    is_settled[id] = found != code.end();
    if (is_settled[id] && found->opcode != Opcode::BAR) pending.push_back(first[id] = id);
  }
  while (!pending.empty()) {
    const BlockId id = pending.back();
    pending.pop_back();
    for (const BlockId before : flow.predecessors(id)) {
      if (is_settled[before] || first[before] == first[id] || first[before] == kSeveral) continue;
      first[before] = first[before] == kNone ? first[id] : kSeveral;
      pending.push_back(before);
    }
  }
  for (const BlockId id : flow.order()) {
    if (!regions.parts_lanes(id)) continue;
    const std::vector<BlockId>& sides = routine.blocks[id].successors;
    const BlockId one = first[sides[0]], other = first[sides[1]];
    if (one != kNone && other != kNone && (one != other || one == kSeveral)) shared_.insert(kind);
  }
}

bool Gatherer::add(const isa::Instruction& collective, bool is_gathered) {
  const auto add_with_mask = [&](Opcode opcode) -> isa::Instruction& {
    isa::Instruction& out = out_.add(opcode, Modifiers{.neg_c = collective.mods.neg_c});
    out.sources[2] = collective.sources[2];
    return out;
  };
  if (!shared_.contains(kind_of(collective))) {
    if (!is_gathered) add_with_mask(Opcode::WARPSYNC);
    out_.add(collective.opcode) = collective;
    return true;
  }
  const Detour& detour =
      detours_.emplace_back(Detour{collective, out_.line, out_.new_labels(), out_.new_labels()});
  add_with_mask(Opcode::BRDIV).immediate = detour.start;
  out_.add(collective.opcode) = collective;
  out_.bind(detour.back);
  return false;
}

void Gatherer::finish() {
  std::map<Kind, std::pair<Label, isa::Kernel::Line>> copies;
  for (const Detour& detour : detours_) {
    const Kind kind = kind_of(detour.collective);
    if (!copies.contains(kind)) copies[kind] = {out_.new_labels(), detour.line};
    add_call(detour, copies[kind].first);
  }
  for (const auto& [kind, copy] : copies) {
    out_.bind(copy.first);
    out_.line = copy.second;
    add_copy(kind);
  }
}

Listing::Slot Gatherer::slot(unsigned index) const {
  return {isa::kZeroRegister, area_ + 4 * index};
}

void Gatherer::store_source(const isa::Instruction& collective, unsigned source,
                            unsigned first_slot) {
  const isa::Source& from = collective.sources[source];
  const bool is_inverted = source == 2 && collective.mods.neg_c != 0;
  for (unsigned word = 0; word < isa::widths(collective).sources[source]; ++word) {
    if (from.kind == isa::Source::Kind::kRegister && !is_inverted) {
      const std::uint8_t held = from.index + (from.index == isa::kZeroRegister ? 0 : word);
      if (held == kLinkRegister) out_.load(kLinkRegister, slot(kLinkSlot));
      out_.store(slot(first_slot + word), held);
      continue;
    }
    isa::Instruction& copy = out_.add(
        Opcode::LOP, Modifiers{.neg_a = is_inverted, .mode = isa::mode(isa::LogicMode::kOr)});
    copy.d = kLinkRegister;
    copy.sources[0] = from;
    copy.immediate = from.kind == isa::Source::Kind::kRegister ? 0 : collective.immediate;
    out_.store(slot(first_slot + word), kLinkRegister);
  }
}

void Gatherer::add_call(const Detour& detour, Label copy) {
  const isa::Instruction& collective = detour.collective;
  out_.bind(detour.start);
  out_.line = detour.line;
  out_.store(slot(kLinkSlot), kLinkRegister);
  store_source(collective, 0, 0);
  store_source(collective, 1, kCopyB - kCopyA);
  store_source(collective, 2, kCopyC - kCopyA);
  out_.store_predicate(slot(kPredicateSlot), collective.predicate_in);
  isa::Instruction& call = out_.jump(Opcode::CALL, copy);
  call.d = kLinkRegister;
  call.sources[0].kind = isa::Source::Kind::kImmediate;
  if (collective.predicate_out != isa::kTruePredicate) {
    out_.load_predicate(collective.predicate_out, slot(kPredicateSlot));
  }
  out_.load(kLinkRegister, slot(kLinkSlot));
  if (collective.d != isa::kZeroRegister) out_.load(collective.d, slot(0));
  out_.jump(Opcode::BRA, detour.back);
}

void Gatherer::add_copy(Kind kind) {
  isa::Instruction copy{{kind.first, std::bit_cast<Modifiers>(kind.second)}};
  const isa::Widths widths = isa::widths(copy);
  copy.d = kCopyA;
  copy.predicate_out = 0;
  if (copy.opcode == Opcode::VOTE) copy.predicate_in.index = 0;
  for (unsigned i = 0; i < 3; ++i) {
    if (widths.sources[i] != 0) copy.sources[i].index = std::array{kCopyA, kCopyB, kCopyC}[i];
  }

  for (unsigned i = 0; i < kCopyRegisters; ++i) out_.store(slot(kEarlierSlots + i), kCopyA + i);
  out_.store_predicate(slot(kEarlierSlots + kPredicateSlot), {0}, kCopyA);
  out_.load_predicate(0, slot(kPredicateSlot), kCopyA);
  for (unsigned i = 0; i < widths.sources[0]; ++i) out_.load(kCopyA + i, slot(i));
  if (widths.sources[1] != 0) out_.load(kCopyB, slot(kCopyB - kCopyA));
  out_.load(kCopyC, slot(kCopyC - kCopyA));

  out_.add(Opcode::WARPSYNC).sources[2].index = kCopyC;
  out_.add(copy.opcode) = copy;

  out_.store(slot(0), kCopyA);
  out_.store_predicate(slot(kPredicateSlot), {0}, kCopyA);
  out_.load_predicate(0, slot(kEarlierSlots + kPredicateSlot), kCopyA);
  for (unsigned i = 0; i < kCopyRegisters; ++i) out_.load(kCopyA + i, slot(kEarlierSlots + i));
  out_.add(Opcode::RET).sources[0].index = kLinkRegister;
}

}  // namespace warpglass::ptx
