#include "base/support/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdint>
#include <numeric>
#include <utility>

namespace warpglass {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t substitute = diagonal + (letter != to[i - 1] ? 1 : 0);
      diagonal = std::exchange(row[i], std::min({substitute, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string nearest(std::string_view word, const std::vector<std::string>& candidates) {
  // "sms" is nearer to "chip.sms" than to any short name, so the last part of a name counts too.
  const auto distance = [word](std::string_view candidate) {
    const std::string_view last_part = candidate.substr(candidate.rfind('.') + 1);
    return std::min(2 * edit_distance(word, candidate), 2 * edit_distance(word, last_part) + 1);
  };
  const auto best = std::ranges::min_element(candidates, {}, distance);
  return best == candidates.end() ? std::string() : *best;
}

std::string digest(std::string_view contents) {
  constexpr __uint128_t kPrime = (__uint128_t{1} << 88) + 0x13b;
  __uint128_t hash = __uint128_t{0x6c62272e07bb0142} << 64 | 0x62b821756295c58d;
  for (const unsigned char byte : contents) hash = (hash ^ byte) * kPrime;
  return fmt::format("{:016x}{:016x}", std::uint64_t(hash >> 64), std::uint64_t(hash));
}

std::string shell_command(const std::vector<std::string>& words) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("+,-./:=@_").find(c) != std::string_view::npos;
  };
  std::string line;
  for (const std::string& word : words) {
    if (!line.empty()) line += ' ';
    if (!word.empty() && std::ranges::all_of(word, is_plain)) {
      line += word;
      continue;
    }
    line += '\'';
    for (const char c : word) line += c == '\'' ? std::string("'\\''") : std::string(1, c);
    line += '\'';
  }
  return line;
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& letter : result) letter = char(std::tolower(static_cast<unsigned char>(letter)));
  return result;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    parts.push_back(text.substr(0, text.find(separator)));
    text.remove_prefix(std::min(text.size(), parts.back().size() + 1));
  }
  return parts;
}

std::string replace_all(std::string text, std::string_view old, std::string_view replacement) {
  for (std::size_t at = 0; (at = text.find(old, at)) != std::string::npos;) {
    text.replace(at, old.size(), replacement);
    at += replacement.size();
  }
  return text;
}

std::optional<NumberRange> parse_range(std::string_view text) {
  const auto read = [](std::string_view digits, std::uint64_t& number) {
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
    return error == std::errc() && end == digits.end();
  };
  const std::size_t dash = text.find('-');
  const std::string_view last = text.substr(dash + 1);  // all of it, if there is no dash
  NumberRange range = {0, UINT64_MAX};
  const bool valid =
      read(text.substr(0, dash), range.first) && (last.empty() || read(last, range.last));
  return valid && range.first <= range.last ? std::optional(range) : std::nullopt;
}

}  // namespace warpglass
