// The optimiser's integer algebra.
#include <bit>

#include "sw/ptx/simplify.h"

namespace warpglass::ptx {
namespace {

using isa::LogicMode;
using isa::mode;

constexpr unsigned kMaxScale = 15;  // of ISCADD

Modifiers wide_product(bool is_signed) {
  return Modifiers{.is_signed = is_signed, .mode = mode(isa::MultiplyMode::kWide)};
}

}  // namespace

// Is it a 32-bit value widened to 64 bits?
bool Simplifier::is_extension(const Value& value, bool is_signed) const {
  if (value[1] == immediate(0)) return !is_signed || bits_.is_never_negative(value[0]);
  if (!is_signed) return false;
  if (const auto bits = value.literal()) return *bits == std::uint64_t(std::int32_t(*bits));
  const Instruction* high = writer_of(value[1]);
  return high != nullptr && high->opcode == Opcode::SHR && high->mods.is_signed &&
         high->sources[0] == value[0] && high->sources[1] == immediate(31);
}

bool Simplifier::add(Instruction& in) {
  Value& a = in.sources[0];
  Value& b = in.sources[1];
  if (in.mods.neg_b) {
    if (a == b) return replace(in, 0);
    if (!b.literal()) return false;
    b = Value(-*b.literal()).resized(b.size);
    in.mods.neg_b = 0;
  }
  if (a.literal()) std::swap(a, b);
  if (a.literal()) return replace(in, *a.literal() + *b.literal());
  if (b.is_zero()) return replace(in, a);
  // A term with no other reader disappears if it is fused.
  if (b[0].is_register() && is_read_once(b) && fuse_addend(in, b, a)) return true;
  return fuse_addend(in, a, b) || fuse_addend(in, b, a);
}

// Makes one instruction of `term + other` where the term is a product, a shift or a widening.
bool Simplifier::fuse_addend(Instruction& in, const Value& term, const Value& other) {
  const Instruction* writer = writer_of(term);
  if (writer == nullptr) {
    if (term.size == 1 || term[1].is_immediate() || other.literal() || !is_extension(term, true))
      return false;
    become(in, Opcode::IMAD, wide_product(true), {term[0], immediate(1), other});
    return true;
  }
  const auto& [x, y, z] = writer->sources;
  if (writer->is_plain(Opcode::IADD) && writer->mods.neg_b && x.is_zero()) {
    become(in, Opcode::IADD, writer->mods, {other, y});
    return true;
  }
  // Looking through a loop's step would keep both the old and the new value alive.
  if (writer->is_plain(Opcode::IADD) && !writer->mods.neg_b && y.literal() && other.literal() &&
      !facts_[term[0].bits].feeds_variable) {
    in.sources = {x, Value(*y.literal() + *other.literal()).resized(x.size)};
    return true;
  }
  if (writer->is_plain(Opcode::IMAD) && z.is_zero() &&
      (writer->mods.mode != 0 || is_read_once(term))) {
    become(in, Opcode::IMAD, writer->mods, {x, y, other});
    return true;
  }
  if (writer->opcode == Opcode::SHL && y.literal() && y[0].bits <= kMaxScale &&
      (is_read_once(term) || !other.literal())) {
    become(in, Opcode::ISCADD, Modifiers{.mode = y[0].bits}, {x, other});
    return true;
  }
  return false;
}

bool Simplifier::multiply(Instruction& in) {
  auto& [a, b, c] = in.sources;
  if (a.literal()) std::swap(a, b);
  if (b.is_zero()) return replace(in, c);
  const bool is_wide = in.mods.mode_as<isa::MultiplyMode>() == isa::MultiplyMode::kWide;
  if (a.literal() && c.literal()) {
    const auto factor = [&](const Value& value) {
      return is_wide && in.mods.is_signed ? std::int32_t(value[0].bits) : *value.literal();
    };
    return replace(in, factor(a) * factor(b) + *c.literal());
  }
  if (is_wide) return false;
  if (b.literal() == 1U) {
    become(in, Opcode::IADD, Modifiers{.type = in.mods.type}, {a, c});
    return true;
  }
  if (a.size == 2) {
    const bool is_unsigned = is_extension(a, false) && is_extension(b, false);
    if (!is_unsigned && !(is_extension(a, true) && is_extension(b, true))) return false;
    become(in, Opcode::IMAD, wide_product(!is_unsigned), {a[0], b[0], c});
    return true;
  }
  if (!b.literal() || !std::has_single_bit(b[0].bits)) return false;
  const unsigned places = std::countr_zero(b[0].bits);
  if (c.is_zero()) {
    become(in, Opcode::SHL, Modifiers{}, {a, immediate(places)});
  } else if (places <= kMaxScale) {
    become(in, Opcode::ISCADD, Modifiers{.mode = places}, {a, c});
  }
  return in.opcode != Opcode::IMAD;
}

bool Simplifier::logic(Instruction& in) {
  Word& a = in.sources[0][0];
  Word& b = in.sources[1][0];
  if (in.mods.neg_b) {
    if (!b.is_immediate()) return false;
    b.bits = ~b.bits;
    in.mods.neg_b = 0;
  }
  if (a.is_immediate()) std::swap(a, b);
  // A sum can become an offset, or join a shift.
  if (bits_.is_disjoint_or(in)) {
    become(in, Opcode::IADD, Modifiers{}, in.sources);
    return true;
  }
  if (!b.is_immediate()) return absorb_inversion(in);
  const auto how = in.mods.mode_as<LogicMode>();
  if (a.is_immediate()) {
    return replace(in, std::array{a.bits & b.bits, a.bits | b.bits, a.bits ^ b.bits}[mode(how)]);
  }
  if (how != LogicMode::kAnd) return b.bits == 0 && replace(in, a);
  if (b.bits == 0) return replace(in, b);
  return (bits_.possible(a) & ~b.bits) == 0 && replace(in, a);
}

bool Simplifier::absorb_inversion(Instruction& in) {
  for (unsigned slot = 0; slot < 2; ++slot) {
    const Instruction* writer = writer_of(in.sources[slot]);
    if (writer == nullptr || writer->opcode != Opcode::LOP ||
        writer->sources[1] != immediate(~0U) ||
        writer->mods != Modifiers{.mode = mode(LogicMode::kXor)}) {
      continue;
    }
    in.sources = {in.sources[1 - slot], writer->sources[0]};
    in.mods.neg_b = 1;
    return true;
  }
  return false;
}

// A comparison of constants, or of a choice between two.
bool Simplifier::compare(Instruction& in) {
  const Word a = in.sources[0][0];
  const Word b = in.sources[1][0];
  const bool is_chained = in.mods.combine == isa::Combine::kChain;
  if (is_chained) return a == b && replace(in, in.predicate_in);
  if (!b.is_immediate()) return false;
  const auto holds = [&](Word value) {
    const std::uint32_t flip = in.mods.is_signed ? 1U << 31 : 0;
    const unsigned relation = value == b ? 2 : (value.bits ^ flip) < (b.bits ^ flip) ? 1 : 4;
    return immediate((mode(in.mods.compare) & relation) != 0);
  };
  Word outcome;
  const Instruction* choice = writer_of(a);
  if (a.is_immediate()) {
    outcome = holds(a);
  } else if (choice != nullptr && choice->opcode == Opcode::SEL && choice->sources[0].literal() &&
             choice->sources[1].literal()) {
    outcome = holds(choice->sources[0][0]);
    if (outcome != holds(choice->sources[1][0])) {
      outcome = outcome == kTrue ? choice->predicate_in : !choice->predicate_in;
      if (outcome.is_register()) facts_[outcome.bits].reads += 2;  // so that nothing absorbs it
    }
  } else {
    return false;
  }
  become(in, Opcode::PSETP, Modifiers{.combine = in.mods.combine}, {outcome});
  return true;
}

bool Simplifier::shift(Instruction& in) {
  const Word a = in.sources[0][0];
  const Word count = in.sources[1][0];
  if (a == immediate(0) || count == immediate(0)) return replace(in, a);
  if (in.opcode == Opcode::SHR && count.is_immediate() && count.bits < 32 &&
      bits_.possible(a) >> count.bits == 0) {
    return replace(in, 0);
  }
  if (!a.is_immediate() || !count.is_immediate()) return false;
  const std::int64_t value = in.mods.is_signed ? std::int64_t{std::int32_t(a.bits)} : a.bits;
  const unsigned places = std::min(count.bits, 32U);
  return replace(in, in.opcode == Opcode::SHL ? value << places : value >> places);
}

// `n < 32 ? x << n : 0` is the shift itself, and `n < 32 ? ~(x << n) : -1` its inverse.
bool Simplifier::unguard_shift(Instruction& in) {
  const Instruction* test = facts_[in.predicate_in.bits].writer;
  if (test == nullptr || test->opcode != Opcode::ISETP || test->predicate_in != kTrue) return false;
  const auto is = [&](Compare how, unsigned bound) {
    return test->mods == Modifiers{.compare = how} && test->sources[1] == immediate(bound);
  };
  if (!is(Compare::kLt, 32) && !is(Compare::kGt, 31)) return false;
  const unsigned side = is(Compare::kLt, 32) == in.predicate_in.negated ? 1 : 0;
  const Value beyond = in.sources[1 - side];
  const Instruction* writer = writer_of(in.sources[side]);
  if (!beyond.is_zero()) {
    if (writer == nullptr || writer->opcode != Opcode::LOP || writer->sources[1] != beyond ||
        writer->mods != Modifiers{.mode = mode(LogicMode::kXor)}) {
      return false;
    }
    writer = writer_of(writer->sources[0]);
  }
  return writer != nullptr && writer->opcode == Opcode::SHL &&
         writer->sources[1] == test->sources[0] && replace(in, in.sources[side]);
}

// Drops the sign extension of a value that is already extended.
bool Simplifier::extract(Instruction& in) {
  const Word a = in.sources[0][0];
  const Word field = in.sources[1][0];
  if (!in.mods.is_signed || (field != immediate(8 << 8) && field != immediate(16 << 8)))
    return false;
  const unsigned bits = field.bits >> 8;
  const Instruction* load = writer_of(a);
  const bool loaded_signed = load != nullptr && load->opcode == Opcode::LD &&
                             isa::is_signed(load->mods.type) &&
                             8 * isa::bytes_of(load->mods.type) <= bits;
  return (loaded_signed || bits_.possible(a) >> (bits - 1) == 0) && replace(in, a);
}

}  // namespace warpglass::ptx
