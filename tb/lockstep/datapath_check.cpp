#include "tb/lockstep/datapath_check.h"

#include <bit>

#include "base/support/errors.h"
#include "base/support/half.h"

namespace warpglass::lockstep {
namespace {

using isa::Type;

isa::LaneMask differing_lanes(const isa::Row& expected, const isa::Row& actual) {
  if (expected == actual) return 0;
  isa::LaneMask lanes = 0;
  for (unsigned lane = 0; lane < isa::kWarpSize; ++lane) {
    if (expected[lane] != actual[lane]) lanes |= isa::lane_bit(lane);
  }
  return lanes;
}

std::string number(std::uint64_t bits, Type type) {
  const unsigned spare = 64 - 8 * isa::bytes_of(type);
  switch (type) {
    case Type::kF16: return fmt::format("{}", half_value(bits));
    case Type::kF16x2:
      return fmt::format("low {}, high {}", half_value(bits), half_value(bits >> 16));
    case Type::kF32: return fmt::format("{}", std::bit_cast<float>(std::uint32_t(bits)));
    case Type::kF64: return fmt::format("{}", std::bit_cast<double>(bits));
    default:
      return isa::is_signed(type) ? std::to_string(std::int64_t(bits << spare) >> spare)
                                  : std::to_string(bits << spare >> spare);
  }
}

// One value, or for a pair of registers that each hold their own, the low one's and the high one's.
std::string value_line(std::string_view label, const isa::RowPair& rows, unsigned lane,
                       unsigned words, Type type) {
  const std::uint64_t bits = words == 2 ? isa::pair_at(rows.data(), lane) : rows[0][lane];
  std::string numbers = number(bits, type);
  if (words > isa::words_of(type)) numbers += ", " + number(bits >> 32, type);
  return fmt::format("  {:<10} 0x{:0{}x}  ({})\n", label, bits, 8 * words, numbers);
}

std::string predicate_line(std::string_view label, isa::LaneMask values, unsigned lane) {
  return fmt::format("  {:<10} {:d}\n", label, isa::has_lane(values, lane));
}

[[gnu::cold]] std::string describe(isa::Operation operation, unsigned lane, const isa::Operands& in,
                                   const isa::Results& expected, const isa::Results& actual) {
  const isa::OpcodeInfo& info = isa::info(operation.opcode);
  const isa::Widths widths = isa::widths(operation);
  std::string text;
  for (unsigned i = 0; i < widths.sources.size(); ++i) {
    const char name = "abc"[i];
    if (const unsigned words = widths.sources[i]; words != 0) {
      text += value_line({&name, 1}, in.sources[i], lane, words, type_of(operation, name, words));
    }
  }
  if (info.uses('p')) text += predicate_line("p", in.p, lane);
  if (widths.d != 0) {
    const Type type = type_of(operation, 'd', widths.d);
    text += value_line("expected", expected.d, lane, widths.d, type);
    text += value_line("actual", actual.d, lane, widths.d, type);
  }
  if (info.uses('P')) {
    text += predicate_line("expected P", expected.p, lane);
    text += predicate_line("actual P", actual.p, lane);
  }
  return text;
}

}  // namespace

Type type_of(isa::Operation operation, char operand, unsigned words) {
  const isa::Modifiers& mods = operation.mods;
  switch (isa::info(operation.opcode).unit()) {
    case isa::Unit::kInt32:
      if (words == 2) return mods.is_signed ? Type::kS64 : Type::kU64;
      return mods.is_signed ? Type::kS32 : Type::kU32;
    case isa::Unit::kFp64: return Type::kF64;
    case isa::Unit::kFp16: return Type::kF16x2;
    case isa::Unit::kConvert: return operand == 'd' ? mods.type : mods.from;
    case isa::Unit::kTensor:
      return operand >= 'c' && mods.type == Type::kF32 ? Type::kF32 : Type::kF16x2;
    case isa::Unit::kFp32:
    case isa::Unit::kSfu:
    case isa::Unit::kNone: break;
  }
  return Type::kF32;
}

isa::LaneMask wrong_lanes(isa::Operation operation, const isa::Results& expected,
                          const isa::Results& actual) {
  isa::LaneMask wrong = 0;
  for (unsigned row = 0, rows = isa::widths(operation).d; row < rows; ++row) {
    wrong |= differing_lanes(expected.d[row], actual.d[row]);
  }
  if (isa::info(operation.opcode).uses('P')) wrong |= expected.p ^ actual.p;
  return wrong;
}

std::optional<Difference> first_difference(const golden::Datapaths& datapaths,
                                           isa::Operation operation, isa::LaneMask active,
                                           const isa::Operands& in, const isa::Results& actual) {
  isa::Results expected;
  datapaths.evaluate(operation, active, in, expected);
  const isa::LaneMask wrong = active & wrong_lanes(operation, expected, actual);
  if (wrong == 0) return {};

  const unsigned lane = std::countr_zero(wrong);
  return Difference{lane, describe(operation, lane, in, expected, actual)};
}

}  // namespace warpglass::lockstep
