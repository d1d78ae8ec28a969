#include "tools/claims/table.h"

#include <toml++/toml.h>

#include <cmath>

#include "base/support/errors.h"
#include "base/support/files.h"

namespace warpglass::claims {
namespace {

// Takes a table's keys one by one, so that any left over is a mistake.
class Entry {
 public:
  Entry(const std::filesystem::path& file, const toml::node& node) : file_(file), node_(node) {
    if (!node.is_table()) fail("expected a table");
    left_ = *node.as_table();
  }

  template <typename T>
  std::optional<T> take(const char* key) {
    const std::optional<T> value = left_[key].value<T>();
    if (value) left_.erase(key);
    return value;
  }
  std::string text(const char* key) { return take<std::string>(key).value_or(""); }
  const toml::array& list(const char* key) {
    const toml::array* items = (*node_.as_table())[key].as_array();
    if (items == nullptr) fail(fmt::format("there is no [[{}]]", key));
    left_.erase(key);
    return *items;
  }
  void finish() const {
    if (left_.empty()) return;
    fail(fmt::format("{} is no key, or has the wrong type", left_.cbegin()->first.str()));
  }
  [[noreturn]] void fail(const std::string& why) const {
    throw InputError("{}:{}: {}", file_.string(), node_.source().begin.line, why);
  }

 private:
  const std::filesystem::path& file_;
  const toml::node& node_;
  toml::table left_;
};

Figure read_figure(Entry entry) {
  Figure figure{entry.text("what"), entry.text("published"), entry.text("measure"),
                entry.text("over"), entry.take<double>("scale").value_or(1)};
  if (const auto word = entry.take<std::string>("expected")) figure.expected = *word;
  if (const auto number = entry.take<double>("expected")) figure.expected = *number;
  figure.within_percent = entry.take<double>("within").value_or(0);
  figure.at_least = entry.take<double>("at_least");
  figure.at_most = entry.take<double>("at_most");
  figure.is_checked = entry.take<bool>("checked").value_or(true);
  entry.finish();
  for (const std::string* quantity : {&figure.measure, &figure.over}) {
    if (quantity->find(": ") == std::string::npos &&
        (quantity != &figure.over || !quantity->empty())) {
      entry.fail("measure and over are written \"KEY: COMMAND\"");
    }
  }
  if (!figure.expected && !figure.at_least && !figure.at_most) {
    entry.fail("a figure needs expected, at_least or at_most");
  }
  return figure;
}

}  // namespace

std::vector<Claim> read_table(const std::filesystem::path& file) {
  toml::table document;
  try {
    document = toml::parse(read_text(file, 1 << 20));
  } catch (const toml::parse_error& error) {
    throw InputError("{}:{}: {}", file.string(), error.source().begin.line, error.description());
  }
  Entry top(file, document);
  if (top.take<int>("format") != 1) top.fail("expected format = 1");
  std::vector<Claim> claims;
  for (const toml::node& node : top.list("claim")) {
    Entry entry(file, node);
    Claim& claim =
        claims.emplace_back(Claim{entry.text("id"), entry.text("title"), entry.text("size"),
                                  entry.text("erratum"), entry.text("note")});
    for (const toml::node& figure : entry.list("figure")) {
      claim.figures.push_back(read_figure({file, figure}));
    }
    entry.finish();
  }
  top.finish();
  return claims;
}

bool Figure::is_met_by(const Value& measured) const {
  const double* number = std::get_if<double>(&measured);
  if (number == nullptr) return measured == expected;
  if (expected) {
    const double* target = std::get_if<double>(&*expected);
    return target != nullptr && std::abs(*number - *target) <= *target * within_percent / 100;
  }
  return *number >= at_least.value_or(*number) && *number <= at_most.value_or(*number);
}

std::string Figure::expectation() const {
  if (expected) {
    return to_text(*expected) + (within_percent != 0 ? fmt::format(" +-{}%", within_percent) : "");
  }
  if (at_least && at_most) return fmt::format("{} to {}", to_text(*at_least), to_text(*at_most));
  return at_least ? ">= " + to_text(*at_least) : "<= " + to_text(*at_most);
}

std::string to_text(const Value& value) {
  const double* number = std::get_if<double>(&value);
  if (number == nullptr) return std::get<std::string>(value);
  return std::abs(*number) >= 1000 ? fmt::format("{:.0f}", *number)
                                   : fmt::format("{:.4g}", *number);
}

}  // namespace warpglass::claims
