#include "tb/benches/sm/front_end_kernel.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>
#include <vector>

#include "base/isa/table.h"

namespace warpglass::benches::front_end {
namespace {

using isa::Opcode;
using Kind = isa::Source::Kind;

isa::Operation flipped(isa::Operation operation, unsigned bit) {
  return {operation.opcode, std::bit_cast<isa::Modifiers>(operation.mods.bits() ^ 1U << bit)};
}

struct Opcodes {
  std::vector<Opcode> straight, control;
  std::array<std::vector<isa::Modifiers>, 256> modifiers;
  // For each opcode and each bit that it obeys: the operations which that bit alone makes illegal.
  std::vector<std::vector<isa::Operation>> near_misses;

  Opcodes() {
    for (const isa::OpcodeInfo& info : isa::all_opcodes()) {
      const bool may_stop = info.op_class == isa::OpClass::kControl ||
                            info.opcode == Opcode::MEMBAR || info.opcode == Opcode::HMMA;
      (may_stop ? control : straight).push_back(info.opcode);
      modifiers[static_cast<unsigned>(info.opcode)] = isa::legal_modifiers(info.opcode);
      add_near_misses(info.opcode);
    }
  }

  void add_near_misses(Opcode opcode) {
    const std::vector<isa::Modifiers>& legal = modifiers[static_cast<unsigned>(opcode)];
    std::uint32_t obeyed = 0;
    for (const isa::Modifiers mods : legal) obeyed |= mods.bits();
    for (const unsigned bit : isa::each_bit(obeyed)) {
      std::vector<isa::Operation> misses;
      for (const isa::Modifiers mods : legal) {
        const isa::Operation miss = flipped({opcode, mods}, bit);
        if (isa::why_illegal(miss)) misses.push_back(miss);
      }
      if (!misses.empty()) near_misses.push_back(std::move(misses));
    }
  }
};

isa::Operation draw_operation(const Kernel& kernel, Random& random) {
  static const Opcodes kOpcodes;
  if (kernel.is_all_near_misses) return random.pick(random.pick(kOpcodes.near_misses));
  const bool is_control = !kernel.only && random.one_in(kernel.control_one_in);
  // An illegal instruction stops fetch as well. Most of these are one bit from a legal one.
  const bool is_spoilt = is_control && random.one_in(4);
  const bool from_control = is_spoilt ? random.one_in(4) : is_control;
  const Opcode opcode =
      kernel.only.value_or(random.pick(from_control ? kOpcodes.control : kOpcodes.straight));
  const isa::Operation operation{opcode,
                                 random.pick(kOpcodes.modifiers[static_cast<unsigned>(opcode)])};
  if (!is_spoilt) return operation;
  if (random.one_in(8)) return {static_cast<Opcode>(random.bits(8)), operation.mods};
  return flipped(operation, random.below(32));
}

std::uint8_t draw_register(const Kernel& kernel, unsigned words, Random& random) {
  if (random.one_in(8)) return isa::kZeroRegister;
  words = std::max(words, 1U);
  return words * random.below(kernel.registers / words);
}

isa::Predicate draw_predicate(Random& random) {
  if (random.one_in(2)) return {};
  return {.index = static_cast<std::uint8_t>(random.below(8)), .negated = random.one_in(2)};
}

// Mostly near the start of the bank, where the arguments are.
std::uint32_t draw_parameter(const Kernel& kernel, unsigned bytes, Random& random) {
  const unsigned reach = std::min(kernel.parameter_bytes, random.one_in(4) ? ~0U : 0x200U);
  return bytes * random.below(reach / bytes);
}

// The operands that the opcode does not have are drawn too, and must be ignored.
void draw_operands(const Kernel& kernel, isa::Instruction& instruction, Random& random) {
  const bool is_legal = !isa::why_illegal(instruction);
  const isa::Widths widths = is_legal ? isa::widths(instruction) : isa::Widths{};
  instruction.guard = draw_predicate(random);
  instruction.predicate_in = draw_predicate(random);
  instruction.predicate_out = draw_predicate(random).index;
  instruction.d = draw_register(kernel, widths.d, random);
  instruction.immediate = random.bits(32);

  bool immediate_is_taken =
      is_legal && (isa::info(instruction.opcode).op_class == isa::OpClass::kMemory ||
                   isa::info(instruction.opcode).uses('T') || instruction.opcode == Opcode::TEX);
  const unsigned first = random.below(3);
  for (unsigned i = 0; i < 3; ++i) {
    const unsigned slot = (first + i) % 3, words = widths.sources[slot];
    isa::Source& source = instruction.sources[slot];
    source.index = draw_register(kernel, words, random);
    if (words <= 2 && random.one_in(12)) {
      source = {Kind::kPredicate, draw_predicate(random).index};
    } else if (random.one_in(5) && (words == 0 || !std::exchange(immediate_is_taken, true))) {
      source.kind = random.one_in(2) ? Kind::kParam : Kind::kImmediate;
      if (source.kind == Kind::kParam && words != 0) {
        instruction.immediate = draw_parameter(kernel, 4 * words, random);
      }
    }
  }
}

}  // namespace

Kernel Kernel::draw(Random& random) {
  Kernel kernel;
  kernel.seed = random.next();
  kernel.instructions = 1 + random.below(random.pick({8U, 64U, 400U, 400U, 20000U, 0xffffffU}));
  kernel.parameter_bytes = 8 + 4 * random.below(random.pick({32U, 32U, 256U, 4096U, 0x3ffffdU}));
  kernel.registers = random.pick({4U, 16U, 63U, 255U});
  kernel.control_one_in = random.pick({2U, 5U, 10U, 30U});
  if (random.one_in(16)) {  // to have many in flight
    kernel.only = random.pick({Opcode::ST, Opcode::LD});
    kernel.instructions = 200;
    kernel.registers = isa::kZeroRegister;
  }
  return kernel;
}

isa::Instruction Kernel::at(std::uint32_t pc) const {
  isa::Instruction instruction;
  if (pc + 1 >= instructions) {
    instruction.opcode = Opcode::EXIT;
    return instruction;
  }
  Random random(Random(seed + pc).next());
  static_cast<isa::Operation&>(instruction) = draw_operation(*this, random);
  if (operands == Operands::kRandom) draw_operands(*this, instruction, random);
  if (operands == Operands::kResultsInTurn) instruction.d = 4 * (pc % (registers / 4));
  return instruction;
}

std::uint32_t Kernel::parameter(std::uint32_t byte) const { return Random(~seed + byte).bits(32); }

std::optional<isa::Row> Kernel::line(sm_pins::Client client, std::uint64_t line) const {
  isa::Row row;
  if (const std::uint64_t first = (line - code) * kLineInstructions;
      client == sm_pins::Client::kInstructions && first < instructions) {
    std::array<isa::Word, kLineInstructions> words;
    for (unsigned i = 0; i < words.size(); ++i) words[i] = isa::encode(at(first + i));
    std::memcpy(row.data(), words.data(), sizeof words);
    return row;
  }
  if (const std::uint64_t first = (line - parameters) * sm_pins::kLineBytes;
      client == sm_pins::Client::kParameters && first < parameter_bytes) {
    for (unsigned i = 0; i < row.size(); ++i) row[i] = parameter(first + 4 * i);
    return row;
  }
  return std::nullopt;
}

}  // namespace warpglass::benches::front_end
