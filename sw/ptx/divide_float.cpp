// Correctly rounded division and square root.
//
// The fast path makes an estimate from the SFU's seed, and corrects it by remainder * slope. It
// does so twice, with a slope that is surely too small and one that is surely too large. The true
// result lies between the two, so where they round alike, that is the answer. The slow path takes
// the few other cases, and the special and tiny operands: it works a bit at a time, in integers.
#include "sw/ptx/divide.h"

namespace warpglass::ptx {
namespace {

using isa::Round;
using isa::SfuMode;

// A positive number: significand * 2^(exponent - bias - fraction bits), with the leading bit set.
struct Unpacked {
  Value exponent, significand;
};

// One third-order step. With e = 1 - x * seed^2, 1/sqrt(x) is near seed * (1 + e * (1/2 + 3e/8)).
Value rsqrt_series(Builder& b, const Value& error) {
  constexpr std::uint64_t kThreeEighths = std::bit_cast<std::uint64_t>(0.375);
  return b.op(Opcode::DFMA, Modifiers{}, error, kThreeEighths, kDouble.power_of_two(-1));
}

Value apply_series(Builder& b, const Value& value, const Value& error, const Value& series) {
  return b.op(Opcode::DFMA, Modifiers{}, series, b.op(Opcode::DMUL, Modifiers{}, value, error),
              value);
}

class Expansion {
 public:
  Expansion(Builder& builder, const Format& format, Modifiers mods)
      : b_(builder), f_(format), mods_(mods) {}

  Value divide(const Value& x, const Value& y) {
    const bool is_reciprocal = x.literal() == f_.one();
    const Value slope = reciprocal(y);
    const Value estimate = is_reciprocal ? slope : b_.op(f_.multiply, Modifiers{}, x, slope);
    const Value remainder = b_.op(f_.fma, Modifiers{.neg_a = 1}, y, estimate, x);
    Word usable = is_reciprocal ? kTrue : is_large_enough(x, kTrue);
    if (mods_.ftz) usable = is_large_enough(estimate, usable);
    return correct(estimate, remainder, slope, 0, usable, [&] { return slow_divide(x, y); });
  }

  Value root(const Value& x) {
    const Value seed = is_double()
                           ? double_seed(b_, SfuMode::kRsqrt64, x)
                           : b_.op(Opcode::MUFU, Modifiers{.mode = isa::mode(SfuMode::kRsqrt)}, x);
    Value slope = seed, estimate = b_.op(f_.multiply, Modifiers{}, x, seed);
    if (is_double()) {  // both are short by the same factor, and are refined side by side
      const Value error = b_.op(f_.fma, Modifiers{.neg_a = 1}, estimate, seed, f_.one());
      const Value series = rsqrt_series(b_, error);
      estimate = apply_series(b_, estimate, error, series);
      slope = apply_series(b_, seed, error, series);
    }
    const Value remainder = b_.op(f_.fma, Modifiers{.neg_a = 1}, estimate, estimate, x);
    return correct(estimate, remainder, slope, -1, is_large_enough(x, kTrue),
                   [&] { return slow_root(x); });
  }

 private:
  bool is_double() const { return f_.words() == 2; }
  Value constant(std::uint64_t bits) const { return Value(bits).resized(f_.words()); }
  unsigned top_shift() const { return 32 * (f_.words() - 1); }

  Value reciprocal(const Value& y) {
    if (!is_double()) return b_.op(Opcode::MUFU, Modifiers{.mode = isa::mode(SfuMode::kRcp)}, y);
    Value slope = double_seed(b_, SfuMode::kRcp64, y);
    for (unsigned newton_step = 0; newton_step < 2; ++newton_step) {
      const Value error = b_.op(f_.fma, Modifiers{.neg_a = 1}, y, slope, f_.one());
      slope = b_.op(f_.fma, Modifiers{}, slope, error, slope);
    }
    return slope;
  }

  // Is x so far above the subnormals that its remainder cannot underflow? The top word of an FP64
  // value orders as an FP32 value does.
  Word is_large_enough(const Value& x, Word also) {
    const std::uint64_t least = f_.power_of_two(int(f_.fraction_bits) + 5 - f_.bias());
    return b_.test(Opcode::FSETP, Modifiers{.abs_a = 1, .compare = Compare::kGe}, x.top(),
                   least >> top_shift(), also);
  }

