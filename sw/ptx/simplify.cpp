#include "sw/ptx/simplify.h"

#include <utility>

#include "sw/ptx/passes.h"

namespace warpglass::ptx {

using isa::Combine;
using isa::Space;

void simplify(Routine& routine, ConstantBank& bank) { Simplifier(routine, bank).run(); }

Simplifier::Simplifier(Routine& routine, ConstantBank& bank)
    : routine_(routine),
      bank_(bank),
      flow_(routine),
      bits_(routine, flow_),
      facts_(routine.registers.size()) {
  for (const Block& block : routine.blocks) {
    for (const Instruction& in : block.code) {
      const bool writes_variable = routine.is_variable(in.result());
      if (writes_variable) variable_writes_[in.result().bits].push_back(&in);
      for_each_read(in, [&](Word word) {
        ++facts_[word.bits].reads;
        facts_[word.bits].feeds_variable |= writes_variable;
      });
    }
  }
}

void Simplifier::run() {
  for (const BlockId block : flow_.tree_order()) {
    variables_read_.clear();
    for (Instruction& in : routine_.blocks[block].code) {
      for_each_read(in, [&](Word& word) { word = resolved(word); });
      if (routine_.is_variable(in.result())) continue;
      if (routine_.is_variable(in.sources[0][0])) {
        read_variable(in);
        continue;
      }
      while (rewrite(in)) {
      }
      if (in.is_pure()) share(in, block);
      for_each_write(in, [&](Word word) { facts_[word.bits].writer = &in; });
    }
  }
}

Word Simplifier::resolved(Word word) const {
  if (!word.is_register() || !facts_[word.bits].same_as) return word;
  return word.negated ? !*facts_[word.bits].same_as : *facts_[word.bits].same_as;
}

// A variable that is only ever given one value, or its own, is that value. Two of one block that
// are given the same values are equal.
void Simplifier::read_variable(Instruction& in) {
  std::optional<Word> only;
  bool varies = false;
  std::vector<std::uint64_t> key;
  for (const Instruction* write : variable_writes_[in.sources[0][0].bits]) {
    if (write->opcode == Opcode::NOP) return;
    const Word value = resolved(write->sources[0][0]);
    key.push_back(std::uint64_t{value.bits} << 8 | value.kind << 2 | value.negated << 1 |
                  (write->opcode == Opcode::PSETP ? 1 : 0));
    if (value == in.result()) continue;
    varies |= only && value != *only;
    only = value;
  }
  if (!varies) {
    replace(in, only.value_or(Word{}));
  } else if (const auto [entry, is_new] = variables_read_.emplace(key, in.result()); !is_new) {
    replace(in, entry->second);
  }
}

bool Simplifier::rewrite(Instruction& in) {
  if (in.is_copy()) return replace(in, in.sources[0]);
  if (in.is_plain(Opcode::IADD)) return reassemble(in) || add(in);
  if (in.is_plain(Opcode::IMAD)) return multiply(in);
  if (in.is_memory()) {
    return infer_space(in) || absorb_offset(in) || read_parameter(in) || read_constant(in);
  }
  switch (in.opcode) {
    case Opcode::ISCADD:
    case Opcode::BFI: return reassemble(in);
    case Opcode::ISETP: return compare(in);
    case Opcode::FADD: return absorb_clamp(in) || absorb_signs(in);
    case Opcode::LOP: return logic(in);
    case Opcode::SHL:
    case Opcode::SHR: return shift(in);
    case Opcode::BFE: return extract(in);
    case Opcode::PSETP: return predicate_logic(in);
    case Opcode::SEL:
      if (in.predicate_in.is_register() && in.sources[0] != in.sources[1]) return unguard_shift(in);
      return replace(in, in.sources[in.predicate_in == kFalse ? 1 : 0]);
    default: return isa::info(in.opcode).obeys('|') && absorb_signs(in);
  }
}

// `result` has the words of d, and then the predicate.
bool Simplifier::replace(Instruction& in, const Value& result) {
  unsigned index = 0;
  for_each_write(in, [&](Word written) {
    const Word word = result[index++];
    facts_[written.bits].same_as = word;
    if (!word.is_register()) return;
    facts_[word.bits].reads += facts_[written.bits].reads - (in.is_copy() ? 1 : 0);
    facts_[word.bits].feeds_variable |= facts_[written.bits].feeds_variable;
  });
  in = Instruction();
  return true;
}

void Simplifier::become(Instruction& in, Opcode opcode, Modifiers mods,
                        std::array<Value, 3> sources) {
  in.opcode = opcode;
  in.mods = mods;
  in.sources = sources;
}

std::size_t Simplifier::Hash::operator()(const Instruction* in) const {
  std::size_t hash = isa::mode(in->opcode) + (std::size_t{in->mods.bits()} << 8) + in->immediate;
  for (const Value& source : in->sources) {
    for (const Word word : source) hash = (hash ^ word.bits) * 0x9e3779b97f4a7c15 + word.kind;
  }
  return hash + in->predicate_in.bits;
}

bool Simplifier::Same::operator()(const Instruction* a, const Instruction* b) const {
  return a->opcode == b->opcode && a->mods == b->mods && a->sources == b->sources &&
         a->predicate_in == b->predicate_in && a->immediate == b->immediate &&
         a->d.size == b->d.size && a->predicate_out.kind == b->predicate_out.kind &&
         a->may_fuse == b->may_fuse;
}

// Predicates are scarce, so they are shared only within a block.
void Simplifier::share(Instruction& in, BlockId block) {
  const auto [entry, is_new] = computed_.emplace(&in, block);
  if (is_new) return;
  const auto [earlier, where] = *entry;
  if (in.predicate_out.is_register() ? where == block : flow_.dominates(where, block)) {
    Value results;
    for_each_write(*earlier, [&](Word word) { results.append(word); });
    replace(in, results);
  } else {
    computed_.erase(entry);
    computed_.emplace(&in, block);
  }
}

const Instruction* Simplifier::writer_of(const Value& value) const {
  const Instruction* writer = value[0].is_register() ? facts_[value[0].bits].writer : nullptr;
  return writer != nullptr && writer->d == value ? writer : nullptr;
}

bool Simplifier::predicate_logic(Instruction& in) {
  const Combine how = in.mods.combine;
  for (unsigned side = 0; side < 2; ++side) {
    std::swap(in.sources[0][0], in.predicate_in);
    const Word a = in.sources[0][0];
    const Word p = in.predicate_in;
    if (!p.is_register()) {
      if (how == Combine::kXor) return replace(in, p == kTrue ? !a : a);
      return replace(in, (p == kTrue) == (how == Combine::kAnd) ? a : p);
    }
    // A comparison can join its result with p itself.
    const Instruction* test = a.is_register() ? facts_[a.bits].writer : nullptr;
    if (test == nullptr || !is_read_once(a) || !isa::info(test->opcode).obeys('c') ||
        test->predicate_in != kTrue || test->mods.combine != Combine::kAnd) {
      continue;
    }
    Modifiers mods = test->mods;
    mods.combine = how;
    const unsigned all_relations = test->opcode == Opcode::ISETP ? 7 : 15;
    if (a.negated) mods.compare = Compare{isa::mode(mods.compare) ^ all_relations};
    become(in, test->opcode, mods, test->sources);
    return true;
  }
  return false;
}

namespace {

// The addition whose operands have the format of that unit's, where they are floats.
Opcode addition_of(isa::Unit unit) {
  switch (unit) {
    case isa::Unit::kFp64: return Opcode::DADD;
    case isa::Unit::kFp16: return Opcode::HADD2;
    case isa::Unit::kFp32:
    case isa::Unit::kInt32:
    case isa::Unit::kConvert:
    case isa::Unit::kSfu:
    case isa::Unit::kTensor:
    case isa::Unit::kNone: break;
  }
  return Opcode::FADD;
}

}  // namespace

// A neg or abs is an addition of -0, or a mask on the sign bit.
std::optional<Simplifier::SignChange> Simplifier::sign_change(const Instruction& reader,
                                                              const Value& operand) const {
  const isa::Unit unit = isa::info(reader.opcode).unit();
  const bool is_half = unit == isa::Unit::kFp16;
  const Opcode add = addition_of(unit);
  if (const Instruction* sum = writer_of(operand); sum != nullptr && sum->opcode == add) {
    const Modifiers inner = sum->mods;
    const Modifiers plain{.ftz = inner.ftz && reader.mods.ftz,
                          .neg_a = inner.neg_a,
                          .neg_b = 1,
                          .abs_a = inner.abs_a};
    if (inner != plain || !sum->sources[1].is_zero()) return std::nullopt;
    return SignChange{sum->sources[0], inner.neg_a != 0, inner.abs_a != 0};
  }
  const Instruction* mask = operand.size != 0 ? writer_of(operand.top()) : nullptr;
  if (mask == nullptr || mask->opcode != Opcode::LOP || mask->mods.neg_b) return std::nullopt;
  const auto how = mask->mods.mode_as<isa::LogicMode>();
  const std::uint32_t sign = is_half ? 0x80008000 : 0x80000000;
  const bool clears = how == isa::LogicMode::kAnd;
  if (mask->sources[1] != immediate(clears ? ~sign : sign)) return std::nullopt;
  SignChange change{operand, !clears, how != isa::LogicMode::kXor};
  change.of[operand.size - 1] = mask->sources[0][0];
  return change;
}

// Folds a neg or abs into the operand that it feeds.
bool Simplifier::absorb_signs(Instruction& in) {
  for (unsigned slot = 0; slot < 3; ++slot) {
    const auto change = sign_change(in, in.sources[slot]);
    if (!change || (slot == 2 && change->is_absolute)) continue;
    Modifiers& mods = in.mods;
    if (slot == 0 && !mods.abs_a) mods.neg_a ^= change->negates, mods.abs_a = change->is_absolute;
    if (slot == 1 && !mods.abs_b) mods.neg_b ^= change->negates, mods.abs_b = change->is_absolute;
    if (slot == 2) mods.neg_c ^= change->negates;
    in.sources[slot] = change->of;
    return true;
  }
  return false;
}

// Folds cvt.sat, which is an addition of -0 too, into the operation that feeds it.
bool Simplifier::absorb_clamp(Instruction& in) {
  const Instruction* source = writer_of(in.sources[0]);
  if (source == nullptr || source->opcode < Opcode::FADD || source->opcode > Opcode::FFMA ||
      in.mods != Modifiers{.ftz = source->mods.ftz, .sat = 1, .neg_b = 1} ||
      !in.sources[1].is_zero() || !is_read_once(in.sources[0]) || source->mods.sat) {
    return false;
  }
  become(in, source->opcode, source->mods, source->sources);
  in.mods.sat = 1;
  in.may_fuse = source->may_fuse;
  return true;
}

// A generic address made by adding to a pointer into the shared or local window stays in it.
bool Simplifier::infer_space(Instruction& in) {
  constexpr unsigned kMaxSteps = 4;
  if (in.mods.space != Space::kGeneric) return false;
  Value base = in.sources[0];
  for (unsigned step = 0; step < kMaxSteps && writer_of(base) != nullptr; ++step) {
    const Instruction& sum = *writer_of(base);
    if (sum.is_plain(Opcode::IMAD)) base = sum.sources[2];
    if (sum.is_plain(Opcode::IADD)) base = sum.sources[0];
  }
  if (base[1] == immediate(isa::kSharedWindow >> 32)) in.mods.space = Space::kShared;
  if (base[1] == immediate(isa::kLocalWindow >> 32)) in.mods.space = Space::kLocal;
  if (base[1] == immediate(isa::kParamWindow >> 32) && in.opcode == Opcode::LD) {
    in.mods.space = Space::kParam;
  }
  if (in.mods.space == Space::kGeneric) return false;
  in.sources[0] = in.sources[0][0];
  return true;
}

bool Simplifier::absorb_offset(Instruction& in) {
  Value& address = in.sources[0];
  if (address.size == 1 && address[0].is_immediate()) {
    in.immediate += std::exchange(address[0].bits, 0);
    return false;
  }
  // Looking through a loop's step would keep both the old and the new pointer alive.
  if (!address[0].is_register() || facts_[address[0].bits].feeds_variable) return false;
  const Instruction* sum = facts_[address[0].bits].writer;
  if (sum == nullptr || !sum->is_plain(Opcode::IADD) || sum->mods.neg_b ||
      sum->d.resized(address.size) != address || !sum->sources[1].literal()) {
    return false;
  }
  const std::uint64_t offset = *sum->sources[1].literal() + std::int32_t(in.immediate);
  if (address.size == 2 && offset != std::uint64_t(std::int32_t(offset))) return false;
  in.immediate = offset;
  address = sum->sources[0].resized(address.size);
  return true;
}

bool Simplifier::read_parameter(Instruction& in) {
  const unsigned bytes = isa::bytes_of(in.mods.type);
  const std::uint32_t offset = in.immediate;
  if (in.opcode != Opcode::LD || in.mods.space != Space::kParam || !in.sources[0].is_zero() ||
      offset % std::min(bytes, 4U) != 0 || std::uint64_t{offset} + bytes > routine_.param_bytes) {
    return false;
  }
  if (bytes < 4) {
    become(in, Opcode::BFE, Modifiers{.is_signed = isa::is_signed(in.mods.type)},
           {param(offset & ~3U), immediate(8 * bytes << 8 | offset % 4 * 8)});
    in.immediate = 0;
    return true;
  }
  Value words;
  while (words.size < bytes / 4) words.append(param(offset + 4 * words.size));
  return replace(in, words);
}

bool Simplifier::read_constant(Instruction& in) {
  const unsigned bytes = isa::bytes_of(in.mods.type);
  if (in.opcode != Opcode::LD || in.mods.space != Space::kConstant || !in.sources[0].is_zero() ||
      bytes < 4 || in.immediate % bytes != 0) {
    return false;
  }
  Value words;
  while (words.size < bytes / 4) {
    const std::optional<Word> word = bank_.data(in.immediate + 4 * words.size);
    if (!word) return false;
    words.append(*word);
  }
  return replace(in, words);
}

}  // namespace warpglass::ptx
