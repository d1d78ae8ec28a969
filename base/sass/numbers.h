// Numbers in assembly, and their bits in each type.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/isa/operation.h"

namespace warpglass::sass {

bool is_number(std::string_view token);
bool is_pattern(std::string_view token);  // it starts with 0x or 0b
std::optional<std::uint64_t> whole_number(std::string_view token);

// A pattern is the bits themselves. A decimal is a value, which is rounded to nearest for a float;
// an integer may be signed or unsigned. `literal` is in upper case. Throws Mistake.
std::uint64_t bits_of(std::string_view literal, isa::Type type);

// For kF16, kF32 and kF64.
std::uint64_t float_bits(double value, isa::Type type);
double float_value(std::uint64_t bits, isa::Type type);

// "1.5 (0x3fc00000)"
std::string describe(std::uint64_t bits, isa::Type type);

inline std::uint64_t ones(isa::Type type) { return ~0ULL >> (64 - 8 * isa::bytes_of(type)); }

}  // namespace warpglass::sass
