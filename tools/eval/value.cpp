#include "tools/eval/value.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <cfenv>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "base/support/errors.h"
#include "tb/golden/rounding.h"

namespace warpglass::eval {
namespace {

using benches::FloatFormat;
using benches::ones;
using Kind = ValueType::Kind;

std::size_t digits_of(ValueType type) { return (type.width + 3) / 4; }

template <typename Number>
bool parse_whole(std::string_view text, Number& number, int base) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base);
  return error == std::errc{} && end == text.data() + text.size();
}

bool has_hex_prefix(std::string_view text) {
  return text.starts_with("0x") || text.starts_with("0X");
}

[[noreturn]] void refuse_operand(std::string_view text, ValueType type) {
  throw InputError(
      "{:?} is not a value of type {}: give a decimal number in its range, or the bit "
      "pattern as {} hexadecimal digits or after 0x",
      text, type.name(), digits_of(type));
}

// Either reading of the bits is welcome in either type, so -1 is all ones.
std::uint64_t parse_integer(std::string_view text, ValueType type) {
  const bool negative = text.starts_with('-');
  const std::uint64_t limit = negative ? benches::bit(type.width - 1) : ones(type.width);
  std::uint64_t magnitude = 0;
  if (!parse_whole(text.substr(negative || text.starts_with('+') ? 1 : 0), magnitude, 10) ||
      magnitude > limit) {
    refuse_operand(text, type);
  }
  return (negative ? -magnitude : magnitude) & ones(type.width);
}

double read_double(const std::string& text, int direction) {
  std::fesetround(direction);
  const double value = std::strtod(text.c_str(), nullptr);
  std::fesetround(FE_TONEAREST);
  return value;
}

// The nearest number of the type.
std::uint64_t parse_float(const std::string& text, ValueType type) {
  char* end = nullptr;
  const auto nearest = std::bit_cast<std::uint64_t>(std::strtod(text.c_str(), &end));
  if (text.empty() || *end != '\0') refuse_operand(text, type);
  const FloatFormat format = type.format();
  if (format == benches::kFp64) return nearest;

  const std::uint64_t sign = format.zero(benches::kFp64.is_negative(nearest));
  if (benches::kFp64.is_nan(nearest)) return sign | ones(format.width() - 1);
  if (benches::kFp64.is_infinite(nearest)) return sign | format.infinity();

  // Of the two doubles around it, the odd one rounds as the decimal itself would.
  const auto below = std::bit_cast<std::uint64_t>(read_double(text, FE_DOWNWARD));
  const auto above = std::bit_cast<std::uint64_t>(read_double(text, FE_UPWARD));
  const std::uint64_t odd = (below & 1) != 0 ? below : above;
  return golden::round_to_format(format, golden::exact_value(benches::kFp64, odd), {});
}

// The fewest digits that name the number, but all those of a whole one: 2^32 is not 4294967300.
std::string float_text(std::uint64_t bits, FloatFormat format) {
  const long double number = number_of(bits, format);
  const bool whole = number == std::trunc(number) && std::fabs(number) < 1e16;
  return format == benches::kFp64 || whole ? fmt::format("{}", static_cast<double>(number))
                                           : fmt::format("{}", static_cast<float>(number));
}

}  // namespace

std::optional<ValueType> ValueType::named(std::string_view name) {
  if (name == "pred") return ValueType{Kind::kPredicate, 1};
  if (name == "f16x2") return ValueType{Kind::kHalfPair, 32};
  const std::size_t letter = std::string_view("busf").find(name.substr(0, 1));
  int width = 0;
  if (name.empty() || letter > 3 || !parse_whole(name.substr(1), width, 10)) return std::nullopt;
  return ValueType{static_cast<Kind>(letter + 1), width};
}

std::string ValueType::name() const {
  if (kind == Kind::kPredicate) return "pred";
  if (kind == Kind::kHalfPair) return "f16x2";
  return fmt::format("{}{}", " busf"[static_cast<int>(kind)], width);
}

FloatFormat ValueType::format() const {
  if (kind == Kind::kHalfPair || width == 16) return benches::kFp16;
  return width == 32 ? benches::kFp32 : benches::kFp64;
}

std::uint64_t parse_bits(std::string_view text, ValueType type) {
  std::uint64_t bits = 0;
  if (!parse_whole(text.substr(has_hex_prefix(text) ? 2 : 0), bits, 16) ||
      bits > ones(type.width)) {
    throw InputError("{:?} is not a hexadecimal bit pattern of type {}", text, type.name());
  }
  return bits;
}

std::uint64_t parse_operand(std::string_view text, ValueType type) {
  const bool all_hex =
      std::ranges::all_of(text, [](unsigned char c) { return std::isxdigit(c) != 0; });
  const bool hex_float = type.is_float() && text.find_first_of("pP") != std::string_view::npos;
  if ((has_hex_prefix(text) && !hex_float) || (all_hex && text.size() == digits_of(type))) {
    return parse_bits(text, type);
  }
  // PTX's own literals: 0f3f800000 and 0d3ff0000000000000.
  if (all_hex && type.is_float() && text.size() == digits_of(type) + 2 && text[0] == '0' &&
      std::tolower(text[1]) == (type.width == 64 ? 'd' : 'f')) {
    return parse_bits(text.substr(2), type);
  }
  if (!type.is_float()) return parse_integer(text, type);
  const std::uint64_t bits = parse_float(std::string(text), type);
  return type.kind == Kind::kHalfPair ? bits << 16 | bits : bits;
}

std::string bits_text(std::uint64_t bits, ValueType type) {
  return fmt::format("{:0{}x}", bits, digits_of(type));
}

std::string describe(std::uint64_t bits, ValueType type) {
  std::string number;
  switch (type.kind) {
    case Kind::kPredicate: number = bits != 0 ? "true" : "false"; break;
    case Kind::kSigned:
      number = std::to_string(static_cast<std::int64_t>(benches::extended(bits, type.width, true)));
      break;
    case Kind::kFloat: number = float_text(bits, type.format()); break;
    case Kind::kHalfPair:
      number = fmt::format("high {}, low {}", float_text(bits >> 16, type.format()),
                           float_text(bits & ones(16), type.format()));
      break;
    case Kind::kBits:
    case Kind::kUnsigned: number = std::to_string(bits);
  }
  return fmt::format("{} ({})", bits_text(bits, type), number);
}

long double number_of(std::uint64_t bits, FloatFormat format) {
  if (format.is_nan(bits)) return NAN;
  const long double magnitude = format.is_infinite(bits)
                                    ? INFINITY
                                    : std::ldexp(static_cast<long double>(format.significand(bits)),
                                                 format.exponent(bits) - format.fraction_bits);
  return format.is_negative(bits) ? -magnitude : magnitude;
}

}  // namespace warpglass::eval