  // The true slope is near `slope` * 2^scale. One that is zero or infinite turns into NaN here.
  Value correct(const Value& estimate, const Value& remainder, const Value& slope, int scale,
                Word usable, const std::function<Value()>& slow) {
    const int margin = is_double() ? 2 : 32;  // in units of the top word: about 2^-19
    const auto bound = [&](int change) {
      Value moved = slope;
      moved[f_.words() - 1] =
          b_.add(slope.top(), scale * int(f_.least_normal() >> top_shift()) + change)[0];
      return b_.op(f_.fma, Modifiers{.round = mods_.round}, remainder, moved, estimate);
    };
    const Value low = bound(-margin);
    const Word agree =
        b_.test(f_.compare, Modifiers{.compare = Compare::kEq}, low, bound(margin), usable);
    return b_.unless_rarely(!agree, low, slow);
  }

  Value flushed(const Value& x) {
    return mods_.ftz ? b_.op(f_.multiply, Modifiers{.ftz = 1}, x, f_.one()) : x;
  }

  // Neither zero, infinite nor NaN. With `any_sign` false it must also be positive.
  Word is_ordinary(const Value& x, bool any_sign, Word also) {
    also = b_.test(f_.compare, Modifiers{.abs_a = any_sign, .compare = Compare::kGt}, x, 0, also);
    return b_.test(f_.compare, Modifiers{.abs_a = any_sign, .compare = Compare::kLt}, x,
                   f_.infinity(), also);
  }

  Value slow_divide(Value x, Value y) {
    x = flushed(x);
    y = flushed(y);
    // If either is special, x / y is x times y with zero and infinity exchanged.
    const Word y_ordinary = is_ordinary(y, true, kTrue);
    const Word exchange =
        b_.test(f_.compare, Modifiers{.compare = Compare::kNum}, y, y, !y_ordinary);
    const Value factor = b_.select(exchange, b_.bit_xor(y, f_.infinity()), y);
    const Value special =
        b_.op(f_.multiply, Modifiers{}, factor, x);  // an FP64 NaN comes from x first
    return b_.unless(is_ordinary(x, true, y_ordinary), special, [&] {
      const Word negative = b_.compare(Compare::kLt, b_.bit_xor(x.top(), y.top()), 0, true);
      const Unpacked top = unpack(x);
      const Unpacked bottom = unpack(y);
      const Word is_less = b_.compare(Compare::kLt, top.significand, bottom.significand);
      const Value shift = b_.select(is_less, immediate(1), 0);
      const Value exponent = b_.subtract(b_.subtract(top.exponent, shift), bottom.exponent);
      const Value digits = restore(b_.shift_left(top.significand, shift),
                                   [&](const Value&, const Value&) { return bottom.significand; });
      return pack(negative, b_.add(exponent, f_.bias()), digits);
    });
  }

  Value slow_root(Value x) {
    x = flushed(x);
    const Word negative = b_.test(f_.compare, Modifiers{.compare = Compare::kLt}, x, 0);
    // Zero, infinity and NaN are their own roots. Infinity times zero makes the invalid result.
    const Value first = b_.select(negative, f_.infinity(), x);
    const Value special =
        b_.op(f_.multiply, Modifiers{}, first, b_.select(negative, 0, constant(f_.one())));
    return b_.unless(is_ordinary(x, false, kTrue), special, [&] {
      const Unpacked number = unpack(x);
      const Value twice_exponent = b_.add(number.exponent, f_.bias());
      const Value shift = b_.add(b_.bit_and(twice_exponent, 1), 1);
      const Value digits = restore(
          b_.shift_left(number.significand, shift),
          [&](const Value& root, const Value& bit) { return b_.add(b_.add(root, root), bit); });
      return pack(kFalse, b_.shift_right(twice_exponent, 1), digits);
    });
  }

  Unpacked unpack(const Value& x) {
    const Value magnitude = b_.bit_and(x, f_.sign() - 1);
    const Value shift =
        b_.maximum(b_.subtract(b_.leading_zeros(magnitude), f_.exponent_bits), 0, true);
    const Value normal = b_.shift_left(magnitude, shift);
    const Value field = b_.shift_right(normal.top(), f_.fraction_bits - top_shift());
    return {b_.subtract(field, shift),
            b_.bit_or(b_.bit_and(normal, f_.least_normal() - 1), f_.least_normal())};
  }

