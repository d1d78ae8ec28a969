#include "sw/scene/fields.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/support/text.h"

namespace warpglass::scene {

std::string Field::place() const {
  return fmt::format("{}:{}", file_->string(), std::max(node_->source().begin.line, 1U));
}

void Field::fail(const std::string& message) const { throw InputError("{}: {}", place(), message); }

void Field::expected(std::string_view what) const { fail(fmt::format("{} takes {}", name_, what)); }

bool Field::flag() const {
  if (!node_->is_boolean()) expected("true or false");
  return node_->as_boolean()->get();
}

std::string Field::text() const {
  if (!is_text()) expected("text in quotes");
  return node_->as_string()->get();
}

std::filesystem::path Field::path() const {
  std::string name = text();
  std::ranges::replace(name, '\\', '/');
  return file_->parent_path() / name;
}

unsigned Field::whole(unsigned least, unsigned most) const {
  const std::optional<double> value = node_->value<double>();
  if (!value || *value != std::floor(*value) || *value < least || *value > most) {
    expected(fmt::format("a whole number from {} to {}", least, most));
  }
  return unsigned(*value);
}

float Field::number() const {
  const std::optional<double> value = node_->value<double>();
  if (!value || !std::isfinite(float(*value))) expected("finite numbers");
  return float(*value);
}

float Field::number_above(float bound) const {
  if (number() <= bound) expected(fmt::format("a number above {}", bound));
  return number();
}

std::vector<float> Field::numbers() const {
  if (!is_list()) return {number()};
  std::vector<float> all;
  for (const Field& item : items()) {
    for (const float value : item.numbers()) all.push_back(value);
  }
  return all;
}

vec4 Field::vector(std::size_t least, std::size_t most) const {
  const std::vector<float> values = numbers();
  if (values.size() < least || values.size() > most) {
    expected(least == most ? fmt::format("{} numbers", most)
                           : fmt::format("{} or {} numbers", least, most));
  }
  std::array<float, 4> all = {0, 0, 0, 1};
  std::ranges::copy(values, all.begin());
  return {all[0], all[1], all[2], all[3]};
}

vec3 Field::triple() const { return is_list() ? vector(3, 3).xyz() : vec3{} + number(); }

std::array<unsigned, 2> Field::size(unsigned most) const {
  const std::vector<Field> sides = items();
  if (sides.size() != 2) expected("two whole numbers, as in [64, 48]");
  return {sides[0].whole(1, most), sides[1].whole(1, most)};
}

std::size_t Field::choice(const std::vector<std::string>& names) const {
  const std::string word = node_->is_integer() ? std::to_string(node_->as_integer()->get())
                                               : node_->value_or(std::string());
  const auto found = std::ranges::find(names, lower_case(word));
  if (found == names.end()) {
    expected(fmt::format("one of: {}{}", fmt::join(names, ", "),
                         word.empty() ? "" : fmt::format("; not `{:.40}`", word)));
  }
  return found - names.begin();
}

std::vector<Field> Field::items() const {
  if (node_ == nullptr) return {};
  if (!is_list()) return {*this};
  std::vector<Field> list;
  for (const toml::node& item : *node_->as_array()) list.emplace_back(*file_, &item, name_);
  return list;
}

std::vector<Field> Field::entries() const {
  if (node_ == nullptr) return {};
  if (!is_table()) expected("a table");
  std::vector<Field> list;
  for (const auto& [key, node] : *node_->as_table()) {
    list.emplace_back(*file_, &node, std::string(key.str()));
  }
  return list;
}

Fields::Fields(const Field& table) : table_(table) {
  if (!table.is_table()) table.expected("a table");
}

Field Fields::operator[](const std::string& key) {
  asked_.insert(key);
  return {*table_.file_, table_.node_->as_table()->get(key), key};
}

void Fields::finish() const {
  for (const Field& entry : table_.entries()) {
    if (asked_.contains(entry.name())) continue;
    const std::string name = entry.name().substr(0, 40);
    entry.fail(fmt::format("{} has no key {}; the nearest is {}", table_.name(), name,
                           nearest(name, {asked_.begin(), asked_.end()})));
  }
}

}  // namespace warpglass::scene
