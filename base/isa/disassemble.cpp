#include <fmt/format.h>
#include <fmt/ranges.h>

#include <vector>

#include "base/isa/instruction.h"
#include "base/isa/kernel.h"

namespace warpglass::isa {
namespace {

// The name at `index` in a list with spaces between the names, after a dot. "-" stands for none.
template <typename Index>
std::string suffix(std::string_view names, Index index) {
  for (unsigned skip = mode(index); skip > 0; --skip) {
    const std::size_t space = names.find(' ');
    if (space == std::string_view::npos) return fmt::format(".{}", mode(index));
    names.remove_prefix(space + 1);
  }
  const std::string_view found = names.substr(0, names.find(' '));
  return found == "-" ? "" : fmt::format(".{}", found);
}

std::string mode_suffix(const Operation& operation) {
  const unsigned value = operation.mods.mode;
  switch (operation.opcode) {
    case Opcode::IMAD: return suffix("- HI WIDE LO24 HI24", value);
    case Opcode::LOP: return suffix("AND OR XOR", value);
    case Opcode::SHF: return suffix("L.WRAP L L.64 R.WRAP R R.64", value);
    case Opcode::PRMT: return suffix("- F4E B4E RC8 ECL ECR RC16", value);
    case Opcode::FLO: return suffix("- SH CLZ", value);
    case Opcode::HSETP2: return suffix("H0 H1", value);
    case Opcode::MUFU:
      return suffix("RCP RSQRT SQRT LG2 EX2 SIN COS SIN.FIXED COS.FIXED RCP64H RSQRT64H", value);
    case Opcode::HMMA:
      return fmt::format(".STEP{}.{}.{}", value & kMmaStepMask,
                         (value & kMmaAColumnMajor) != 0 ? "COL" : "ROW",
                         (value & kMmaBRowMajor) != 0 ? "ROW" : "COL");
    case Opcode::LD:
    case Opcode::ST: return suffix("- CG NC VOLATILE", value);
    case Opcode::ATOM:
    case Opcode::RED: return suffix("ADD MIN MAX INC DEC AND OR XOR EXCH CAS", value);
    case Opcode::MEMBAR: return suffix("CTA GL SYS", value);
    case Opcode::TEX:
      return suffix("- LEVEL QUAD GRAD FETCH GATHER.R GATHER.G GATHER.B GATHER.A", value);
    case Opcode::SHFL: return suffix("IDX UP DOWN BFLY", value);
    case Opcode::VOTE:
    case Opcode::B2R:
    case Opcode::MATCH: return suffix("ALL ANY UNI", value);
    case Opcode::BAR: return suffix("SYNC ARRIVE", value);
    case Opcode::BSSY:
    case Opcode::BSYNC:
    case Opcode::BREAK:
    case Opcode::BMOV:
    case Opcode::BSET: return fmt::format(".B{}", value);
    case Opcode::SYS: return suffix("PRINTF ASSERT MALLOC FREE", value);
    case Opcode::TRAP: return suffix("- UNSUPPORTED", value);
    default: return fmt::format(".{}", value);
  }
}

std::string modifier_suffix(const Operation& operation, char letter) {
  constexpr std::string_view kTypes = "U8 S8 U16 S16 U32 S32 U64 S64 F16 F32 F64 F16X2 128";
  const Modifiers& mods = operation.mods;
  switch (letter) {
    case 'r': return suffix("- RZ RM RP", mods.round);
    case 'z': return suffix("- FTZ", mods.ftz);
    case 's': return suffix("- SAT", mods.sat);
    case 'S': return suffix("U32 S32", mods.is_signed);
    case 'x': return suffix("- X", mods.carry);
    case 'c': return suffix("F LT EQ LE GT NE GE NUM NAN LTU EQU LEU GTU NEU GEU T", mods.compare);
    case '&': return suffix("AND OR XOR EX", mods.combine);
    case 'm': return mode_suffix(operation);
    case 't': return suffix(kTypes, mods.type);
    case 'f': return suffix(kTypes, mods.from);
    case 'g': return suffix("1D 2D 3D CUBE A1D A2D ACUBE", mods.from);
    case '@': return suffix("- GLOBAL SHARED LOCAL CONST PARAM", mods.space);
    default: return "";  // negation and absolute value show on the operand
  }
}

std::string register_text(unsigned index) {
  return index == kZeroRegister ? "RZ" : fmt::format("R{}", index);
}

std::string predicate_text(Predicate predicate) {
  return fmt::format("{}P{}", predicate.negated ? "!" : "", "0123456T"[predicate.index]);
}

std::string source_text(const Instruction& instruction, unsigned slot) {
  const Source& source = instruction.sources[slot];
  const Modifiers& mods = instruction.mods;
  const OpcodeInfo& row = info(instruction.opcode);
  const bool negated = std::array{mods.neg_a, mods.neg_b, mods.neg_c}[slot] != 0;
  std::string text;
  switch (source.kind) {
    case Source::Kind::kRegister: text = register_text(source.index); break;
    case Source::Kind::kImmediate: text = fmt::format("{:#x}", instruction.immediate); break;
    case Source::Kind::kParam: text = fmt::format("c[{:#x}]", instruction.immediate); break;
    case Source::Kind::kPredicate: return predicate_text({source.index, negated});
  }
  if (slot == 0 && row.op_class == OpClass::kMemory) {
    const auto offset = static_cast<std::int32_t>(instruction.immediate);
    return offset == 0 ? fmt::format("[{}]", text) : fmt::format("[{}{:+#x}]", text, offset);
  }
  if (std::array{mods.abs_a, mods.abs_b, 0U}[slot] != 0) text = fmt::format("|{}|", text);
  const bool is_number = row.obeys('|') || row.opcode == Opcode::IADD;
  return !negated ? text : (is_number ? "-" : "~") + text;
}

std::vector<std::string> operand_texts(const Instruction& instruction) {
  const OpcodeInfo& row = info(instruction.opcode);
  const Widths width = widths(instruction);
  std::vector<std::string> texts;
  if (width.d != 0) texts.push_back(register_text(instruction.d));
  if (instruction.predicate_out != kTruePredicate) {
    texts.push_back(predicate_text({instruction.predicate_out}));
  }
  for (unsigned slot = 0; slot < 3; ++slot) {
    if (width.sources[slot] != 0) texts.push_back(source_text(instruction, slot));
  }
  if (row.uses('p') && (instruction.predicate_in != Predicate{} || instruction.mods.carry != 0)) {
    texts.push_back(predicate_text(instruction.predicate_in));
  }
  if (row.opcode == Opcode::S2R) {
    texts.push_back("SR" + suffix("TID.X TID.Y TID.Z CTAID.X CTAID.Y CTAID.Z LANEID WARPID NWARPID "
                                  "SMID NSMID GRIDID EQMASK LTMASK LEMASK GTMASK GEMASK ACTIVEMASK "
                                  "CLOCK NANOSECONDS",
                                  instruction.immediate));
  } else if (row.uses('T')) {
    texts.push_back(fmt::format("{:#x}", instruction.immediate));
  }
  return texts;
}

}  // namespace

std::string to_string(const Operation& operation) {
  const OpcodeInfo& row = info(operation.opcode);
  std::string text(row.name);
  for (const char letter : row.modifiers) text += modifier_suffix(operation, letter);
  return text;
}

std::string to_string(const Instruction& instruction) {
  std::string text = to_string(static_cast<const Operation&>(instruction));
  if (instruction.guard != Predicate{}) {
    text = fmt::format("@{} {}", predicate_text(instruction.guard), text);
  }
  const std::vector<std::string> operands = operand_texts(instruction);
  return operands.empty() ? text : fmt::format("{} {}", text, fmt::join(operands, ", "));
}

std::string disassemble(const Kernel& kernel) {
  std::string text =
      fmt::format("{}\n  // {} registers, {} bytes shared, {} bytes local\n", kernel.name,
                  kernel.registers, kernel.shared_bytes, kernel.local_bytes);
  std::string last_place;
  for (std::uint32_t pc = 0; pc < kernel.code.size(); ++pc) {
    if (std::string place = kernel.place(pc); place != last_place) {
      text += fmt::format("  // {}\n", place);
      last_place = std::move(place);
    }
    const Instruction instruction = decode(kernel.code[pc]);
    text += fmt::format("  {:04x}  {}", pc, to_string(instruction));
    if (instruction.opcode == Opcode::TRAP)
      text += "  // " + kernel.messages[instruction.immediate];
    text += '\n';
  }
  return text;
}

}  // namespace warpglass::isa
