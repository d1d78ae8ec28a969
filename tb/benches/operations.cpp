#include "tb/benches/operations.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/isa/instruction.h"
#include "base/isa/table.h"

namespace warpglass::benches {

isa::Unit unit_named(std::string_view name) {
  return static_cast<isa::Unit>(std::ranges::find(isa::kUnitNames, name) - isa::kUnitNames.begin());
}

std::vector<isa::Operation> legal_operations(isa::Unit unit) {
  std::vector<isa::Operation> operations;
  for (const isa::OpcodeInfo& row : isa::all_opcodes()) {
    if (row.unit() != unit) continue;
    for (const isa::Modifiers mods : isa::legal_modifiers(row.opcode)) {
      operations.push_back({row.opcode, mods});
    }
  }
  return operations;
}

std::string describe(isa::Operation operation) {
  const auto is_on = [&](const isa::Field* flag) {
    return flag != nullptr && flag->of(operation.mods) != 0;
  };
  std::string text = isa::to_string(operation);
  for (const isa::Operand& source : isa::form_of(operation.opcode).operands) {
    if (!source.is_source()) continue;
    text += source.name == 'a' ? " " : ", ";
    if (is_on(source.negation)) text += source.sign;
    text += fmt::format("{0}{1}{0}", is_on(source.absolute) ? "|" : "", source.name);
  }
  return text;
}

}  // namespace warpglass::benches
