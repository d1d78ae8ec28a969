// Opcodes, and the units that execute them.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace warpglass::isa {

enum class Opcode : std::uint8_t {
#define OPCODE(name, code, op_class, operands, suffixes, meaning) name = (code),
#include "base/isa/opcodes.def"
};

// Opcodes that share a unit and a rate.
enum class OpClass : std::uint8_t {
#define OP_CLASS(name, unit) name,
#include "base/isa/opcodes.def"
};

// The execution units. Each is the RTL module <name>_unit.
enum class Unit : std::uint8_t { kInt32, kFp32, kFp64, kFp16, kConvert, kSfu, kTensor, kNone };
inline constexpr std::array<std::string_view, 7> kUnitNames = {"int32",   "fp32", "fp64",  "fp16",
                                                               "convert", "sfu",  "tensor"};

constexpr std::string_view name(Unit unit) { return kUnitNames[static_cast<unsigned>(unit)]; }

inline constexpr std::array kUnitOfClass = {
#define OP_CLASS(name, unit) Unit::unit,
#include "base/isa/opcodes.def"
};

constexpr Unit unit_of(OpClass op_class) { return kUnitOfClass[static_cast<unsigned>(op_class)]; }

// Its result depends on other lanes' operands.
constexpr bool is_collective(Opcode opcode) {
  return opcode == Opcode::SHFL || opcode == Opcode::VOTE || opcode == Opcode::MATCH;
}

// One row of opcodes.def, with a letter for each operand and modifier. table.h has the rest.
struct OpcodeInfo {
  Opcode opcode;
  std::string_view name;
  OpClass op_class;
  std::string_view operands;
  std::string_view modifiers;

  bool uses(char operand) const { return operands.find(operand) != std::string_view::npos; }
  bool obeys(char modifier) const { return modifiers.find(modifier) != std::string_view::npos; }
  Unit unit() const { return unit_of(op_class); }
};

std::span<const OpcodeInfo> all_opcodes();

// Throws InputError for a code that is not in the table.
const OpcodeInfo& info(Opcode opcode);

}  // namespace warpglass::isa
