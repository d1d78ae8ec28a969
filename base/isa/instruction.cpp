#include "base/isa/instruction.h"

namespace warpglass::isa {
namespace {

// Calls field(value, bits) for everything in the encoding's second half, lowest field first.
template <typename InstructionType, typename Visitor>
void visit_fields(InstructionType& instruction, Visitor field) {
  field(instruction.opcode, 8);
  field(instruction.guard.index, 3);
  field(instruction.guard.negated, 1);
  field(instruction.predicate_in.index, 3);
  field(instruction.predicate_in.negated, 1);
  field(instruction.predicate_out, 3);
  field(instruction.d, 8);
  for (auto& source : instruction.sources) {
    field(source.index, 8);
    field(source.kind, 2);
  }
}

Footprint::Range registers(std::uint8_t first, unsigned count) {
  if (first == kZeroRegister || count == 0) return {};
  return {first, static_cast<std::uint8_t>(count)};
}

std::uint8_t predicate_bit(std::uint8_t index) { return index == kTruePredicate ? 0 : 1U << index; }

}  // namespace

bool has_target(const Instruction& instruction) {
  return info(instruction.opcode).uses('T') ||
         (instruction.opcode == Opcode::CALL &&
          instruction.sources[0].kind == Source::Kind::kImmediate);
}

Footprint footprint(const Instruction& instruction) {
  const Widths width = widths(instruction);
  Footprint result;
  result.write = registers(instruction.d, width.d);
  result.predicates_written = predicate_bit(instruction.predicate_out);
  result.predicates_read =
      predicate_bit(instruction.guard.index) | predicate_bit(instruction.predicate_in.index);
  for (unsigned i = 0; i < 3; ++i) {
    const Source& source = instruction.sources[i];
    if (source.kind == Source::Kind::kRegister) {
      result.reads[i] = registers(source.index, width.sources[i]);
    } else if (source.kind == Source::Kind::kPredicate) {
      result.predicates_read |= predicate_bit(source.index);
    }
  }
  return result;
}

Word encode(const Instruction& instruction) {
  Word word = {std::uint64_t{instruction.mods.bits()} << 32 | instruction.immediate, 0};
  unsigned position = 0;
  visit_fields(instruction, [&](auto value, unsigned bits) {
    word[1] |= static_cast<std::uint64_t>(value) << position;
    position += bits;
  });
  return word;
}

Instruction decode(const Word& word) {
  Instruction instruction;
  std::uint64_t rest = word[1];
  visit_fields(instruction, [&]<typename Field>(Field& value, unsigned bits) {
    value = static_cast<Field>(rest & ((1U << bits) - 1));
    rest >>= bits;
  });
  instruction.immediate = static_cast<std::uint32_t>(word[0]);
  instruction.mods = std::bit_cast<Modifiers>(static_cast<std::uint32_t>(word[0] >> 32));
  return instruction;
}

}  // namespace warpglass::isa
