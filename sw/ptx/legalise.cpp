// Passes that leave only instructions that the machine can encode.
#include <bit>
#include <utility>

#include "sw/ptx/flow.h"
#include "sw/ptx/passes.h"

namespace warpglass::ptx {
namespace {

class WideSplitter {
 public:
  WideSplitter(Routine& routine, const Instruction& whole, std::vector<Instruction>& code)
      : routine_(routine), whole_(whole), code_(code) {}

  void add() {
    const auto& [a, b, c] = whole_.sources;
    const Word carry = routine_.new_register({.is_predicate = true});
    const std::uint32_t subtracts = whole_.mods.neg_b;
    emit(Opcode::IADD, Modifiers{.neg_b = subtracts}, whole_.d[0], {a[0], b[0]}).predicate_out =
        carry;
    emit(Opcode::IADD, Modifiers{.neg_b = subtracts, .carry = 1}, whole_.d[1], {a[1], b[1]})
        .predicate_in = carry;
  }

  void multiply() {
    const auto& [a, b, c] = whole_.sources;
    if (c.is_zero() && b[0].is_immediate() && b[1] == immediate(0) &&
        std::has_single_bit(b[0].bits)) {
      const Word places = immediate(std::countr_zero(b[0].bits));
      emit(Opcode::SHF, Modifiers{.mode = isa::mode(isa::FunnelMode::kLeft64)}, whole_.d[1],
           {a[0], a[1], places});
      emit(Opcode::SHL, Modifiers{}, whole_.d[0], {a[0], places});
      return;
    }
    const Word low_carry = routine_.new_register();
    const Word partial = routine_.new_register();
    emit(Opcode::IMAD, Modifiers{.mode = isa::mode(isa::MultiplyMode::kWide)},
         {whole_.d[0], low_carry}, {a[0], b[0], c});
    add_product(partial, a[1], b[0], low_carry);
    add_product(whole_.d[1], a[0], b[1], partial);
  }

 private:
  Instruction& emit(Opcode opcode, Modifiers mods, const Value& d,
                    const std::array<Value, 3>& sources) {
    return code_.emplace_back(
        Instruction{{opcode, mods}, d, Word{}, sources, kTrue, kTrue, 0, whole_.line});
  }

  void add_product(Word d, Word a, Word b, Word c) {
    if (a == immediate(0) || b == immediate(0)) {
      emit(Opcode::MOV, Modifiers{}, d, {c});
    } else {
      emit(Opcode::IMAD, Modifiers{}, d, {a, b, c});
    }
  }

  Routine& routine_;
  const Instruction& whole_;
  std::vector<Instruction>& code_;
};

class Legaliser {
 public:
  Legaliser(Routine& routine, ConstantBank& bank)
      : routine_(routine),
        bank_(bank),
        flow_(routine),
        outside_(flow_.blocks_outside_loops()),
        hoisted_(outside_.size()) {}

  void run() {
    for (const Block& block : routine_.blocks) {
      for (const Instruction& instruction : block.code) routine_.group(instruction.d);
    }
    for (const BlockId id : flow_.order()) {
      block_ = id;
      recent_.clear();
      for (Instruction& instruction : std::exchange(code(), {})) {
        line_ = instruction.line;
        place_sources(instruction);
        code().push_back(instruction);
      }
    }
  }

 private:
  // A constant in a register saves instructions, but not at any cost in registers.
  static constexpr std::size_t kMaxHoisted = 4;  // out of one loop
  static constexpr std::size_t kMaxReuseDistance = 48;

  struct Copy {
    Value from, to;
    std::size_t last_use = 0;
  };

  std::vector<Instruction>& code() { return routine_.blocks[block_].code; }

  // A collective's mask may also go to a BRDIV, whose target takes the immediate.
  static bool takes_constant(const Instruction& in, unsigned slot) {
    const bool reads_other_lanes = in.opcode == Opcode::SHFL || in.opcode == Opcode::MATCH;
    return !in.is_memory() && in.opcode != Opcode::HMMA && in.opcode != Opcode::TEX &&
           !(reads_other_lanes && slot == 0) && !(in.opcode == Opcode::CALL && slot == 1) &&
           !(is_collective(in.opcode) && slot == 2);
  }

