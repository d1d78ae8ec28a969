#include "tools/eval/reference.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "tb/benches/exact.h"

namespace warpglass::eval {
namespace {

using benches::Exact;
using benches::Wide;

long double approximately(const Exact& x) {
  const long double magnitude = std::ldexp(static_cast<long double>(x.magnitude), x.scale);
  return x.negative ? -magnitude : magnitude;
}

std::optional<Exact> exactly(long double x) {
  if (!std::isfinite(x)) return std::nullopt;
  int exponent = 0;
  const long double fraction = std::frexp(std::fabs(x), &exponent);
  return Exact{x < 0, static_cast<std::uint64_t>(std::ldexp(fraction, 64)), exponent - 64};
}

std::optional<Exact> exact_operand(std::uint64_t bits, ValueType type, unsigned half) {
  if (!type.is_float()) {
    return Exact::of_integer(bits, type.width, type.kind == ValueType::Kind::kSigned);
  }
  bits >>= 16 * half;
  if (!type.format().is_finite(bits)) return std::nullopt;
  return Exact::of(type.format(), bits);
}

std::optional<Exact> exact_result_of(const std::string& name, const std::vector<Exact>& x) {
  if (name == "cvt" && x.size() == 1) return x[0];
  if (name == "add") return x[0] + x[1];
  if (name == "sub") return x[0] + -x[1];
  if (name == "mul") return x[0] * x[1];
  if (name == "fma" || name == "mad") return x[0] * x[1] + x[2];
  if (name == "dot4") return x[0] * x[4] + x[1] * x[5] + x[2] * x[6] + x[3] * x[7] + x[8];
  const long double a = approximately(x[0]);
  if (name == "div") return exactly(a / approximately(x[1]));
  if (name == "rcp") return exactly(1 / a);
  if (name == "sqrt") return exactly(std::sqrt(a));
  if (name == "rsqrt") return exactly(1 / std::sqrt(a));
  if (name == "lg2") return exactly(std::log2(a));
  if (name == "ex2") return exactly(std::exp2(a));
  if (name == "sin") return exactly(std::sin(a));
  if (name == "cos") return exactly(std::cos(a));
  return std::nullopt;
}

// As C's %a, but with every bit.
std::string hexadecimal(const Exact& x) {
  if (x.is_zero()) return "0x0p+0";
  const int fraction_bits = x.exponent() - x.scale;
  std::string digits;
  for (Wide rest = x.magnitude << 1 << (127 - fraction_bits); rest != 0; rest <<= 4) {
    digits += "0123456789abcdef"[rest >> 124];
  }
  return fmt::format("{}0x1{}{}p{:+}", x.negative ? "-" : "", digits.empty() ? "" : ".", digits,
                     x.exponent());
}

}  // namespace

std::optional<Reference> reference(const Form& form, const Inputs& inputs, std::uint64_t result,
                                   unsigned half) {
  const bool to_whole = form.has("rni") || form.has("rzi") || form.has("rmi") || form.has("rpi");
  if (!form.result.is_float() || to_whole) return std::nullopt;
  std::vector<Exact> operands;
  for (std::size_t i = 0; i < form.operands.size(); ++i) {
    const std::optional<Exact> operand = exact_operand(inputs[i], form.operands[i], half);
    if (!operand) return std::nullopt;
    operands.push_back(*operand);
  }
  const std::optional<Exact> value = exact_result_of(form.mnemonic(), operands);
  const std::optional<Exact> given = exact_operand(result, form.result, half);
  if (!value) return std::nullopt;

  const benches::FloatFormat format = form.result.format();
  const std::string text = fmt::format("{} ({:.19g})", hexadecimal(*value), approximately(*value));
  if (!given) return Reference{text, static_cast<double>(number_of(result >> 16 * half, format))};
  const int least = format.min_exponent();
  Exact error = *given + -*value;
  error.scale -=
      (value->is_zero() ? least : std::max(value->exponent(), least)) - format.fraction_bits;
  return Reference{text, error.is_zero() ? 0 : static_cast<double>(approximately(error))};
}

}  // namespace warpglass::eval
