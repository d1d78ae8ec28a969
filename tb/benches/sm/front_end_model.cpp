#include "tb/benches/sm/front_end_model.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "base/isa/table.h"

namespace warpglass::benches::front_end {
namespace {

using isa::Opcode;
using sm_pins::Origin;
using sm_pins::Target;
using Kind = isa::Source::Kind;

bool is_supported(const sm_pins::Shape& shape, const isa::Operation& operation) {
  return !isa::why_illegal(operation) &&
         isa::form_of(operation.opcode).mechanism != isa::Divergence::kIndependentThreads &&
         hold_of(shape, isa::info(operation.opcode).op_class) != 0;
}

isa::Instruction trap_for(const isa::Instruction& refused) {
  isa::Instruction trap;
  trap.opcode = Opcode::TRAP;
  trap.mods.mode = isa::mode(isa::TrapMode::kUnsupported);
  trap.guard = refused.guard;
  return trap;
}

isa::Instruction without_absent_operands(isa::Instruction instruction) {
  const isa::OpcodeInfo& info = isa::info(instruction.opcode);
  const isa::Widths widths = isa::widths(instruction);
  if (!info.uses('P')) instruction.predicate_out = isa::kTruePredicate;
  if (!info.uses('p')) instruction.predicate_in = {};
  for (unsigned slot = 0; slot < 3; ++slot) {
    if (widths.sources[slot] == 0) instruction.sources[slot] = {};
  }
  return instruction;
}

Target target_of(Opcode opcode) {
  const isa::OpcodeInfo& info = isa::info(opcode);
  if (info.unit() != isa::Unit::kNone) return static_cast<Target>(info.unit());
  if (info.op_class == isa::OpClass::kMemory || opcode == Opcode::SYS) return Target::kMemory;
  if (isa::is_collective(opcode)) return Target::kShuffle;
  switch (opcode) {
    case Opcode::TEX: return Target::kTexture;
    case Opcode::BAR:
    case Opcode::B2R: return Target::kBarrier;
    case Opcode::NOP:
    case Opcode::S2R:
    case Opcode::WARPSYNC: return Target::kSpecial;
    default: return Target::kBranch;
  }
}

Awaits awaits_of(Opcode opcode) {
  if (opcode == Opcode::MEMBAR || opcode == Opcode::SYS) return Awaits::kRetirement;
  if (opcode == Opcode::BAR) return Awaits::kResume;
  if (opcode == Opcode::SSY || opcode == Opcode::PBK) return Awaits::kNothing;
  return target_of(opcode) == Target::kBranch ? Awaits::kRedirect : Awaits::kNothing;
}

sm_pins::Operand operand_of(isa::Source source, unsigned words, std::uint32_t register_base) {
  if (source.kind == Kind::kPredicate) return {Origin::kPredicate, words, source.index};
  if (source.kind != Kind::kRegister) return {Origin::kConstant, words, 0};
  if (source.index == isa::kZeroRegister) return {Origin::kNowhere, words, 0};
  return {Origin::kRegister, words, register_base + source.index};
}

std::uint64_t constant_of(const isa::Instruction& instruction, const Kernel& kernel) {
  const std::uint64_t immediate = instruction.immediate;
  if (std::ranges::count(instruction.sources, Kind::kParam, &isa::Source::kind) != 0) {
    return std::uint64_t{kernel.parameter(immediate + 4)} << 32 | kernel.parameter(immediate);
  }
  const isa::Unit unit = isa::info(instruction.opcode).unit();
  const bool is_double = unit == isa::Unit::kFp64 ||
                         (unit == isa::Unit::kConvert && instruction.mods.from == isa::Type::kF64);
  return is_double ? immediate << 32 : immediate;
}

}  // namespace

unsigned hold_of(const sm_pins::Shape& shape, isa::OpClass op_class) {
  const std::array<unsigned, 8> lanes_of_unit = {
      shape.int32.lanes,   shape.fp32.lanes, shape.fp64.lanes, shape.fp16.lanes,
      shape.convert.lanes, shape.sfu.lanes,  /*tensor*/ 0,     /*none*/ isa::kWarpSize};
  const isa::Unit unit = isa::unit_of(op_class);
  const unsigned lanes = lanes_of_unit[static_cast<unsigned>(unit)];
  const unsigned passes =
      unit == isa::Unit::kInt32 ? shape.int_holds >> 4 * static_cast<unsigned>(op_class) & 0xf : 1;
  return lanes == 0 ? 0 : std::min(isa::kWarpSize / lanes * passes, 255U);
}

Expected decode(const sm_pins::Shape& shape, const WarpContext& context) {
  const isa::Instruction word = context.kernel->at(context.pc);
  const bool is_refused = !is_supported(shape, word);
  const isa::Instruction instruction = is_refused ? trap_for(word) : without_absent_operands(word);
  const isa::Footprint footprint = isa::footprint(instruction);
  const isa::Widths widths = isa::widths(instruction);

  sm_pins::Issued issued{};
  issued.ticket = {.order = context.order,
                   .warp = context.warp,
                   .holds_tag = footprint.writes_anything(),
                   .tag = 0,
                   .d = context.register_base + instruction.d,
                   .words = footprint.write.count,
                   .p_out = instruction.predicate_out,
                   .lanes = context.active};
  issued.action = {.target = target_of(instruction.opcode),
                   .op = instruction.opcode,
                   .mods = instruction.mods.bits(),
                   .pc = context.pc,
                   .immediate = instruction.immediate,
                   .active = context.active};
  issued.guard = {instruction.guard.negated, instruction.guard.index};
  issued.p_in = {instruction.predicate_in.negated, instruction.predicate_in.index};
  for (unsigned slot = 0; slot < 3; ++slot) {
    issued.sources[slot] =
        operand_of(instruction.sources[slot], widths.sources[slot], context.register_base);
  }
  if (auto& [a, b, c] = issued.sources; instruction.opcode == Opcode::ST && b.words == 4) {
    b.words = 2;
    c = {b.origin, 2, b.index + 2};
  }
  issued.constant = constant_of(instruction, *context.kernel);
  return {instruction, is_refused, issued, awaits_of(instruction.opcode)};
}

std::string differences(const Expected& expected, const sm_pins::Issued& actual) {
  std::string text;
  const auto compare = [&text](std::string_view field, auto right, auto found) {
    if (right == found) return;
    text += fmt::format("\n  {:18} expected {:#x}, actual {:#x}", field,
                        static_cast<std::uint64_t>(right), static_cast<std::uint64_t>(found));
  };
  const auto& [ticket, action, guard, p_in, sources, constant] = expected.issued;
  compare("ticket.order", ticket.order, actual.ticket.order);
  compare("ticket.holds_tag", ticket.holds_tag, actual.ticket.holds_tag);
  if (ticket.words != 0) compare("ticket.d", ticket.d, actual.ticket.d);
  compare("ticket.words", ticket.words, actual.ticket.words);
  compare("ticket.p_out", ticket.p_out, actual.ticket.p_out);
  compare("ticket.lanes", ticket.lanes, actual.ticket.lanes);
  compare("action.target", action.target, actual.action.target);
  compare("action.op", action.op, actual.action.op);
  compare("action.mods", action.mods, actual.action.mods);
  compare("action.pc", action.pc, actual.action.pc);
  if (!expected.is_refused) compare("action.immediate", action.immediate, actual.action.immediate);
  compare("action.active", action.active, actual.action.active);
  compare("guard.negated", guard.negated, actual.guard.negated);
  compare("guard.index", guard.index, actual.guard.index);
  compare("p_in.negated", p_in.negated, actual.p_in.negated);
  compare("p_in.index", p_in.index, actual.p_in.index);
  for (unsigned slot = 0; slot < 3; ++slot) {
    const sm_pins::Operand &right = sources[slot], &found = actual.sources[slot];
    const std::string name(1, "abc"[slot]);
    compare(name + ".origin", right.origin, found.origin);
    compare(name + ".words", right.words, found.words);
    if (right.origin == Origin::kConstant) {
      const std::uint64_t read = ones(32 * right.words);
      compare("constant", constant & read, actual.constant & read);
    } else if (right.origin != Origin::kNowhere) {
      compare(name + ".index", right.index, found.index);
    }
  }
  return text;
}

}  // namespace warpglass::benches::front_end
