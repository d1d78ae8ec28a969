// Reads the notation of opcodes.def, once.
#include "base/isa/table.h"

#include <fmt/core.h>

#include <cctype>
#include <deque>
#include <stdexcept>

#include "base/isa/lanes.h"
#include "base/support/errors.h"
#include "base/support/text.h"

namespace warpglass::isa {
namespace {

class Table {
 public:
  Table() {
#define SPELT(identifier, suffix) {#identifier, suffix},
#define ISA_ENUM(name, prefix, bits, ...) \
  enumerations.push_back({#name, #prefix, bits, {__VA_ARGS__}});
#define ISA_FIELD(name, letter, member, first_bit, bits, values) \
  add_field({#name, letter, member, first_bit, bits}, values);
#include "base/isa/modifiers.def"
#undef SPELT

    constexpr std::optional<Divergence> kAnyChip;
    Form next{};
#define OP_GROUP(title, only_with) next.group = (title), next.mechanism = (only_with);
#define OPCODE(name, code, op_class, operands, suffixes, meaning) \
  add_opcode(next, {Opcode::name, #name, OpClass::op_class, operands, suffixes}, meaning);
#define OP_WIDTHS(when, operands) add_widths(when, operands);
#define OP_NEEDS(when, then, reason) add_need(when, then, reason);
#define ENDS_PATH() forms.back().ends_path = true;
#include "base/isa/opcodes.def"
  }

  std::size_t row_of(Opcode opcode) const {
    const unsigned number = numbers[mode(opcode)];
    if (number == 0) throw InputError("{:#04x} is not an opcode", mode(opcode));
    return number - 1;
  }

  std::vector<Enumeration> enumerations;
  std::vector<OpcodeInfo> infos;
  std::vector<Form> forms;
  std::array<std::uint8_t, 256> numbers{};  // of each code's row, from 1

 private:
  [[noreturn]] void reject(std::string_view word) const {
    throw InputError("base/isa/opcodes.def: {}: cannot use `{}`", infos.back().name, word);
  }

  void add_field(Field field, std::string_view values) {
    const auto named = std::ranges::find(enumerations, values, &Enumeration::name);
    if (named == enumerations.end()) {
      field.suffixes = split(values, ' ');
    } else {
      field.enumeration = &*named;
      for (const Enumeration::Value& value : named->values) field.suffixes.push_back(value.suffix);
    }
    fields_.push_back(std::move(field));
  }

  const Field* field(std::string_view name) const {
    const auto found = std::ranges::find(fields_, name, &Field::name);
    if (found == fields_.end()) reject(name);
    return &*found;
  }

  Choice choice(std::string_view text) const {
    const bool is_optional = text.ends_with('?');
    const std::vector<std::string_view> sides =
        split(text.substr(0, text.size() - (is_optional ? 1 : 0)), '=');
    const Field* const which = field(sides[0]);
    if (sides.size() == 1) return {which, first_lanes(which->suffixes.size()), is_optional};
    const auto value = [&](std::string_view suffix) -> unsigned {
      const auto found = std::ranges::find(which->suffixes, suffix);
      if (found == which->suffixes.end()) reject(suffix);
      return found - which->suffixes.begin();
    };
    std::uint32_t values = 0;
    for (const std::string_view range : split(sides[1], ',')) {
      const std::size_t dots = range.find("..");
      const unsigned last = value(dots == range.npos ? range : range.substr(dots + 2));
      for (unsigned i = value(range.substr(0, dots)); i <= last; ++i) values |= 1U << i;
    }
    return {which, values, is_optional};
  }

  Condition condition(std::string_view text) const {
    Condition result;
    for (const std::string_view word : split(text, ' ')) result.choices.push_back(choice(word));
    return result;
  }

  Operand operand(std::string_view text) const {
    const std::vector<std::string_view> sides = split(text, ':');
    const std::size_t at = sides[0].find_first_of("dPabcpBTSM");
    if (at == text.npos) reject(text);
    Operand result{.name = text[at], .is_address = text[0] == '['};
    if (text.find_first_of("-~!") == 0) {
      result.sign = text[0];
      result.negation = field(std::string("neg_") + result.name);
    }
    if (sides[0].ends_with('|')) result.absolute = field(std::string("abs_") + result.name);
    if (sides.size() == 1) return result;
    if (std::isdigit(sides[1][0]) != 0) {
      result.width = sides[1][0] - '0';
    } else {
      result.type = field(sides[1]);
    }
    return result;
  }

  // `row` comes with the table's notation, and is kept with letters.
  void add_opcode(Form form, const OpcodeInfo& row, std::string_view meaning) {
    infos.push_back(row);
    if (numbers[mode(row.opcode)] != 0) reject(fmt::format("{:#04x}", mode(row.opcode)));
    numbers[mode(row.opcode)] = infos.size();
    form.opcode = row.opcode;
    form.meaning = meaning;
    form.modifiers = form.suffixes = condition(row.modifiers).choices;
    std::string& operand_letters = letters_.emplace_back();
    for (const std::string_view word : split(row.operands, ' ')) {
      const Operand& added = form.operands.emplace_back(operand(word));
      operand_letters += added.name;
      for (const Field* shown : {added.negation, added.absolute}) {
        if (shown != nullptr) form.modifiers.push_back(choice(shown->name));
      }
      if (added.name == 'B') form.modifiers.push_back(choice("barrier"));
    }
    std::string& modifier_letters = letters_.emplace_back();
    for (const Choice& each : form.modifiers) modifier_letters += each.field->letter;
    infos.back().operands = operand_letters;
    infos.back().modifiers = modifier_letters;
    forms.push_back(std::move(form));
  }

  void add_widths(std::string_view when, std::string_view operands) {
    Form::WidthRule rule{condition(when)};
    for (const std::string_view word : split(operands, ' ')) rule.operands.push_back(operand(word));
    forms.back().width_rules.push_back(std::move(rule));
  }

  void add_need(std::string_view when, std::string_view then, std::string_view reason) {
    forms.back().needs.push_back({condition(when), condition(then), reason});
  }

  std::deque<Field> fields_;
  std::deque<std::string> letters_;
};

// Never destroyed: exit handlers still run kernels.
const Table& table() {
  static const Table* const kTable = new Table;
  return *kTable;
}

}  // namespace

std::string Choice::text() const {
  std::string result;
  for (const unsigned value : each_bit(values)) {
    if (field->suffixes[value] == Field::kNoSuffix) continue;
    result += fmt::format("{}.{}", result.empty() ? "" : " ", field->suffixes[value]);
  }
  return result;
}

std::span<const OpcodeInfo> all_opcodes() { return table().infos; }
const OpcodeInfo& info(Opcode opcode) { return table().infos[table().row_of(opcode)]; }
const Form& form_of(Opcode opcode) { return table().forms[table().row_of(opcode)]; }
std::span<const Enumeration> all_enumerations() { return table().enumerations; }

const Enumeration& special_registers() {
  return *std::ranges::find(table().enumerations, "SpecialRegister", &Enumeration::name);
}

}  // namespace warpglass::isa
