// Pieces of one instruction. Their forms come from the ISA's table, so a new one is tested unasked.
#include <map>

#include "base/isa/table.h"
#include "tb/benches/sm/whole/kernel_writer.h"

namespace warpglass::benches {
namespace {

using isa::Opcode;

std::vector<Opcode> opcodes_of(isa::Unit unit) {
  std::vector<Opcode> opcodes;
  for (const isa::OpcodeInfo& row : isa::all_opcodes()) {
    if (row.unit() == unit) opcodes.push_back(row.opcode);
  }
  return opcodes;
}

}  // namespace

// ---- Any instruction ----

isa::Operation KernelWriter::any_form_of(Opcode opcode, Random& random) {
  static const auto kForms = [] {
    std::map<Opcode, std::vector<isa::Modifiers>> forms;
    for (const isa::OpcodeInfo& row : isa::all_opcodes()) {
      forms[row.opcode] = isa::legal_modifiers(row.opcode);
    }
    return forms;
  }();
  return {opcode, random.pick(kForms.at(opcode))};
}

isa::Source KernelWriter::random_source(isa::Instruction& instruction, unsigned words,
                                        bool& has_immediate) {
  using Kind = isa::Source::Kind;
  const unsigned chance = random_.below(24);
  if (instruction.opcode == Opcode::PSETP || (chance == 0 && words == 1)) {
    return {Kind::kPredicate, pick_.predicate_source().index};
  }
  if (chance == 1) return {};
  if (chance > 6 || has_immediate) return {Kind::kRegister, std::uint8_t(pick_.source(words))};
  has_immediate = true;
  if (chance > 4) {
    instruction.immediate = 4 * words * random_.below(plan_.parameter_bytes / (4 * words));
    return {Kind::kParam};
  }
  instruction.immediate = random_.bits(random_.pick({5, 13, 32}));
  return {Kind::kImmediate};
}

// An address, a special register or a texture is the caller's to set.
isa::Instruction KernelWriter::with_random_operands(isa::Operation operation) {
  isa::Instruction instruction{operation};
  const isa::OpcodeInfo& row = isa::info(operation.opcode);
  const isa::Widths widths = isa::widths(operation);
  const bool takes_only_registers =
      row.op_class == isa::OpClass::kMemory || row.op_class == isa::OpClass::kTexture;
  bool has_immediate = false;
  instruction.guard = pick_.guard();
  for (unsigned slot = 0; slot < instruction.sources.size(); ++slot) {
    const unsigned words = widths.sources[slot];
    if (words == 0) continue;
    if (takes_only_registers) {
      instruction.sources[slot].index = pick_.source(words);
    } else {
      instruction.sources[slot] = random_source(instruction, words, has_immediate);
    }
  }
  if (row.uses('p')) instruction.predicate_in = pick_.predicate_source();
  if (row.uses('d') && !random_.one_in(32)) instruction.d = pick_.destination(widths.d);
  if (row.uses('P') && (!row.uses('d') || random_.one_in(2))) {
    instruction.predicate_out = pick_.predicate_destination();
  }
  return instruction;
}

void KernelWriter::emit(const isa::Instruction& instruction) {
  text_.instruction("{}", isa::to_string(instruction));
}

void KernelWriter::emit_one_of(std::span<const Opcode> opcodes) {
  emit(with_random_operands(any_form_of(random_.pick(opcodes), random_)));
}

// ---- Arithmetic ----

// Left alone, random arithmetic soon turns everything into zeros and NaNs, and a wrong operand
// would not show. This differs from thread to thread, and often is a float near 1 as well.
void KernelWriter::fresh_value(Scope /*scope*/) {
  const bool is_float = random_.one_in(2);
  const unsigned step = random_.bits(is_float ? 16 : 32) | 1;
  const unsigned start = pick_.source(), d = pick_.destination();
  if (is_float) {
    text_.instruction("IMAD.U32 R{}, R0, {:#x}, RZ", d, step);
    text_.instruction("IADD R{0}, R{0}, {1:#x}", d, 0x3e000000 + random_.bits(25));
  } else {
    text_.instruction("IMAD.U32 R{}, R0, {:#x}, R{}", d, step, start);
  }
}

void KernelWriter::integer(Scope /*scope*/) { emit_one_of(opcodes_of(isa::Unit::kInt32)); }

void KernelWriter::single(Scope /*scope*/) { emit_one_of(opcodes_of(isa::Unit::kFp32)); }

void KernelWriter::slow_arithmetic(Scope /*scope*/) {
  std::vector units = {isa::Unit::kConvert, isa::Unit::kSfu};
  if (shape_.fp64.lanes != 0) units.push_back(isa::Unit::kFp64);
  if (shape_.fp16.lanes != 0) units.push_back(isa::Unit::kFp16);
  emit_one_of(opcodes_of(random_.pick(units)));
}

// ---- Others ----

void KernelWriter::between_lanes(Scope /*scope*/) {
  const Opcode opcode =
      random_.pick({Opcode::SHFL, Opcode::SHFL, Opcode::VOTE, Opcode::MATCH, Opcode::WARPSYNC});
  isa::Instruction instruction = with_random_operands(any_form_of(opcode, random_));
  if (random_.one_in(2) && instruction.sources[2].kind == isa::Source::Kind::kRegister) {
    instruction.sources[2] = {};  // ~RZ: all lanes
    instruction.mods.neg_c = 1;
  }
  emit(instruction);
}

void KernelWriter::special(Scope /*scope*/) {
  const Opcode opcode = random_.one_in(4) ? random_.pick({Opcode::NOP, Opcode::B2R}) : Opcode::S2R;
  isa::Instruction instruction = with_random_operands(any_form_of(opcode, random_));
  if (opcode == Opcode::S2R) {
    instruction.immediate = random_.below(isa::special_registers().values.size());
  }
  emit(instruction);
}

// ---- Conditions ----

void KernelWriter::comparison(Scope /*scope*/) { set_predicate(pick_.predicate_destination()); }

std::string KernelWriter::condition() {
  const unsigned predicate = pick_.predicate_destination();
  text_.piece([&] { set_predicate(predicate); });
  return fmt::format("P{}", predicate);
}

void KernelWriter::set_predicate(unsigned predicate) {
  const char* const compare = random_.pick({"LT", "GE"});
  switch (random_.below(4)) {
    case 0:  // the same in all of a warp, but for one warp
      text_.instruction("ISETP.{}.U32 P{}, R0, {}", compare, predicate,
                        random_.below(plan_.threads() + 1));
      break;
    case 1:
    case 2: {  // by a few bits of the thread's index, or of any value
      const unsigned value = random_.one_in(2) ? 0 : pick_.source(), bits = pick_.destination();
      text_.instruction("LOP.AND R{}, R{}, {:#x}", bits, value, 1 + random_.below(63));
      text_.instruction("ISETP.{}.U32 P{}, R{}, {}", compare, predicate, bits,
                        1 + random_.below(8));
      break;
    }
    default: {
      const unsigned a = pick_.source(), b = pick_.source();
      text_.instruction("ISETP.{}.S32 P{}, R{}, R{}", compare, predicate, a, b);
    }
  }
}

std::string KernelWriter::rare_condition() {
  const unsigned predicate = pick_.predicate_destination(), bits = pick_.destination();
  const unsigned mask = random_.pick({0x07, 0x1f, 0x1c, 0xe0, 0x60});  // some lanes, or some warps
  text_.instruction("LOP.AND R{}, R0, {:#x}", bits, mask);
  text_.instruction("ISETP.EQ.U32 P{}, R{}, {:#x}", predicate, bits, random_.next() & mask);
  return fmt::format("P{}", predicate);
}

}  // namespace warpglass::benches