  static bool is_encodable(const Instruction& in, const Value& value) {
    if (value.size == 1) return value[0].is_constant();
    if (value[0].kind == Word::kParam) {
      return value[0].bits % 8 == 0 && value[1] == param(value[0].bits + 4);
    }
    if (!value.literal()) return false;
    if (isa::info(in.opcode).unit() == isa::Unit::kFp64) return value[0].bits == 0;
    return in.opcode == Opcode::IMAD && value[1].bits == 0;
  }

  void place_sources(Instruction& in) {
    if (in.opcode == Opcode::PSETP) return;
    if (isa::info(in.opcode).obeys('n') && in.opcode >= Opcode::SHFL &&
        in.sources[2] == immediate(~0U)) {
      in.sources[2] = immediate(0);  // every lane is ~RZ
      in.mods.neg_c = 1;
    }
    bool field_is_free = true;
    for (unsigned slot = 3; slot-- > 0;) {  // c first, since it may be the widest
      Value& source = in.sources[slot];
      if (source.is_zero() || (source.size == 1 && !source[0].is_constant())) continue;
      const bool may_be_constant = field_is_free && takes_constant(in, slot);
      if (may_be_constant && source.literal() && !is_encodable(in, source)) {
        source = bank_.literal(*source.literal()).value_or(source);
      }
      if (may_be_constant && is_encodable(in, source)) {
        field_is_free = false;
      } else if (!try_to_group(source)) {
        source = in_registers(source);
      }
    }
  }

  // Are the words consecutive registers, or still free to be made so?
  bool try_to_group(const Value& value) {
    if (!std::ranges::all_of(value, &Word::is_register)) return false;
    const RegisterInfo& first = routine_.registers[value[0].bits];
    if (first.group != 0) {
      return first.slot % value.size == 0 &&
             routine_.groups[first.group].slice(first.slot, value.size) == value;
    }
    for (const Word word : value) {
      if (routine_.registers[word.bits].group != 0 || std::ranges::count(value, word) > 1)
        return false;
    }
    routine_.group(value);
    return true;
  }

  Value copy_into(BlockId id, const Value& value) {
    const Value copy = routine_.new_registers(value.size);
    routine_.group(copy);
    for (unsigned i = 0; i < value.size; ++i) {
      const Instruction move = routine_.copy(copy[i], value[i], line_);
      id == block_ ? code().push_back(move) : routine_.blocks[id].add_before_branch(move);
    }
    return copy;
  }

  std::optional<Value> hoist(const Value& constant) {
    const BlockId outside = outside_[block_];
    if (outside == kNoBlock || routine_.blocks[block_].cold) return std::nullopt;
    std::vector<Copy>& copies = hoisted_[outside];
    const auto found = std::ranges::find(copies, constant, &Copy::from);
    if (found != copies.end()) return found->to;
    if (copies.size() == kMaxHoisted) return std::nullopt;
    return copies.emplace_back(Copy{constant, copy_into(outside, constant)}).to;
  }

  Value in_registers(const Value& value) {
    if (std::ranges::all_of(value, &Word::is_constant)) {
      if (const auto copy = hoist(value)) return *copy;
    }
    std::erase_if(recent_, [&](const Copy& each) {
      return each.last_use + kMaxReuseDistance < code().size();
    });
    auto found = std::ranges::find(recent_, value, &Copy::from);
    if (found == recent_.end()) {
      found = recent_.insert(found, {value, copy_into(block_, value)});
    }
    found->last_use = code().size();
    return found->to;
  }

  Routine& routine_;
  ConstantBank& bank_;
  Flow flow_;
  std::vector<BlockId> outside_;
  std::vector<std::vector<Copy>> hoisted_;  // by the block that they went to
  std::vector<Copy> recent_;
  BlockId block_ = 0;
  isa::Kernel::Line line_;
};

}  // namespace

void split_wide(Routine& routine) {
  for (Block& block : routine.blocks) {
    for (const Instruction& in : std::exchange(block.code, {})) {
      const bool is_wide = in.mods.type == isa::Type::kU64;
      if (is_wide && in.opcode == Opcode::IADD) {
        WideSplitter(routine, in, block.code).add();
      } else if (is_wide && in.opcode == Opcode::IMAD) {
        WideSplitter(routine, in, block.code).multiply();
      } else {
        block.code.push_back(in);
      }
    }
  }
}

void legalise(Routine& routine, ConstantBank& bank) { Legaliser(routine, bank).run(); }

}  // namespace warpglass::ptx
