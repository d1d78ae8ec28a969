#include "base/isa/opcode.h"

#include "base/support/errors.h"

namespace warpglass::isa {
namespace {

constexpr OpcodeInfo kOpcodes[] = {
#define OPCODE(name, code, op_class, operands, modifiers) \
  {Opcode::name, #name, OpClass::op_class, operands, modifiers},
#include "base/isa/opcodes.def"
#undef OPCODE
};

constexpr auto kByCode = [] {
  std::array<const OpcodeInfo*, 256> by_code{};
  for (const OpcodeInfo& row : kOpcodes) by_code[static_cast<unsigned>(row.opcode)] = &row;
  return by_code;
}();

}  // namespace

std::span<const OpcodeInfo> all_opcodes() { return kOpcodes; }

const OpcodeInfo& info(Opcode opcode) {
  const OpcodeInfo* row = kByCode[static_cast<unsigned>(opcode)];
  if (row == nullptr) throw InputError("{:#04x} is not an opcode", static_cast<unsigned>(opcode));
  return *row;
}

}  // namespace warpglass::isa
