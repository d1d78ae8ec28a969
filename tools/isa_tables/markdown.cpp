// The tables of docs/isa.md.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cctype>
#include <set>

#include "base/isa/table.h"
#include "tools/isa_tables/parts.h"

namespace warpglass::isa_tables {
namespace {

// Long lists that many opcodes share are given once, by the field's name.
bool is_listed_once(const isa::Choice& choice) {
  constexpr std::size_t kLong = 4;
  return choice.is_whole() && choice.field->letter != 'm' && choice.field->suffixes.size() >= kLong;
}

std::string choice_cell(const isa::Choice& choice, bool by_name) {
  const std::vector<std::string_view>& names = choice.field->suffixes;
  std::string text = fmt::format("`{}`", choice.text());
  if (names[0] == "0") text = fmt::format("`.0` to `.{}`", names.back());
  if (by_name) text = fmt::format("*{}*", choice.field->name);
  const bool may_lack = choice.is_optional || (choice.has(0) && names[0] == isa::Field::kNoSuffix);
  return may_lack ? fmt::format("\\[{}\\]", text) : text;
}

std::string operand_cell(const isa::Operand& operand) {
  std::string text(1, operand.name);
  if (operand.name == 'T') text = "target";
  if (operand.name == 'S') text = "SR.name";
  if (operand.name == 'M') text = "message";
  if (operand.is_address) text = "[" + text + "]";
  if (operand.absolute != nullptr) text = "\\|" + text + "\\|";
  if (operand.sign != 0) text = operand.sign + text;
  if (operand.type != nullptr) return fmt::format("{}:{}", text, operand.type->name);
  return operand.width == 1 ? text : fmt::format("{}:{}", text, operand.width);
}

std::string operands_cell(const std::vector<isa::Operand>& operands) {
  std::vector<std::string> cells;
  for (const isa::Operand& operand : operands) cells.push_back(operand_cell(operand));
  return fmt::format("{}", fmt::join(cells, ", "));
}

std::string condition_words(const isa::Condition& condition) {
  std::vector<std::string> words;
  for (const isa::Choice& choice : condition.choices) {
    const bool has_none = choice.has(0) && choice.field->suffixes[0] == isa::Field::kNoSuffix;
    words.push_back(fmt::format("`{}`{}", choice.text(),
                                has_none ? fmt::format(" or no {}", choice.field->name) : ""));
  }
  return fmt::format("{}", fmt::join(words, " and "));
}

std::string meaning_cell(const isa::Form& form) {
  std::string text(form.meaning);
  for (const isa::Form::Need& need : form.needs) {
    std::string sentence = fmt::format(" {}.", need.reason);
    sentence[1] = char(std::toupper(sentence[1]));
    if (!text.ends_with(sentence)) text += sentence;
  }
  for (const isa::Form::WidthRule& rule : form.width_rules) {
    text +=
        fmt::format(" With {}: `{}`.", condition_words(rule.when), operands_cell(rule.operands));
  }
  return text;
}

}  // namespace

Parts manual() {
  std::string opcodes, shared = "\n| Suffix | Values |\n|---|---|\n";
  std::set<const isa::Field*> listed;
  std::string_view group;
  for (const isa::OpcodeInfo& row : isa::all_opcodes()) {
    const isa::Form& form = isa::form_of(row.opcode);
    if (form.group != group) {
      group = form.group;
      opcodes += fmt::format(
          "\n### {}\n\n| Instruction | Suffixes | Code | Class | Meaning "
          "|\n|---|---|---|---|---|\n",
          group);
    }
    std::vector<std::string> suffixes;
    for (const isa::Choice& choice : form.suffixes) {
      suffixes.push_back(choice_cell(choice, is_listed_once(choice)));
      if (is_listed_once(choice) && listed.insert(choice.field).second) {
        shared += fmt::format("| *{}* | `{}` |\n", choice.field->name, choice.text());
      }
    }
    opcodes += fmt::format("| `{}{}{}` | {} | {:02x} | {} | {} |\n", row.name,
                           form.operands.empty() ? "" : " ", operands_cell(form.operands),
                           fmt::join(suffixes, ", "), isa::mode(row.opcode),
                           class_name(row.op_class), meaning_cell(form));
  }
  std::vector<std::string_view> specials;
  for (const auto& value : isa::special_registers().values) specials.push_back(value.suffix);
  shared += fmt::format("| The name after `SR` | `.{}` |\n", fmt::join(specials, " ."));
  return {{"suffixes", shared + '\n'}, {"opcodes", opcodes + '\n'}};
}

}  // namespace warpglass::isa_tables
