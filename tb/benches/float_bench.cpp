// The bench of the FP32, FP64 and FP16 units, which differ only in their format.
#include <algorithm>
#include <array>

#include "tb/benches/float_coverage.h"
#include "tb/benches/float_stimulus.h"
#include "tb/benches/unit_bench.h"
#include "tb/benches/values.h"

namespace warpglass::benches {
namespace {

using enum isa::Opcode;

enum class Kind { kAdd, kMultiply, kMultiplyAdd, kCompare };

Kind kind_of(isa::Opcode opcode) {
  if (opcode == FADD || opcode == DADD || opcode == HADD2) return Kind::kAdd;
  if (opcode == FMUL || opcode == DMUL || opcode == HMUL2) return Kind::kMultiply;
  if (opcode == FFMA || opcode == DFMA || opcode == HFMA2) return Kind::kMultiplyAdd;
  return opcode == FMAD ? Kind::kMultiplyAdd : Kind::kCompare;
}

class FloatBench : public LaneBench {
 public:
  FloatBench(isa::Type type, Coverage& coverage)
      : format_(format_of(type)),
        packed_(type == isa::Type::kF16x2),
        operands_(coverage.add("a by b", kClassNames, kClassNames)),
        multiply_add_(coverage.add("multiply-add", kClassNames, {"addend", "result"})),
        rounding_(coverage, packed_ ? std::vector<std::string>{"rn"} : kRoundNames),
        alignment_(coverage.add("addend against product",
                                {"wholly below", "in the low half", "in the high half", "level",
                                 "above", "wholly above"},
                                {"same sign", "opposite sign"})),
        cancellation_(coverage.add("bits cancelled", {"none", "one", "some", "half or more", "all"},
                                   {"add", "fma"})),
        order_(coverage.add("comparison", {"less", "equal", "greater", "unordered", "neighbours",
                                           "zeros of both signs"})) {}

  unsigned weight(isa::Opcode opcode) const override {
    constexpr std::array<unsigned, 4> kByKind = {4, 4, 12, 1};
    return opcode == FMAD ? 3 : kByKind[isa::mode(kind_of(opcode))];
  }

  std::vector<std::uint64_t> corners(isa::Operation, unsigned) const override {
    std::vector<std::uint64_t> values = float_corners(format_);
    if (packed_) {
      // Each half meets every combination, never the same one as the other half.
      const std::vector<std::uint64_t> high(values.rbegin(), values.rend());
      for (std::size_t i = 0; i < values.size(); ++i) values[i] |= high[i] << 16;
    }
    return values;
  }

 private:
  Case random_case(isa::Operation operation, Random& random) const override {
    const Case low = random_numbers(kind_of(operation.opcode), random);
    if (!packed_) return low;
    const Case high = random_numbers(kind_of(operation.opcode), random);
    return {high.a << 16 | low.a, high.b << 16 | low.b, high.c << 16 | low.c};
  }

  Case random_numbers(Kind kind, Random& random) const {
    switch (kind) {
      case Kind::kAdd: return random_sum(random, format_);
      case Kind::kMultiply: return random_product(random, format_);
      case Kind::kMultiplyAdd: return random_multiply_add(random, format_);
      case Kind::kCompare: break;
    }
    return random_comparison(random, format_);
  }

  void sample_case(isa::Operation operation, const Case& in, Answer out) override {
    const isa::Modifiers mods = operation.mods;
    const Kind kind = kind_of(operation.opcode);
    for (unsigned shift = 0; shift <= (packed_ ? 16 : 0); shift += 16) {
      const std::uint64_t a = with_sign(in.a >> shift, mods.abs_a, mods.neg_a);
      const std::uint64_t b = with_sign(in.b >> shift, mods.abs_b, mods.neg_b);
      const std::uint64_t c = with_sign(in.c >> shift, false, mods.neg_c);
      operands_.hit(format_.classify(a), format_.classify(b));
      if (kind == Kind::kMultiplyAdd) {
        multiply_add_.hit(format_.classify(c), 0);
        multiply_add_.hit(format_.classify(out.d >> shift), 1);
      }
      if (kind == Kind::kCompare) {
        sample_order(a, b);
      } else if (!mods.ftz && !mods.sat && operation.opcode != FMAD) {
        // Those three would hide the rounding, so they earn no bin.
        sample_arithmetic(kind, mods.round,
                          kind == Kind::kAdd ? Case{a, format_.one(), b} : Case{a, b, c});
      }
    }
  }

  std::uint64_t with_sign(std::uint64_t x, bool absolute, bool negate) const {
    x = absolute ? format_.magnitude(x) : x & ones(format_.width());
    return negate ? x ^ format_.sign_bit() : x;
  }

  // Of a * b + c.
  void sample_arithmetic(Kind kind, isa::Round round, const Case& in) {
    if (!format_.is_finite(in.a) || !format_.is_finite(in.b) || !format_.is_finite(in.c)) return;
    const Exact product = Exact::of(format_, in.a) * Exact::of(format_, in.b);
    const Exact addend = Exact::of(format_, in.c);
    const Exact sum = product + addend;
    rounding_.sample(format_, sum, round);
    if (product.is_zero() || addend.is_zero()) return;

    const int precision = format_.precision();
    const bool subtracts = product.negative != addend.negative;
    alignment_.hit(bucket(addend.exponent() - product.exponent(),
                          {1 - 2 * precision, 1 - precision, -1, 2, precision + 2}),
                   subtracts);
    if (!subtracts) return;
    const int leading = std::max(product.exponent(), addend.exponent());
    const int cancelled = sum.is_zero() ? 3 * precision : leading - sum.exponent();
    cancellation_.hit(bucket(cancelled, {1, 2, precision / 2, 3 * precision}), kind != Kind::kAdd);
  }

  void sample_order(std::uint64_t a, std::uint64_t b) {
    enum Order { kLess, kEqual, kGreater, kUnordered, kNeighbours, kZeros };
    if (format_.is_nan(a) || format_.is_nan(b)) return order_.hit(kUnordered);
    const Exact difference = Exact::of(format_, a) + -Exact::of(format_, b);
    order_.hit(difference.is_zero() ? kEqual : (difference.negative ? kLess : kGreater));
    order_.hit_if(a + 1 == b || b + 1 == a, kNeighbours);
    order_.hit_if(difference.is_zero() && a != b, kZeros);
  }

  FloatFormat format_;
  bool packed_;
  CoverPoint& operands_;
  CoverPoint& multiply_add_;
  RoundingCoverage rounding_;
  CoverPoint& alignment_;
  CoverPoint& cancellation_;
  CoverPoint& order_;
};

}  // namespace

std::unique_ptr<UnitBench> float_bench(isa::Type type, Coverage& coverage) {
  return std::make_unique<FloatBench>(type, coverage);
}

}  // namespace warpglass::benches
