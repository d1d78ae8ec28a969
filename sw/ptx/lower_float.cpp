// Rules for floating-point arithmetic and the SFU's functions.
#include <numbers>

#include "sw/ptx/context.h"
#include "sw/ptx/divide.h"

namespace warpglass::ptx {
namespace {

using isa::SfuMode;

Modifiers take_rounding(Context& c, Type type) {
  const bool is_half = &format_of(type) == &kHalf;
  return Modifiers{.round = isa::Round{c.take_any(is_half ? "rn" : "rn rz rm rp").value_or(0)},
                   .ftz = c.take_ftz(type)};
}

// ptxas may fuse a product and a sum, unless one of them names a rounding mode.
bool may_fuse(const Context& c, Type type) {
  return c.frame().linkage().program().fuses && !(type == kF32 && c.imitates_unfused_chip()) &&
         std::ranges::none_of(c.statement().modifiers,
                              [](std::string_view each) { return each.starts_with('r'); });
}

// add, sub, mul, fma and mad.
void arithmetic(Context& c) {
  const Type type = c.take_type();
  const Format& format = format_of(type);
  Modifiers mods = take_rounding(c, type);
  mods.sat = type != kF64 && c.take("sat");
  mods.neg_b = c.opcode() == "sub";
  const Value x = c.source(1, type);
  const Value y = c.source(2, type);
  if (c.opcode() != "fma" && c.opcode() != "mad") {
    Instruction& in =
        c.builder().emit(c.opcode() == "mul" ? format.multiply : format.add, mods, x, y);
    in.may_fuse = may_fuse(c, type);
    return c.result(Value(in.d), type);
  }
  const Value z = c.source(3, type);
  if (type == kF32 && mods.round == isa::Round::kNearest && c.imitates_unfused_chip()) {
    return c.result(c.builder().op(Opcode::FMAD, Modifiers{.sat = mods.sat}, x, y, z), type);
  }
  c.result(c.builder().op(format.fma, mods, x, y, z), type);
}

// neg and abs add -0, and so treat NaN as arithmetic does.
void change_sign(Context& c) {
  const Type type = c.take_type();
  const bool negates = c.opcode() == "neg";
  const Modifiers mods{.ftz = c.take_ftz(type), .neg_a = negates, .neg_b = 1, .abs_a = !negates};
  c.result(c.builder().op(format_of(type).add, mods, c.source(1, type), 0), type);
}

void order(Context& c) {
  const Type type = c.take_type();
  const Opcode opcode = c.opcode() == "min" ? format_of(type).minimum : format_of(type).maximum;
  const Value x = c.source(1, type);
  c.result(c.builder().op(opcode, Modifiers{.ftz = c.take_ftz(type)}, x, c.source(2, type)), type);
}

void copy_sign(Context& c) {
  const Type type = c.take_one("f32 f64") == 0 ? kF32 : kF64;
  const Value sign = c.source(1, type);
  Value result = c.source(2, type);
  result[result.size - 1] = c.builder().insert(result.top(), 0, 31, sign.top())[0];
  c.result(result, type);
}

// The SFU flushes subnormals. Without .ftz, operands and results are scaled round it.
class Approximation {
 public:
  Approximation(Context& c, bool ftz) : b_(c.builder()), target_(c.target()), ftz_(ftz) {}

  Value of(SfuMode function, const Value& x) {
    if (ftz_ || function >= SfuMode::kSin) return unit(function, x);
    if (function == SfuMode::kRcp) {
      const Value scale = divisor_scale(x, true);
      return multiply(unit(function, multiply(x, scale)), scale);
    }
    const bool is_ex2 = function == SfuMode::kEx2;
    const Word small =
        is_ex2 ? b_.test(Opcode::FSETP, Modifiers{.compare = Compare::kLt}, x, bits(-126))
               : is_subnormal(x);
    const Value y = unit(
        function, b_.unless(small, x, [&] { return multiply(x, bits(is_ex2 ? 0.5F : 0x1p24F)); }));
    return b_.unless(small, y, [&] {
      if (function == SfuMode::kLg2) return b_.op(Opcode::FADD, Modifiers{}, y, bits(-24));
      return multiply(y, is_ex2 ? y : bits(function == SfuMode::kSqrt ? 0x1p-12F : 0x1p12F));
    });
  }

