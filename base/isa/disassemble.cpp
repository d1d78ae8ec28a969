// Machine code as the text that base/sass assembles.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>
#include <vector>

#include "base/isa/instruction.h"
#include "base/isa/kernel.h"
#include "base/isa/table.h"

namespace warpglass::isa {
namespace {

std::string register_text(unsigned index) {
  return index == kZeroRegister ? "RZ" : fmt::format("R{}", index);
}

std::string predicate_text(Predicate predicate) {
  return fmt::format("{}P{}", predicate.negated ? "!" : "", "0123456T"[predicate.index & 7]);
}

std::string label_of(std::uint32_t pc) { return fmt::format("L_{:04x}", pc); }

// On one line, whatever it holds.
std::string escaped(std::string_view text) {
  std::string result;
  for (const unsigned char c : text) {
    if (c == '"' || c == '\\') result += '\\';
    result += c < ' ' || c == 0x7f ? fmt::format("\\x{:02x}", c) : std::string(1, char(c));
  }
  return result;
}

std::string source_text(const Instruction& instruction, const Operand& operand,
                        const std::string& immediate) {
  const Source& source = instruction.sources[operand.slot()];
  std::string text;
  switch (source.kind) {
    case Source::Kind::kRegister: text = register_text(source.index); break;
    case Source::Kind::kImmediate: text = immediate; break;
    case Source::Kind::kParam: text = fmt::format("c[{}]", immediate); break;
    case Source::Kind::kPredicate: text = predicate_text({source.index}); break;
  }
  if (operand.is_address) {
    const auto offset = static_cast<std::int32_t>(instruction.immediate);
    return offset == 0 ? fmt::format("[{}]", text) : fmt::format("[{}{:+#x}]", text, offset);
  }
  const auto is_on = [&](const Field* flag) {
    return flag != nullptr && flag->of(instruction.mods) != 0;
  };
  if (is_on(operand.absolute)) text = fmt::format("|{}|", text);
  return is_on(operand.negation) ? operand.sign + text : text;
}

// After `d`, PT is left out unless a source could then be taken for it.
bool shows_predicate_out(const Instruction& instruction) {
  return instruction.predicate_out != kTruePredicate || !info(instruction.opcode).uses('d') ||
         std::ranges::count(instruction.sources, Source::Kind::kPredicate, &Source::kind) != 0;
}

std::string text_of(const Instruction& instruction, const std::string& immediate) {
  const Widths width = widths(instruction);
  std::vector<std::string> texts;
  for (const Operand& operand : form_of(instruction.opcode).operands) {
    switch (operand.name) {
      case 'd': texts.push_back(register_text(instruction.d)); break;
      case 'P':
        if (!shows_predicate_out(instruction)) break;
        texts.push_back(predicate_text({instruction.predicate_out}));
        break;
      case 'p':
        if (instruction.predicate_in == Predicate{} && instruction.mods.carry == 0) break;
        texts.push_back(predicate_text(instruction.predicate_in));
        break;
      case 'B': texts.push_back(fmt::format("B{}", unsigned{instruction.mods.mode})); break;
      case 'S': {
        const auto& names = special_registers().values;
        const bool exists = instruction.immediate < names.size();
        texts.push_back("SR." +
                        (exists ? std::string(names[instruction.immediate].suffix) : immediate));
        break;
      }
      case 'T':
      case 'M': texts.push_back(immediate); break;
      default:
        if (width.sources[operand.slot()] == 0) break;
        texts.push_back(source_text(instruction, operand, immediate));
    }
  }
  std::string text = to_string(static_cast<const Operation&>(instruction));
  if (instruction.guard != Predicate{}) {
    text = fmt::format("@{} {}", predicate_text(instruction.guard), text);
  }
  return texts.empty() ? text : fmt::format("{} {}", text, fmt::join(texts, ", "));
}

std::string directives_of(const Kernel& kernel) {
  std::string text = fmt::format(
      ".kernel \"{}\"\n.registers {}\n.shared {}\n.local {}\n.tokens {}\n", escaped(kernel.name),
      kernel.registers, kernel.shared_bytes, kernel.local_bytes, kernel.stack_tokens);
  if (kernel.stack_bytes != 0) text += fmt::format(".stack {}\n", kernel.stack_bytes);
  if (kernel.max_threads != 0) text += fmt::format(".max_threads {}\n", kernel.max_threads);
  for (std::size_t i = 0; i < kernel.arguments.size(); ++i) {
    const auto [offset, bytes] = kernel.arguments[i];
    const std::string type = std::has_single_bit(bytes) && bytes <= 8 && offset % bytes == 0
                                 ? fmt::format("u{}", 8 * bytes)
                                 : fmt::format("u8[{}]", bytes);
    text += fmt::format(".param arg{} {} at {:#x}\n", i, type, kArgumentsOffset + offset);
  }
  constexpr std::size_t kWordsInLine = 4;
  const std::vector<Kernel::Constant>& words = kernel.constants;
  for (std::size_t i = 0; i < words.size() || (i == 0 && kernel.constants_offset != 0);) {
    text += fmt::format(".const {:#x}", kernel.constants_offset + 4 * i);
    for (const std::size_t end = i + kWordsInLine; i < end; ++i) {
      if (i >= words.size()) continue;
      text += words[i].is_address ? fmt::format(" [{:#x}]", words[i].bits)
                                  : fmt::format(" {:#010x}", words[i].bits);
    }
    text += '\n';
  }
  for (const std::string& message : kernel.messages) {
    text += fmt::format(".message \"{}\"\n", escaped(message));
  }
  return text;
}

}  // namespace

std::string to_string(const Operation& operation) {
  std::string text(info(operation.opcode).name);
  for (const Choice& choice : form_of(operation.opcode).suffixes) {
    const unsigned value = choice.field->of(operation.mods);
    if (value >= choice.field->suffixes.size()) {
      text += fmt::format(".{}", value);
    } else if (choice.field->suffixes[value] != Field::kNoSuffix) {
      text += fmt::format(".{}", choice.field->suffixes[value]);
    }
  }
  return text;
}

std::string to_string(const Instruction& instruction) {
  return text_of(instruction, fmt::format("{:#x}", instruction.immediate));
}

std::string disassemble(const Kernel& kernel) {
  std::set<std::uint32_t> targets;
  for (const Word& word : kernel.code) {
    if (has_target(decode(word))) targets.insert(decode(word).immediate);
  }
  std::string text = directives_of(kernel), last_place;
  for (std::uint32_t pc = 0; pc < kernel.code.size(); ++pc) {
    if (targets.contains(pc)) text += label_of(pc) + ":\n";
    if (std::string place = kernel.place(pc); place != last_place) {
      text += fmt::format("  // {}\n", escaped(place));
      last_place = std::move(place);
    }
    const Instruction instruction = decode(kernel.code[pc]);
    text +=
        fmt::format("  /*{:04x}*/  {}", pc,
                    has_target(instruction) ? text_of(instruction, label_of(instruction.immediate))
                                            : to_string(instruction));
    if (info(instruction.opcode).uses('M')) {
      text += "  // " + escaped(kernel.messages[instruction.immediate]);
    }
    text += '\n';
  }
  return text;
}

}  // namespace warpglass::isa
