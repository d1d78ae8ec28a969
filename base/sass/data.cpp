#include "base/sass/data.h"

#include <cmath>
#include <cstring>

#include "base/sass/numbers.h"
#include "base/sass/tokens.h"

namespace warpglass::sass {
namespace {

// SplitMix64's output for a counter, so that any element can be had alone, on any host.
std::uint64_t scrambled(std::uint64_t seed, std::uint64_t index) {
  std::uint64_t x = (seed << 32 | index) * 0x9e3779b97f4a7c15 + 0x9e3779b97f4a7c15;
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

// A ramp of floats is worked out in FP64, and each element rounded once.
std::uint64_t read_ramp_number(Tokens& tokens, isa::Type type) {
  const std::string literal = tokens.literal();
  tokens.accept(",");
  if (!isa::is_float(type)) return bits_of(literal, type);
  if (!is_pattern(literal.substr(literal.starts_with('-') ? 1 : 0))) {
    return bits_of(literal, isa::Type::kF64);
  }
  return float_bits(float_value(bits_of(literal, type), type), isa::Type::kF64);
}

bool agrees(std::uint64_t found, std::uint64_t wanted, isa::Type type, double tolerance) {
  if (found == wanted || tolerance == 0) return found == wanted;
  const double x = float_value(found, type), y = float_value(wanted, type);
  return std::abs(x - y) <= tolerance || (std::isnan(x) && std::isnan(y));
}

}  // namespace

std::uint64_t Fill::at(std::uint32_t i, isa::Type type) const {
  if (kind == Kind::kRepeat) return numbers[i % numbers.size()];
  if (kind == Kind::kRandom) {
    const std::uint64_t bits = scrambled(numbers[0], i);
    return isa::is_float(type) ? float_bits(std::ldexp(double(bits >> 11), -52) - 1, type)
                               : bits & ones(type);
  }
  if (!isa::is_float(type)) return (numbers[0] + i * numbers[1]) & ones(type);
  return float_bits(
      std::fma(i, std::bit_cast<double>(numbers[1]), std::bit_cast<double>(numbers[0])), type);
}

std::vector<std::uint8_t> Variable::bytes_of(const Fill& fill) const {
  std::vector<std::uint8_t> result(offset_of(fill.count));
  for (std::uint32_t i = 0; i < fill.count; ++i) {
    const std::uint64_t bits = fill.at(i, type);
    std::memcpy(&result[offset_of(i)], &bits, isa::bytes_of(type));
  }
  return result;
}

Fill read_fill(Tokens& tokens, isa::Type type, std::uint32_t first, std::uint32_t count,
               bool may_end_sooner) {
  Fill fill{.first = first, .count = count};
  tokens.expect("=");
  if (tokens.accept("RAMP")) {
    fill.kind = Fill::Kind::kRamp;
    fill.numbers = {read_ramp_number(tokens, type), read_ramp_number(tokens, type)};
    return fill;
  }
  if (tokens.accept("RANDOM")) {
    fill.kind = Fill::Kind::kRandom;
    fill.numbers = {tokens.number("a seed", 0, ~0U)};
    return fill;
  }
  if (tokens.accept("ADDRESS")) {
    if (type != isa::Type::kU64) throw Mistake("an address needs the type u64");
    fill.kind = Fill::Kind::kAddress;
    fill.buffer = tokens.name("a buffer");
    return fill;
  }
  const bool repeats = tokens.accept("REPEAT");
  if (!repeats && tokens.at_name() && !is_number(tokens.peek())) {
    tokens.expected("numbers, `repeat`, `ramp`, `random` or `address`");
  }
  do {
    fill.numbers.push_back(bits_of(tokens.literal(), type));
    tokens.accept(",");
  } while (!tokens.at_end() && tokens.peek() != "WITHIN");
  const std::size_t given = fill.numbers.size();
  if (given > count || (given < count && given > 1 && !repeats && !may_end_sooner)) {
    throw Mistake("there are {} values for {} elements", given, count);
  }
  if (may_end_sooner && !repeats) fill.count = given;
  return fill;
}

void Comparison::add(const Variable& buffer, std::span<const std::uint8_t> bytes,
                     const std::string& file) {
  constexpr std::size_t kMaxMessages = 8;
  for (const Fill& fill : buffer.expected) {
    checked += fill.count;
    for (std::uint32_t i = 0; i < fill.count; ++i) {
      std::uint64_t found = 0;
      std::memcpy(&found, &bytes[buffer.offset_of(fill.first + i)], isa::bytes_of(buffer.type));
      const std::uint64_t wanted = fill.at(i, buffer.type);
      if (agrees(found, wanted, buffer.type, fill.tolerance) || ++wrong > kMaxMessages) continue;
      messages.push_back(fmt::format("{}:{}: {}[{}] is {}, but {} was expected", file, fill.line,
                                     buffer.name, fill.first + i, describe(found, buffer.type),
                                     describe(wanted, buffer.type)));
    }
  }
}

}  // namespace warpglass::sass
