#include <algorithm>
#include <cctype>
#include <cstdlib>

#include <fmt/format.h>

#include "tb/schedule/code.h"

namespace warpglass::schedule {

constexpr auto in_name = [](char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
};

std::string_view take_name(std::string_view& text) {
  const std::string_view name(text.begin(), std::ranges::find_if_not(text, in_name));
  text.remove_prefix(name.size());
  return name;
}

std::string mention_of(Variable variable) { return fmt::format("@{}#", variable); }

std::string start_of(Variable variable) { return mention_of(variable | kStartMark); }

Variables mentions_in(std::string_view text) {
  Variables variables;
  for (std::size_t at = 0; (at = text.find('@', at)) != std::string_view::npos;) {
    variables.insert(std::atoi(&text[++at]));
  }
  return variables;
}

bool meet(const Variables& few, const Variables& many) {
  return std::ranges::any_of(few, [&](Variable variable) { return many.contains(variable); });
}

std::string respelled(std::string_view text, const std::function<std::string(Variable)>& spelling) {
  std::string result;
  for (std::size_t at = 0; (at = text.find('@')) != std::string_view::npos;) {
    result += text.substr(0, at);
    result += spelling(std::atoi(&text[at + 1]));
    text.remove_prefix(text.find('#', at) + 1);
  }
  return result += text;
}

std::string Statement::text() const {
  if (kind == Kind::kSimple) return line + '\n';
  std::string all = kind == Kind::kBlock ? "{\n"
                    : kind == Kind::kIf  ? "if " + line + " {\n"
                                         : "while " + line + " {\n";
  for (const Statement& inner : body) all += inner.text();
  if (!otherwise.empty()) all += "} else {\n";
  for (const Statement& inner : otherwise) all += inner.text();
  return all + "}\n";
}

}  // namespace warpglass::schedule