  Value divide(Value x, Value y, bool full_range, bool may_fuse) {
    if (!ftz_ || full_range) {
      const Value scale = divisor_scale(y, full_range);
      x = multiply(x, scale);
      y = multiply(y, scale);
    }
    Instruction& in = b_.emit(Opcode::FMUL, Modifiers{.ftz = ftz_}, x, unit(SfuMode::kRcp, y));
    in.may_fuse = may_fuse;
    return in.d;
  }

  // Chips before Turing have no such function in the SFU. Near zero it is x - x^3 / 3.
  Value hyperbolic_tangent(const Value& x) {
    const auto fma = [&](const Value& y, float factor, float addend) {
      return b_.op(Opcode::FFMA, Modifiers{}, y, bits(factor), bits(addend));
    };
    const Value power = unit(SfuMode::kEx2, multiply(x, bits(2 * std::numbers::log2e_v<float>)));
    const Value far = fma(unit(SfuMode::kRcp, fma(power, 1, 1)), -2, 1);
    const Value near = multiply(x, fma(multiply(x, x), -1.0F / 3, 1));
    const Modifiers less{.abs_a = 1, .compare = Compare::kLt};
    return b_.select(b_.test(Opcode::FSETP, less, x, bits(0.125F)), near, far);
  }

 private:
  static Value bits(float number) { return immediate(std::bit_cast<std::uint32_t>(number)); }

  Value multiply(const Value& x, const Value& y) {
    return b_.op(Opcode::FMUL, Modifiers{.ftz = ftz_}, x, y);
  }

  Word is_subnormal(const Value& x) {
    return b_.test(Opcode::FSETP, Modifiers{.abs_a = 1, .compare = Compare::kLt}, x,
                   kSingle.least_normal());
  }

  // The power of two that makes both y and its reciprocal normal.
  Value divisor_scale(const Value& y, bool full_range) {
    const Value scale = ftz_ ? bits(1) : b_.select(is_subnormal(y), bits(0x1p24F), bits(1));
    if (!full_range) return scale;
    const Word huge =
        b_.test(Opcode::FSETP, Modifiers{.abs_a = 1, .compare = Compare::kGt}, y, bits(0x1p126F));
    return b_.select(huge, bits(0.25F), scale);
  }

  Value unit(SfuMode function, const Value& x) {
    if (function == SfuMode::kSqrt && !target_.sfu_sqrt) {
      return unit(SfuMode::kRcp, unit(SfuMode::kRsqrt, x));
    }
    if (target_.sfu_fixed_angle && function == SfuMode::kSin) function = SfuMode::kSinFixed;
    if (target_.sfu_fixed_angle && function == SfuMode::kCos) function = SfuMode::kCosFixed;
    return b_.op(Opcode::MUFU, Modifiers{.mode = isa::mode(function)}, x);
  }

