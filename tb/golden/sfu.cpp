// The SFU: each function reduces its operand to a table's argument, interpolates, and scales back.
#include "tb/golden/sfu.h"

#include <bit>

#include "tb/golden/aligned_sum.h"

namespace warpglass::golden {
namespace {

using aligned::Number;
using isa::SfuMode;

constexpr std::uint32_t kSign = 0x80000000, kNan = 0x7fffffff, kOne = 0x3f800000;
constexpr std::uint32_t kFractionMask = (1 << 23) - 1;
constexpr std::uint64_t kSumMask = (std::uint64_t{1} << 42) - 1;

constexpr std::uint32_t zero(bool negative) { return negative ? kSign : 0; }

// Multiplies by 2^places, dropping the bits that leave either end.
constexpr std::uint64_t shifted(std::uint64_t value, int places) {
  if (places <= -64 || places >= 64) return 0;
  return places < 0 ? value >> -places : value << places;
}

// A word with a sign, an exponent and a fraction. The SFU flushes subnormals on both sides.
template <int kExponentBits>
struct Word {
  static constexpr int kFractionBits = 31 - kExponentBits;
  static constexpr std::uint32_t kAllOnes = (1 << kExponentBits) - 1;

  static constexpr std::uint32_t infinity(bool negative) {
    return zero(negative) | kAllOnes << kFractionBits;
  }

  static Number unpack(std::uint32_t bits) {
    const bool subnormal = (bits & infinity(false)) == 0;
    return aligned::unpack<kExponentBits, kFractionBits>(subnormal ? bits & kSign : bits);
  }

