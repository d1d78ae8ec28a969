#include "base/support/settings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <sstream>

#include "base/support/errors.h"
#include "base/support/text.h"

namespace warpglass {
namespace {

unsigned parse_number(const std::string& name, const std::string& text, Settings::Range range) {
  char* end = nullptr;
  const long long value = std::strtoll(text.c_str(), &end, 10);
  if (end == text.c_str() || *end != '\0') {
    throw InputError("{} = {} is impossible: it takes a whole number from {} to {}", name, text,
                     range.min, range.max);
  }
  auto valid = static_cast<unsigned>(std::clamp<long long>(value, range.min, range.max));
  if (range.power_of_two && valid != 0) valid = std::bit_floor(valid + valid / 3);
  if (valid != value) {
    throw InputError(
        "{} = {} is impossible: it takes {} from {} to {}; the nearest valid value is {}", name,
        text, range.power_of_two ? "a power of two" : "a number", range.min, range.max, valid);
  }
  return valid;
}

std::string with_commas(const std::vector<unsigned>& list) {
  return fmt::format("{}", fmt::join(list, ","));
}

}  // namespace

void Settings::number(const std::string& name, unsigned& field, unsigned by_default, Range range,
                      const std::string& unit, const std::string& meaning) {
  keys_.push_back({name, std::to_string(by_default), unit, meaning,
                   [&field] { return std::to_string(field); },
                   [&field, name, range](const std::string& value) {
                     field = parse_number(name, value, range);
                   }});
}

void Settings::numbers(const std::string& name, std::vector<unsigned>& field,
                       const std::vector<unsigned>& by_default, Range range,
                       const std::string& unit, const std::string& meaning) {
  keys_.push_back({name, with_commas(by_default), unit, meaning,
                   [&field] { return with_commas(field); },
                   [&field, name, range](const std::string& value) {
                     field.clear();
                     std::istringstream items(value + ",");
                     for (std::string item; std::getline(items, item, ',');) {
                       field.push_back(parse_number(name, item, range));
                     }
                   }});
}

void Settings::flag(const std::string& name, bool& field, bool by_default,
                    const std::string& meaning) {
  choice(name, field, by_default ? "true" : "false", {"false", "true"}, meaning);
}

void Settings::text(const std::string& name, std::string& field, const std::string& by_default,
                    const std::string& meaning) {
  keys_.push_back({name, by_default, "text", meaning, [&field] { return field; },
                   [&field](const std::string& value) { field = value; }});
}

void Settings::set_defaults() const {
  for (const Key& key : keys_) key.set(key.by_default);
}

void Settings::set(const std::string& name, const std::string& value) const {
  const auto found = std::ranges::find(keys_, name, &Key::name);
  if (found != keys_.end()) return found->set(value);
  std::vector<std::string> names;
  for (const Key& key : keys_) names.push_back(key.name);
  throw InputError("unknown key {}; the nearest valid one is {}", name, nearest(name, names));
}

std::string Settings::alternatives(const std::vector<std::string>& options) {
  return fmt::format("{}", fmt::join(options, "|"));
}

std::size_t Settings::index_of(const std::string& name, const std::string& value,
                               const std::vector<std::string>& options) {
  const auto found = std::ranges::find(options, value);
  if (found == options.end()) {
    throw InputError("{} = {} is impossible: it takes {}; the nearest valid value is {}", name,
                     value, alternatives(options), nearest(value, options));
  }
  return found - options.begin();
}

void refuse_setting(std::string_view key, std::uint64_t value, std::string_view reason,
                    std::uint64_t nearest_valid) {
  throw InputError("{} = {} is impossible: {}; the nearest valid value is {}", key, value, reason,
                   nearest_valid);
}

}  // namespace warpglass
