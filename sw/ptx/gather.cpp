#include "sw/ptx/gather.h"

namespace warpglass::ptx {
namespace {

// The shared copy's registers, beside P0: a (a pair), b, c and d.
constexpr std::uint8_t kCopyA = 2, kCopyB = 4, kCopyC = 5, kCopyD = 6, kCopyRegisters = 5;

// Words of the area: the sources and p; the earlier values of the copy's registers and of P0; the
// link register's; and d and P for each form.
constexpr unsigned kPredicateSlot = kCopyD - kCopyA, kEarlierSlots = kPredicateSlot + 1;
constexpr unsigned kEarlierPredicateSlot = kEarlierSlots + kCopyRegisters;
constexpr unsigned kLinkSlot = kEarlierPredicateSlot + 1, kResultSlots = kLinkSlot + 1;

Modifiers form_of(Modifiers mods) {
  mods.neg_c = 0;
  return mods;
}

}  // namespace

Gatherer::Gatherer(const std::vector<AllocatedRoutine>& routines, const Regions& kernel_regions,
                   Listing& listing, std::uint32_t& frame_bytes)
    : out_(listing) {
  for (const AllocatedRoutine& each : routines) {
    for (const Block& block : each.routine.blocks) {
      for (const Instruction& in : block.code) {
        if (!is_collective(in.opcode)) continue;
        std::vector<Modifiers>& forms = shared_[in.opcode];
        if (std::ranges::count(forms, form_of(in.mods)) == 0) forms.push_back(form_of(in.mods));
      }
    }
  }
  std::erase_if(shared_, [&](const auto& each) {
    return !listing.makes_calls() &&
           !can_meet_apart(routines[0].routine, kernel_regions, each.first);
  });
  std::size_t most_forms = 0;
  for (const auto& [opcode, forms] : shared_) most_forms = std::max(most_forms, forms.size());
  if (!shared_.empty()) area_ = place(frame_bytes, 4 * (kResultSlots + 2 * most_forms), 4);
}

// They can if the two sides of a branch come to different ones first, before any barrier.
bool Gatherer::can_meet_apart(const Routine& routine, const Regions& regions, Opcode opcode) {
  constexpr BlockId kNone = kNoBlock, kSeveral = kNoBlock - 1;
  const Flow flow(routine);
  std::vector<BlockId> first(routine.blocks.size(), kNone), pending;
  std::vector<bool> is_settled(routine.blocks.size());
  for (const BlockId id : flow.order()) {
    const std::vector<Instruction>& code = routine.blocks[id].code;
    const auto found = std::ranges::find_if(code, [&](const Instruction& in) {
      return in.opcode == Opcode::BAR || in.opcode == opcode;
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
  return std::ranges::any_of(flow.order(), [&](BlockId id) {
    if (!regions.parts_lanes(id)) return false;
    const std::vector<BlockId>& sides = routine.blocks[id].successors;
    const BlockId one = first[sides[0]], other = first[sides[1]];
    return one != kNone && other != kNone && (one != other || one == kSeveral);
  });
}

bool Gatherer::add(const isa::Instruction& collective, bool is_gathered) {
  const auto add_with_mask = [&](Opcode opcode) -> isa::Instruction& {
    isa::Instruction& out = out_.add(opcode, Modifiers{.neg_c = collective.mods.neg_c});
    out.sources[2] = collective.sources[2];
    return out;
  };
  if (!shared_.contains(collective.opcode)) {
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
  std::map<Opcode, std::pair<Label, isa::Kernel::Line>> copies;
  for (const Detour& detour : detours_) {
    const Opcode opcode = detour.collective.opcode;
    if (!copies.contains(opcode)) copies[opcode] = {out_.new_labels(), detour.line};
    add_call(detour, copies[opcode].first);
  }
  for (const auto& [opcode, copy] : copies) {
    out_.bind(copy.first);
    out_.line = copy.second;
    add_copy(opcode);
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
  const std::vector<Modifiers>& forms = shared_.at(collective.opcode);
  const unsigned result =
      kResultSlots + 2 * (std::ranges::find(forms, form_of(collective.mods)) - forms.begin());
  if (collective.predicate_out != isa::kTruePredicate) {
    out_.load_predicate(collective.predicate_out, slot(result + 1));
  }
  out_.load(kLinkRegister, slot(kLinkSlot));
  if (collective.d != isa::kZeroRegister) out_.load(collective.d, slot(result));
  out_.jump(Opcode::BRA, detour.back);
}

void Gatherer::add_copy(Opcode opcode) {
  for (unsigned i = 0; i < kCopyRegisters; ++i) out_.store(slot(kEarlierSlots + i), kCopyA + i);
  out_.store_predicate(slot(kEarlierPredicateSlot), {0}, kCopyD);
  for (std::uint8_t r = kCopyA; r < kCopyD; ++r) out_.load(r, slot(r - kCopyA));
  out_.add(Opcode::WARPSYNC).sources[2].index = kCopyC;

  unsigned result = kResultSlots;
  for (const Modifiers& form : shared_.at(opcode)) {
    if (opcode == Opcode::VOTE) out_.load_predicate(0, slot(kPredicateSlot), kCopyD);
    isa::Instruction& copy = out_.add(opcode, form);
    copy.d = kCopyD;
    copy.predicate_out = 0;
    if (opcode == Opcode::VOTE) copy.predicate_in.index = 0;
    for (unsigned i = 0; i < 3; ++i) {
      if (isa::widths(copy).sources[i] == 0) continue;
      copy.sources[i].index = std::array{kCopyA, kCopyB, kCopyC}[i];
    }
    out_.store(slot(result++), kCopyD);
    out_.store_predicate(slot(result++), {0}, kCopyD);
  }

  out_.load_predicate(0, slot(kEarlierPredicateSlot), kCopyD);
  for (unsigned i = 0; i < kCopyRegisters; ++i) out_.load(kCopyA + i, slot(kEarlierSlots + i));
  out_.add(Opcode::RET).sources[0].index = kLinkRegister;
}

}  // namespace warpglass::ptx
