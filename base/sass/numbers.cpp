#include "base/sass/numbers.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>

#include "base/sass/tokens.h"
#include "base/support/half.h"

namespace warpglass::sass {
namespace {

using isa::Type;

std::uint16_t half_bits(double value) {
  const unsigned sign = std::signbit(value) ? 0x8000 : 0;
  if (std::isnan(value)) return sign | 0x7e00;
  if (std::abs(value) >= 65520) return sign | 0x7c00;
  // The leading 1 of the rounded significand carries into the exponent's field.
  const int exponent = std::ilogb(std::max(std::abs(value), 0x1p-14));
  const auto significand = unsigned(std::nearbyint(std::ldexp(std::abs(value), 10 - exponent)));
  return sign | ((unsigned(exponent + 14) << 10) + significand);
}

template <typename Float>
Float read_float(std::string_view literal) {
  Float value = 0;
  const char* const end = literal.data() + literal.size();
  const auto [stop, error] = std::from_chars(literal.data(), end, value);
  if (stop != end) throw Mistake("`{}` is not a number", literal);
  if (error != std::errc())
    throw Mistake("{} is outside the range of FP{}", literal, 8 * sizeof value);
  return value;
}

std::uint64_t decimal_float(std::string_view literal, Type type) {
  if (type == Type::kF32) return std::bit_cast<std::uint32_t>(read_float<float>(literal));
  const auto value = read_float<double>(literal);
  if (type == Type::kF64) return std::bit_cast<std::uint64_t>(value);
  const std::uint64_t half = half_bits(value);
  if (const float rounded = half_value(half);
      std::isinf(rounded) != std::isinf(value) || (rounded == 0) != (value == 0)) {
    throw Mistake("{} is outside the range of FP16", literal);
  }
  return type == Type::kF16x2 ? half << 16 | half : half;
}

}  // namespace

bool is_number(std::string_view token) {
  if (token.starts_with('.')) token.remove_prefix(1);
  return token == "INF" || token == "NAN" ||
         (!token.empty() && std::isdigit(static_cast<unsigned char>(token[0])) != 0);
}

bool is_pattern(std::string_view token) {
  return token.starts_with('0') && token.substr(1, 1).find_first_of("xXbB") == 0;
}

std::optional<std::uint64_t> whole_number(std::string_view token) {
  const int base = !is_pattern(token) ? 10 : std::toupper(token[1]) == 'X' ? 16 : 2;
  if (base != 10) token.remove_prefix(2);
  std::uint64_t value = 0;
  const auto [stop, error] =
      std::from_chars(token.data(), token.data() + token.size(), value, base);
  if (error != std::errc() || stop != token.data() + token.size()) return std::nullopt;
  return value;
}

std::uint64_t bits_of(std::string_view literal, Type type) {
  const bool is_negative = literal.starts_with('-');
  const std::string_view digits = literal.substr(is_negative ? 1 : 0);
  if (isa::is_float(type) && !is_pattern(digits)) return decimal_float(literal, type);
  if (isa::is_float(type) && is_negative) {
    throw Mistake("`{}`: a float's bits take no sign here", literal);
  }
  const std::optional<std::uint64_t> size = whole_number(digits);
  if (!size || *size > (is_negative ? ones(type) / 2 + 1 : ones(type))) {
    throw Mistake("`{}` is not an integer of {} bits", literal, 8 * isa::bytes_of(type));
  }
  return (is_negative ? -*size : *size) & ones(type);
}

std::uint64_t float_bits(double value, Type type) {
  if (type == Type::kF16) return half_bits(value);
  if (type == Type::kF32) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  return std::bit_cast<std::uint64_t>(value);
}

double float_value(std::uint64_t bits, Type type) {
  if (type == Type::kF16) return half_value(bits);
  if (type == Type::kF32) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  return std::bit_cast<double>(bits);
}

std::string describe(std::uint64_t bits, Type type) {
  const unsigned unused = 64 - 8 * isa::bytes_of(type);
  const std::string value =
      type == Type::kF64     ? fmt::format("{}", float_value(bits, type))
      : isa::is_float(type)  ? fmt::format("{}", static_cast<float>(float_value(bits, type)))
      : isa::is_signed(type) ? std::to_string(static_cast<std::int64_t>(bits << unused) >> unused)
                             : std::to_string(bits);
  return fmt::format("{} (0x{:0{}x})", value, bits, 2 * isa::bytes_of(type));
}

}  // namespace warpglass::sass
