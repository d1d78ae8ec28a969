#include "sw/debug/values.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>

#include "base/support/errors.h"

namespace warpglass::debug {
namespace {

std::optional<std::uint64_t> whole_number(std::string_view digits, int base) {
  std::uint64_t value = 0;
  const char* end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, value, base);
  return stop == end && error == std::errc() ? std::optional(value) : std::nullopt;
}

float float_of_half(unsigned bits) {
  const int exponent = int(bits >> 10 & 31), fraction = int(bits & 1023);
  const float size = exponent == 31 ? (fraction == 0 ? INFINITY : NAN)
                                    : std::ldexp(float(fraction + (exponent != 0 ? 1024 : 0)),
                                                 std::max(exponent, 1) - 25);
  return (bits >> 15 & 1) != 0 ? -size : size;
}

}  // namespace

std::uint64_t parse_number(std::string_view word, std::string_view what, std::uint64_t least,
                           std::uint64_t most) {
  const bool is_hex = word.starts_with("0x") || word.starts_with("0X");
  const auto value = whole_number(word.substr(is_hex ? 2 : 0), is_hex ? 16 : 10);
  if (!value) throw InputError("'{}' is not a number; expected {}", word, what);
  if (*value < least || *value > most) {
    throw InputError("{} is out of range: {} is from {} to {}", word, what, least, most);
  }
  return *value;
}

simt::Dim3 parse_coordinates(std::string_view word) {
  if (word.starts_with('(') && word.ends_with(')')) word = word.substr(1, word.size() - 2);
  simt::Dim3 result{0, 0, 0};
  for (std::uint32_t* axis : {&result.x, &result.y, &result.z}) {
    const std::size_t end = axis == &result.z ? std::string_view::npos : word.find(',');
    *axis = parse_number(word.substr(0, end), "a coordinate", 0, UINT32_MAX);
    if (end == std::string_view::npos) break;
    word.remove_prefix(end + 1);
  }
  return result;
}

std::optional<unsigned> index_after(std::string_view prefix, std::string_view word) {
  if (!lower_case(word).starts_with(prefix)) return std::nullopt;
  const auto index = whole_number(word.substr(prefix.size()), 10);
  return index && *index <= UINT16_MAX ? std::optional<unsigned>(*index) : std::nullopt;
}

Format Format::parse(std::string_view word) {
  for (const char* kind : {"x", "u", "s", "f"}) {
    const unsigned bits = index_after(kind, word).value_or(0);
    if (std::has_single_bit(bits) && bits >= (*kind == 'f' ? 16 : 8) && bits <= 64) {
      return {*kind, bits / 8};
    }
  }
  throw InputError("'{}' is not a type: try x32, u8, s64, f16, f32 or f64", word);
}

std::string Format::show(std::uint64_t bits) const {
  const unsigned unused = 64 - 8 * bytes;
  bits = bits << unused >> unused;
  if (kind == 'x') return fmt::format("{:0{}x}", bits, 2 * bytes);
  if (kind == 'u') return std::to_string(bits);
  if (kind == 's') return std::to_string(static_cast<std::int64_t>(bits << unused) >> unused);
  if (bytes == 8) return fmt::format("{}", std::bit_cast<double>(bits));
  return fmt::format("{}", bytes == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                                      : float_of_half(bits));
}

}  // namespace warpglass::debug
