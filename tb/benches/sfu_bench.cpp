// The bench of the special function unit: every row of every ROM, and each range reduction.
#include <algorithm>
#include <array>
#include <bit>
#include <numbers>

#include "tb/benches/float_coverage.h"
#include "tb/benches/float_stimulus.h"
#include "tb/benches/unit_bench.h"
#include "tb/benches/values.h"
#include "tb/golden/sfu.h"

namespace warpglass::benches {
namespace {

using enum isa::SfuMode;

bool is_angle(isa::SfuMode function) { return function >= kSin && function <= kCosFixed; }

// The high word of an FP64 value is a format of its own.
FloatFormat format_for(isa::SfuMode function) {
  return function >= kRcp64 ? FloatFormat{{11, 20}} : kFp32;
}

// Any row of the ROM, often at its first or last point.
std::uint64_t random_fraction(Random& random, FloatFormat format) {
  const int offset_bits = format.fraction_bits - 7;
  const std::uint64_t row = random.bits(7);
  return row << offset_bits | patterned_bits(random, offset_bits);
}

std::uint64_t random_magnitude(Random& random, isa::SfuMode function) {
  const FloatFormat format = format_for(function);
  const std::uint64_t fraction = random_fraction(random, format);
  if (function == kEx2) {
    return format.make(random.between(random.one_in(4) ? -26 : -2, 7), fraction);
  }
  if (!is_angle(function)) return format.make(random_exponent(random, format), fraction);
  if (random.one_in(2)) return format.make(random.between(-2, 3), fraction);
  if (random.one_in(2)) return format.make(random.between(-26, 50), fraction);

  // Where the quadrant changes.
  const auto angle = static_cast<float>(random.between(1, 400) * std::numbers::pi / 2);
  return close_to(random, std::bit_cast<std::uint32_t>(angle), format.width());
}

// Two slopes and a point, each a pair, and a constant. Either product may meet the constant.
Case random_plane(Random& random) {
  const Case x = random_multiply_add(random, kFp32);
  Case y = random_multiply_add(random, kFp32);
  if (random.one_in(2)) {
    y.a = close_to(random, x.a, 32);
    y.b = x.b ^ random_sign(random, kFp32);
  }
  return {y.a << 32 | x.a, y.b << 32 | x.b, random.one_in(2) ? x.c : y.c};
}

// Two operands between 1 and 2, for which the project's table gives a value just at a truncation's
// edge, and just below one. Only such a value shows a mistake in the sum's last place.
std::array<std::uint64_t, 2> truncation_edges(golden::SfuTable table) {
  static const auto tables = golden::load_sfu_tables();
  const golden::SfuTableShape& shape = golden::shape_of(table);
  std::array<std::uint64_t, 2> edges{};
  for (std::uint32_t fraction = kFp32.hidden_bit() - 1; edges[0] == 0 || edges[1] == 0;) {
    const std::uint64_t y =
        golden::sfu_interpolate(shape, tables->row(table, fraction >> shape.offset_bits),
                                fraction & ones(shape.offset_bits));
    const std::uint64_t cut = ones(std::max(int(std::bit_width(y)) - kFp32.fraction_bits - 1, 0));
    if ((y & cut) == 0) edges[0] = kFp32.one() | fraction;
    if ((y & cut) == cut) edges[1] = kFp32.one() | fraction;
    if (fraction-- == 0) break;
  }
  return edges;
}

// |x| in units of 2^-23, modulo 2^64.
std::uint64_t fixed_point(const Exact& x) {
  const int shift = x.scale + 23;
  if (shift <= -64 || shift >= 64) return 0;
  return static_cast<std::uint64_t>(shift < 0 ? x.magnitude >> -shift : x.magnitude << shift);
}

class SfuBench : public LaneBench {
 public:
  explicit SfuBench(Coverage& coverage)
      : arguments_(coverage.add("argument", kFunctionNames,
                                {"zero", "subnormal", "normal", "infinity", "NaN", "negative"})),
        results_(coverage.add("result of a normal argument",
                              {"rcp flushed", "ex2 flushed", "ex2 overflowed", "lg2 zero",
                               "lg2 negative", "sin or cos zero"})),
        quadrants_(coverage.add("quadrant", numbered(4), {"sin", "cos", "sin.fixed", "cos.fixed"})),
        planes_(coverage.add("result of IPA", {"zero", "normal", "infinity", "NaN"})) {
    for (unsigned table = 0; table < rows_.size(); ++table) {
      rows_[table] = &coverage.add(kFunctionNames[table] + " ROM row",
                                   numbered(table < mode(kLg2) ? 128 : 64));
    }
  }

  unsigned weight(isa::Opcode opcode) const override { return opcode == isa::Opcode::IPA ? 1 : 7; }

