// What the table's rules say of an opcode with its modifiers.
#include "base/isa/operation.h"

#include <fmt/core.h>

#include <utility>

#include "base/isa/lanes.h"
#include "base/isa/table.h"

namespace warpglass::isa {

Widths widths(const Operation& operation) {
  const Form& form = form_of(operation.opcode);
  Widths result{};
  const auto apply = [&](const std::vector<Operand>& operands) {
    for (const Operand& operand : operands) {
      if (operand.name == 'd') result.d = operand.width_with(operation.mods);
      if (operand.is_source()) result.sources[operand.slot()] = operand.width_with(operation.mods);
    }
  };
  apply(form.operands);
  for (const Form::WidthRule& rule : form.width_rules) {
    if (rule.when.holds(operation.mods)) apply(rule.operands);
  }
  return result;
}

std::optional<std::string> why_illegal(const Operation& operation) {
  if (std::ranges::count(all_opcodes(), operation.opcode, &OpcodeInfo::opcode) == 0) {
    return "there is no such opcode";
  }
  const Form& form = form_of(operation.opcode);
  std::uint32_t stray = operation.mods.bits();
  for (const Choice& choice : form.modifiers) {
    if (!choice.has(choice.field->of(operation.mods))) {
      return fmt::format("its {} is one of {}", choice.field->name, choice.text());
    }
    stray &= ~choice.field->mask();
  }
  if (stray != 0) return fmt::format("it does not obey the modifiers {:#x}", stray);
  for (const Form::Need& need : form.needs) {
    if (need.when.holds(operation.mods) && !need.then.holds(operation.mods)) {
      return std::string(need.reason);
    }
  }
  return std::nullopt;
}

std::vector<Modifiers> legal_modifiers(Opcode opcode) {
  std::vector<Modifiers> all(1);
  for (const Choice& choice : form_of(opcode).modifiers) {
    for (Modifiers mods : std::exchange(all, {})) {
      for (const unsigned value : each_bit(choice.values)) {
        choice.field->set(mods, value);
        all.push_back(mods);
      }
    }
  }
  std::erase_if(all, [&](Modifiers mods) { return why_illegal({opcode, mods}).has_value(); });
  return all;
}

}  // namespace warpglass::isa