  // ±magnitude * 2^scale, truncated.
  static std::uint32_t pack(bool negative, std::uint64_t magnitude, int scale) {
    const int leading = static_cast<int>(std::bit_width(magnitude)) - 1;
    const int field = scale + leading + static_cast<int>(kAllOnes / 2);
    if (magnitude == 0 || field <= 0) return zero(negative);
    if (field >= static_cast<int>(kAllOnes)) return infinity(negative);
    const std::uint32_t significand = shifted(magnitude, kFractionBits - leading);
    return zero(negative) | field << kFractionBits | (significand ^ 1 << kFractionBits);
  }
};
using Single = Word<8>;
using DoubleHigh = Word<11>;

// A little below u^2 / 2^19: the partial products' low columns are never formed.
std::int64_t truncated_square(std::uint32_t u) {
  std::uint32_t sum = 0;
#pragma GCC unroll 17
  for (unsigned i = 0; i < 17; ++i) sum += (u >> i & 1) * (u >> (18 - i));
  return sum >> 1;
}

std::uint64_t look_up(const SfuTables& tables, SfuTable table, std::uint32_t argument) {
  const SfuTableShape& shape = shape_of(table);
  const std::uint32_t offset = argument & ((1U << shape.offset_bits) - 1);
  return sfu_interpolate(shape, tables.row(table, argument >> shape.offset_bits), offset);
}

// ±table(argument) * 2^exponent
template <typename Format>
std::uint32_t scaled(const SfuTables& tables, SfuTable table, std::uint32_t argument, int exponent,
                     bool negative = false) {
  return Format::pack(negative, look_up(tables, table, argument), exponent - shape_of(table).point);
}

std::uint32_t fraction_of(const Number& x) { return x.significand & kFractionMask; }

// The roots' tables cover [1, 4): an odd exponent picks the upper half.
std::uint32_t root_argument(const Number& x) { return (x.exponent & 1) << 23 | fraction_of(x); }

template <typename Format>
std::uint32_t rcp(const SfuTables& tables, std::uint32_t bits) {
  const Number x = Format::unpack(bits);
  if (x.nan) return kNan;
  if (x.significand == 0) return Format::infinity(x.negative);
  if (x.infinite) return zero(x.negative);
  return scaled<Format>(tables, SfuTable::kRcp, fraction_of(x), -x.exponent, x.negative);
}

template <typename Format>
std::uint32_t rsqrt(const SfuTables& tables, std::uint32_t bits) {
  const Number x = Format::unpack(bits);
  if (x.significand == 0) return Format::infinity(x.negative);
  if (x.nan || x.negative) return kNan;
  if (x.infinite) return 0;
  const int exponent = -(x.exponent >> 1);
  if (root_argument(x) == 0) return Format::pack(false, 1, exponent);
  return scaled<Format>(tables, SfuTable::kRsqrt, root_argument(x), exponent);
}

std::uint32_t sqrt(const SfuTables& tables, const Number& x) {
  if (x.significand == 0) return zero(x.negative);
  if (x.nan || x.negative) return kNan;
  if (x.infinite) return Single::infinity(false);
  return scaled<Single>(tables, SfuTable::kSqrt, root_argument(x), x.exponent >> 1);
}

std::uint32_t lg2(const SfuTables& tables, const Number& x) {
  constexpr int kPoint = 36;
  if (x.significand == 0) return Single::infinity(true);
  if (x.nan || x.negative) return kNan;
  if (x.infinite) return Single::infinity(false);
  if (x.exponent == 0 && fraction_of(x) == 0) return 0;
  const std::int64_t fraction = look_up(tables, SfuTable::kLg2, fraction_of(x)) >> 2;
  const std::int64_t fixed = (std::int64_t{x.exponent} << kPoint) + fraction;
  return Single::pack(fixed < 0, fixed < 0 ? ~fixed : fixed, -kPoint);
}

std::uint32_t ex2(const SfuTables& tables, const Number& x) {
  if (x.nan) return kNan;
  if (x.significand == 0) return kOne;
  if (x.exponent >= 7) return x.negative ? 0 : Single::infinity(false);
  const std::uint32_t fixed = shifted(x.significand, x.exponent);
  const int whole = static_cast<int>(fixed >> 23);
  const std::uint32_t fraction = fixed & kFractionMask;
  if (!x.negative) return scaled<Single>(tables, SfuTable::kEx2, fraction, whole);
  if (fraction == 0) return scaled<Single>(tables, SfuTable::kEx2, 0, -whole);
  return scaled<Single>(tables, SfuTable::kEx2, fraction ^ kFractionMask, -whole - 1);
}

// |x| in right angles, with 23 fraction bits. Volta cuts the product to its 24 leading bits, as a
// floating-point multiply does; earlier chips cut it at a fixed place.
std::uint32_t right_angles(const Number& x, bool fixed_cut) {
  constexpr std::uint64_t kTwoOverPi = 0xa2f983;
  const std::uint64_t product = x.significand * kTwoOverPi;
  const int dropped = fixed_cut ? 16 : static_cast<int>(std::bit_width(product)) - 24;
  return shifted(product >> dropped, dropped + x.exponent - 24);
}

std::uint32_t sin_or_cos(const SfuTables& tables, SfuMode mode, const Number& x) {
  const bool cosine = mode == SfuMode::kCos || mode == SfuMode::kCosFixed;
  if (x.nan || x.infinite) return kNan;
  if (x.significand == 0) return cosine ? kOne : zero(x.negative);
  const std::uint32_t angle =
      right_angles(x, mode == SfuMode::kSinFixed || mode == SfuMode::kCosFixed);
  const unsigned quadrant = (angle >> 23) + (cosine ? 1 : 0);
  const std::uint32_t argument = ((quadrant & 1) != 0 ? ~angle : angle) & kFractionMask;
  const bool negative = (x.negative && !cosine) != ((quadrant & 2) != 0);
  return scaled<Single>(tables, SfuTable::kSin, argument, 0, negative);
}

}  // namespace

std::uint64_t sfu_interpolate(const SfuTableShape& shape, const SfuRow& row, std::uint32_t t) {
  const std::int64_t square = truncated_square(t << (17 - shape.offset_bits));
  const auto [w0, w1, w2] = shape.weights;
  // Only a table that fits its function badly can make the sum negative; the adder then wraps.
  return (w0 * row[0] + w1 * row[1] * t + w2 * row[2] * square + shape.bias) & kSumMask;
}

std::uint32_t sfu_function(const SfuTables& tables, SfuMode mode, std::uint32_t x) {
  switch (mode) {
    case SfuMode::kRcp: return rcp<Single>(tables, x);
    case SfuMode::kRcp64: return rcp<DoubleHigh>(tables, x);
    case SfuMode::kRsqrt: return rsqrt<Single>(tables, x);
    case SfuMode::kRsqrt64: return rsqrt<DoubleHigh>(tables, x);
    case SfuMode::kSqrt: return sqrt(tables, Single::unpack(x));
    case SfuMode::kLg2: return lg2(tables, Single::unpack(x));
    case SfuMode::kEx2: return ex2(tables, Single::unpack(x));
    case SfuMode::kSin:
    case SfuMode::kCos:
    case SfuMode::kSinFixed:
    case SfuMode::kCosFixed: break;
  }
  return sin_or_cos(tables, mode, Single::unpack(x));
}

std::uint32_t sfu_plane(std::uint64_t a, std::uint64_t b, std::uint32_t c) {
  const aligned::Sum sum = aligned::sum(
      2 * aligned::kPoint, 2 * -126, Single::unpack(a) * Single::unpack(b),
      Single::unpack(a >> 32) * Single::unpack(b >> 32), Single::unpack(c) * aligned::kOne);
  if (sum.nan) return kNan;
  if (sum.infinite) return Single::infinity(sum.negative);
  return Single::pack(sum.negative, sum.magnitude, sum.scale);
}

void evaluate_sfu(const SfuTables& tables, isa::Operation operation, isa::LaneMask active,
                  const isa::Operands& in, isa::Results& out) {
  const auto& [a, b, c] = in.sources;
  const isa::Modifiers mods = operation.mods;
  for (const unsigned lane : isa::each_bit(active)) {
    if (operation.opcode == isa::Opcode::IPA) {
      out.d[0][lane] =
          sfu_plane(isa::pair_at(a.data(), lane), isa::pair_at(b.data(), lane), c[0][lane]);
    } else {
      const std::uint32_t x = (a[0][lane] & ~(mods.abs_a ? kSign : 0)) ^ (mods.neg_a ? kSign : 0);
      out.d[0][lane] = sfu_function(tables, mods.mode_as<SfuMode>(), x);
    }
  }
}

}  // namespace warpglass::golden
