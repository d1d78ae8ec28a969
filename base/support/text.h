// Small operations on text.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpglass {

// The candidate that the fewest edits turn `word` into, for "did you mean" messages.
std::string nearest(std::string_view word, const std::vector<std::string>& candidates);

// 32 hexadecimal digits that name `contents` in a cache (128-bit FNV-1a).
std::string digest(std::string_view contents);

// The words as one line that a shell splits into just those words.
std::string shell_command(const std::vector<std::string>& words);

std::string lower_case(std::string_view text);

// The parts point into `text`. A separator at its end starts no further part.
std::vector<std::string_view> split(std::string_view text, char separator);

std::string replace_all(std::string text, std::string_view old, std::string_view replacement);

struct NumberRange {
  std::uint64_t first, last;
};

// Of "5", "3-7", or "3-", which has no end. Nothing for any other text.
std::optional<NumberRange> parse_range(std::string_view text);

}  // namespace warpglass