  // Restoring division: the significand and a guard bit, and then a sticky bit. `trial` gives what
  // setting the next bit takes from the remainder.
  Value restore(const Value& start, const std::function<Value(const Value&, const Value&)>& trial) {
    const Value remainder = b_.variable(start);
    const Value digits = b_.variable(constant(0));
    const Value bit = b_.variable(constant(2 * f_.least_normal()));
    b_.repeat([&] {
      const Value rest = b_.read(remainder);
      const Value so_far = b_.read(digits);
      const Value cost = trial(so_far, b_.read(bit));
      const Word fits = b_.compare(Compare::kGe, rest, cost);
      b_.write(digits, b_.select(fits, b_.bit_or(so_far, b_.read(bit)), so_far));
      b_.write(remainder, b_.shift_left(b_.select(fits, b_.subtract(rest, cost), rest), 1));
      b_.write(bit, b_.shift_right(b_.read(bit), 1));
      return b_.compare(Compare::kNe, b_.read(bit), 0);
    });
    const Value shifted = b_.shift_left(b_.read(digits), 1);
    return with_sticky(shifted, b_.compare(Compare::kNe, b_.read(remainder), 0));
  }

  Value with_sticky(const Value& digits, Word inexact) {
    return b_.bit_or(digits, b_.select(inexact, 1, 0));
  }

  Value pack(Word negative, const Value& exponent, Value digits) {
    if (!mods_.ftz) {  // a subnormal result loses digits before it is rounded
      const Value shift = b_.maximum(b_.subtract(1, exponent), 0, true);
      const Value kept = b_.shift_right(digits, shift);
      digits = with_sticky(kept, b_.compare(Compare::kNe, b_.shift_left(kept, shift), digits));
    }
    Word away = mods_.round == Round::kZero ? kFalse : kTrue;
    if (mods_.round == Round::kDown) away = negative;
    if (mods_.round == Round::kUp) away = !negative;
    const Value increment = mods_.round == Round::kNearest
                                ? b_.add(b_.extract(digits[0], 2, 1, false), 1).resized(f_.words())
                                : b_.select(away, 3, 0);
    const Value rounded = b_.shift_right(b_.add(digits, increment), 2);
    // The significand's leading bit adds one to the exponent field, and so does a carry out of it.
    const Value in_range =
        b_.minimum(b_.maximum(exponent, mods_.ftz ? 0 : 1, true), 2 * f_.bias() + 1, true);
    const Value field =
        b_.shift_left(b_.subtract(in_range, 1).resized(f_.words()), f_.fraction_bits);
    Value bits = b_.add(field, rounded);
    bits = b_.minimum(bits, b_.select(away, f_.infinity(), f_.infinity() - 1), false);
    if (mods_.ftz) {
      const Word tiny = b_.compare(Compare::kLt, exponent, 0, true);
      const Word subnormal = b_.compare(Compare::kLt, bits, f_.least_normal());
      bits = b_.select(b_.combine(isa::Combine::kOr, subnormal, tiny), 0, bits);
    }
    return b_.bit_or(bits, b_.select(negative, f_.sign(), 0));
  }

  Builder& b_;
  const Format& f_;
  Modifiers mods_;
};

}  // namespace

Value double_seed(Builder& b, SfuMode function, const Value& x) {
  return {immediate(0), b.op(Opcode::MUFU, Modifiers{.mode = isa::mode(function)}, x[1])[0]};
}

Value refine_rsqrt(Builder& b, const Value& x, const Value& seed) {
  const Value square = b.op(Opcode::DMUL, Modifiers{}, seed, seed);
  const Value error = b.op(Opcode::DFMA, Modifiers{.neg_a = 1}, x, square, kDouble.one());
  return apply_series(b, seed, error, rsqrt_series(b, error));
}

Value divide_floats(Builder& b, const Format& format, Modifiers mods, const Value& x,
                    const Value& y) {
  return Expansion(b, format, mods).divide(x, y);
}

Value square_root(Builder& b, const Format& format, Modifiers mods, const Value& x) {
  return Expansion(b, format, mods).root(x);
}

}  // namespace warpglass::ptx