  std::vector<std::uint64_t> corners(isa::Operation operation, unsigned source) const override {
    const FloatFormat format = format_for(operation.mods.mode_as<isa::SfuMode>());
    std::vector<std::uint64_t> values = float_corners(format);
    if (operation.opcode == isa::Opcode::IPA) {
      for (std::uint64_t& x : values) x |= (source == 0 ? x : format.one()) << 32;
      return values;
    }
    // Every power of two and the number before it.
    for (std::uint64_t x = format.hidden_bit(); x < 2 * format.sign_bit();
         x += format.hidden_bit()) {
      values.insert(values.end(), {x - 1, x});
    }
    if (const auto function = operation.mods.mode_as<isa::SfuMode>();
        function <= kEx2 && source == 0) {
      using Table = golden::SfuTable;
      static const std::array edges = {
          truncation_edges(Table::kRcp), truncation_edges(Table::kRsqrt),
          truncation_edges(Table::kSqrt), truncation_edges(Table::kLg2),
          truncation_edges(Table::kEx2)};
      for (const std::uint64_t x : edges[mode(function)]) values.push_back(x);
    }
    return values;
  }

 private:
  static inline const std::vector<std::string> kFunctionNames = {
      "rcp", "rsqrt",     "sqrt",      "lg2",    "ex2",     "sin",
      "cos", "sin.fixed", "cos.fixed", "rcp64h", "rsqrt64h"};

  Case random_case(isa::Operation operation, Random& random) const override {
    if (operation.opcode == isa::Opcode::IPA) return random_plane(random);
    const auto function = operation.mods.mode_as<isa::SfuMode>();
    const FloatFormat format = format_for(function);
    if (random.one_in(8)) return {random_float(random, format)};

    // A negative argument makes half of the functions NaN, which tests little.
    const std::uint64_t sign = random.one_in(4) ? format.sign_bit() : 0;
    return {sign | random_magnitude(random, function)};
  }

  void sample_case(isa::Operation operation, const Case& in, Answer out) override {
    if (operation.opcode == isa::Opcode::IPA) {
      // IPA flushes, so there is no bin for a subnormal.
      return planes_.hit(std::max(isa::mode(kFp32.classify(out.d)), 1U) - 1);
    }
    const auto function = operation.mods.mode_as<isa::SfuMode>();
    const FloatFormat format = format_for(function);
    const bool negative =
        (format.is_negative(in.a) && !operation.mods.abs_a) != (operation.mods.neg_a != 0);
    arguments_.hit(function, format.classify(in.a));
    arguments_.hit_if(negative, function, kClassNames.size());
    if (function >= kRcp64 || format.classify(in.a) != FloatClass::kNormal) return;

    sample_result(function, out.d);
    // A row counts only where its coefficients reach the result.
    if (format.classify(out.d) == FloatClass::kNormal) sample_row(function, in.a, negative);
  }

  void sample_result(isa::SfuMode function, std::uint64_t d) {
    enum Edge { kRcpFlushed, kEx2Flushed, kEx2Overflowed, kLg2Zero, kLg2Negative, kAngleZero };
    results_.hit_if(function == kRcp && kFp32.is_zero(d), kRcpFlushed);
    results_.hit_if(function == kEx2 && kFp32.is_zero(d), kEx2Flushed);
    results_.hit_if(function == kEx2 && kFp32.is_infinite(d), kEx2Overflowed);
    results_.hit_if(function == kLg2 && kFp32.is_zero(d), kLg2Zero);
    results_.hit_if(function == kLg2 && kFp32.is_negative(d), kLg2Negative);
    results_.hit_if(is_angle(function) && kFp32.is_zero(d), kAngleZero);
  }

  void sample_row(isa::SfuMode function, std::uint64_t x, bool negative) {
    const std::uint64_t fraction = kFp32.fraction(x);
    if (is_angle(function)) return sample_angle(function, x);
    CoverPoint& table = *rows_[mode(function)];
    if (function == kRcp) return table.hit(fraction >> 16);
    if (function == kLg2) return table.hit(fraction >> 17);
    if (function != kEx2) return table.hit((kFp32.exponent(x) & 1) << 6 | fraction >> 17);
    const std::uint64_t power = fixed_point(Exact::of(kFp32, x));
    table.hit((negative ? -power : power) >> 17 & 63);
  }

  // Only for small angles, where both reductions are exact enough to name the row.
  void sample_angle(isa::SfuMode function, std::uint64_t x) {
    if (kFp32.exponent(x) > 2) return;
    constexpr Exact kTwoOverPi = {false, 0xa2f983, -24};
    const std::uint64_t turns = fixed_point(Exact::of(kFp32, x) * kTwoOverPi);
    const unsigned column = mode(function) - mode(kSin);
    const unsigned quadrant = ((turns >> 23) + column % 2) % 4;
    quadrants_.hit(quadrant, column);
    rows_[mode(kSin)]->hit((quadrant % 2 != 0 ? ~turns : turns) >> 17 & 63);
  }

  CoverPoint& arguments_;
  CoverPoint& results_;
  CoverPoint& quadrants_;
  CoverPoint& planes_;
  std::array<CoverPoint*, mode(kSin) + 1> rows_{};
};

}  // namespace

std::unique_ptr<UnitBench> sfu_bench(Coverage& coverage) {
  return std::make_unique<SfuBench>(coverage);
}

}  // namespace warpglass::benches
