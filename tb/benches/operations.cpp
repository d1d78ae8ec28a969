#include "tb/benches/operations.h"

#include <fmt/core.h>
#include <algorithm>

#include <utility>

#include "base/isa/instruction.h"

namespace warpglass::benches {
namespace {

using enum isa::Opcode;
using isa::Modifiers;
using isa::Type;

unsigned mode_count(isa::Opcode opcode) {
  switch (opcode) {
    case IMAD: return mode(isa::MultiplyMode::kHigh24) + 1;
    case LOP: return mode(isa::LogicMode::kXor) + 1;
    case SHF: return mode(isa::FunnelMode::kRight64) + 1;
    case PRMT: return mode(isa::PermuteMode::kRc16) + 1;
    case FLO: return mode(isa::FindMode::kLeadingZeros) + 1;
    case HSETP2: return mode(isa::HalfMode::kHigh) + 1;
    case MUFU: return mode(isa::SfuMode::kRsqrt64) + 1;
    default: return 16;
  }
}

// The rules of docs/isa.md that tie one modifier to another.
bool is_legal(isa::Opcode opcode, const Modifiers& mods) {
  if (mods.combine == isa::Combine::kChain && opcode != ISETP) return false;
  switch (opcode) {
    case IADD: return !(mods.neg_a && mods.neg_b);
    case IMAD:
      return !mods.sat || (mods.is_signed && (mods.mode == mode(isa::MultiplyMode::kHigh) ||
                                              mods.mode == mode(isa::MultiplyMode::kHigh24)));
    case ISETP: return mods.compare <= isa::Compare::kNum;
    case SHF: return !mods.is_signed || mods.mode == mode(isa::FunnelMode::kRight64);
    case FLO: return !mods.is_signed || mods.mode != mode(isa::FindMode::kLeadingZeros);
    case I2I: return !is_float(mods.type) && !is_float(mods.from);
    case I2F: return is_float(mods.type) && !is_float(mods.from);
    case F2I: return !is_float(mods.type) && is_float(mods.from);
    case F2F: return is_float(mods.type) && is_float(mods.from);
    case FRND: return is_float(mods.type) && mods.from == mods.type;
    case HMMA:
      return mods.type == Type::kF32 ||
             (mods.type == Type::kF16 && (mods.mode & isa::kMmaStepMask) < 2);
    default: return true;
  }
}

// Every value of every field that the opcode obeys.
std::vector<Modifiers> all_modifiers(const isa::OpcodeInfo& row) {
  std::vector<Modifiers> all(1);
  const auto vary = [&](char field, unsigned values, void (*set)(Modifiers&, unsigned)) {
    if (!row.obeys(field)) return;
    for (Modifiers mods : std::exchange(all, {})) {
      for (unsigned value = 0; value < values; ++value) {
        set(mods, value);
        all.push_back(mods);
      }
    }
  };
  const unsigned types = mode(Type::kF64) + 1;
  vary('m', mode_count(row.opcode), [](Modifiers& m, unsigned v) { m.mode = v; });
  vary('t', types, [](Modifiers& m, unsigned v) { m.type = Type{v}; });
  vary('f', types, [](Modifiers& m, unsigned v) { m.from = Type{v}; });
  vary('r', 4, [](Modifiers& m, unsigned v) { m.round = isa::Round{v}; });
  vary('c', 16, [](Modifiers& m, unsigned v) { m.compare = isa::Compare{v}; });
  vary('&', 4, [](Modifiers& m, unsigned v) { m.combine = isa::Combine{v}; });
  vary('S', 2, [](Modifiers& m, unsigned v) { m.is_signed = v; });
  vary('x', 2, [](Modifiers& m, unsigned v) { m.carry = v; });
  vary('z', 2, [](Modifiers& m, unsigned v) { m.ftz = v; });
  vary('s', 2, [](Modifiers& m, unsigned v) { m.sat = v; });
  vary('n', 2, [](Modifiers& m, unsigned v) { m.neg_a = v; });
  vary('|', 2, [](Modifiers& m, unsigned v) { m.abs_a = v; });
  if (row.uses('b')) vary('n', 2, [](Modifiers& m, unsigned v) { m.neg_b = v; });
  if (row.uses('b')) vary('|', 2, [](Modifiers& m, unsigned v) { m.abs_b = v; });
  if (row.uses('c')) vary('n', 2, [](Modifiers& m, unsigned v) { m.neg_c = v; });
  return all;
}

}  // namespace

isa::Unit unit_named(std::string_view name) {
  return static_cast<isa::Unit>(std::ranges::find(isa::kUnitNames, name) - isa::kUnitNames.begin());
}

std::vector<isa::Operation> legal_operations(isa::Unit unit) {
  std::vector<isa::Operation> operations;
  for (const isa::OpcodeInfo& row : isa::all_opcodes()) {
    if (row.unit() != unit) continue;
    for (const Modifiers& mods : all_modifiers(row)) {
      if (is_legal(row.opcode, mods)) operations.push_back({row.opcode, mods});
    }
  }
  return operations;
}

std::string describe(isa::Operation operation) {
  const isa::OpcodeInfo& row = isa::info(operation.opcode);
  const Modifiers mods = operation.mods;
  const char* minus = row.obeys('|') || row.opcode == IADD ? "-" : "~";
  const auto source = [&](char name, bool negated, bool absolute) {
    return fmt::format("{0}{1}{2}{1}", negated ? minus : "", absolute ? "|" : "", name);
  };
  std::string text = isa::to_string(operation) + ' ' + source('a', mods.neg_a, mods.abs_a);
  if (row.uses('b')) text += ", " + source('b', mods.neg_b, mods.abs_b);
  if (row.uses('c')) text += ", " + source('c', mods.neg_c, false);
  return text;
}

}  // namespace warpglass::benches