  Builder& b_;
  const isa::Target& target_;
  bool ftz_;
};

Value approximate_double(Context& c, SfuMode function, const Value& x) {
  Builder& b = c.builder();
  require(function == SfuMode::kRcp || function == SfuMode::kRsqrt);
  if (c.take("ftz")) {
    return double_seed(b, function == SfuMode::kRcp ? SfuMode::kRcp64 : SfuMode::kRsqrt64, x);
  }
  require(function == SfuMode::kRsqrt);
  const Word small = b.test(Opcode::DSETP, Modifiers{.abs_a = 1, .compare = Compare::kLt}, x,
                            kDouble.least_normal());
  const Value scaled =
      b.op(Opcode::DMUL, Modifiers{}, x, b.select(small, kDouble.power_of_two(54), kDouble.one()));
  const Value seed = double_seed(b, SfuMode::kRsqrt64, scaled);
  const Value refined = refine_rsqrt(b, scaled, seed);
  const Word special = b.test(Opcode::DSETP, Modifiers{.compare = Compare::kNan}, refined, refined);
  const Value y = b.select(special, seed, refined);
  return b.unless(small, y,
                  [&] { return b.op(Opcode::DMUL, Modifiers{}, y, kDouble.power_of_two(27)); });
}

// tanh.approx, and ex2.approx of halves, which are computed in FP32.
void turing_function(Context& c) {
  Builder& b = c.builder();
  c.take_one("approx");
  const Type type = c.take_type();
  require(type.is_float() && type != kF64);
  const auto of = [&](const Value& x) {
    if (c.opcode() == "ex2") return Approximation(c, true).of(SfuMode::kEx2, x);
    return Approximation(c, false).hyperbolic_tangent(x);
  };
  const Word source = c.source(1, type)[0];
  if (type == kF32) return c.result(of(source), type);
  Value result = immediate(0);
  for (unsigned position = 0; position < type.bits; position += 16) {
    const Value x = b.op(Opcode::F2F, Modifiers{.type = isa::Type::kF32, .from = isa::Type::kF16},
                         b.shift_right(source, position));
    const Value y =
        b.op(Opcode::F2F, Modifiers{.type = isa::Type::kF16, .from = isa::Type::kF32}, of(x));
    result = b.insert(y[0], position, 16, result[0]);
  }
  c.result(result, type);
}

template <SfuMode kFunction>
void function(Context& c) {
  if (kFunction == SfuMode::kEx2 && std::ranges::count(c.statement().modifiers, "f32") == 0) {
    return turing_function(c);
  }
  const Type type = c.take_one("f32 f64") == 0 ? kF32 : kF64;
  const Format& format = format_of(type);
  const Value x = c.source(1, type);
  if (c.take("approx")) {
    if (type == kF64) return c.result(approximate_double(c, kFunction, x), type);
    return c.result(Approximation(c, c.take_ftz(type)).of(kFunction, x), type);
  }
  require(kFunction == SfuMode::kRcp || kFunction == SfuMode::kSqrt);
  const Modifiers mods = take_rounding(c, type);
  c.result(kFunction == SfuMode::kRcp
               ? divide_floats(c.builder(), format, mods, Value(format.one()).resized(x.size), x)
               : square_root(c.builder(), format, mods, x),
           type);
}

void divide(Context& c) {
  const Type type = c.take_one("f32 f64") == 0 ? kF32 : kF64;
  const Value x = c.source(1, type);
  const Value y = c.source(2, type);
  if (const auto range = type == kF32 ? c.take_any("approx full") : std::nullopt) {
    Approximation approximation(c, c.take_ftz(type));
    return c.result(approximation.divide(x, y, *range == 1, may_fuse(c, type)), type);
  }
  c.result(divide_floats(c.builder(), format_of(type), take_rounding(c, type), x, y), type);
}

// Not in NVIDIA's PTX: `ipa.f32 d, {dx, dy}, {x, y}, c` is a plane at a point, for pixel shaders.
void interpolate(Context& c) {
  c.take_one("f32");
  const Value slopes = c.pack(c.elements(1, 2), kF32), point = c.pack(c.elements(2, 2), kF32);
  c.result(c.builder().op(Opcode::IPA, Modifiers{}, slopes, point, c.source(3, kF32)), kF32);
}

}  // namespace

Rules float_rules() {
  return {{"add", arithmetic},
          {"sub", arithmetic},
          {"mul", arithmetic},
          {"fma", arithmetic},
          {"mad", arithmetic},
          {"neg", change_sign},
          {"abs", change_sign},
          {"min", order},
          {"max", order},
          {"copysign", copy_sign},
          {"div", divide},
          {"ipa", interpolate},
          {"rcp", function<SfuMode::kRcp>},
          {"rsqrt", function<SfuMode::kRsqrt>},
          {"sqrt", function<SfuMode::kSqrt>},
          {"lg2", function<SfuMode::kLg2>},
          {"ex2", function<SfuMode::kEx2>},
          {"tanh", turing_function},
          {"sin", function<SfuMode::kSin>},
          {"cos", function<SfuMode::kCos>}};
}

}  // namespace warpglass::ptx
