#include "tools/signoff/expressions.h"

#include <algorithm>
#include <array>
#include <cctype>

namespace warpglass::signoff {
namespace {

using Role = Expression::Role;

constexpr std::array<std::string_view, 20> kLongOperators = {
    "<=", ">=", "==", "!=", "&&", "||", "<<", ">>", "<<<", ">>>",
    "**", "::", "+:", "-:", "|=", "&=", "^=", "+=", "++",  "--"};

// Whether two tokens that touch are one: an operator, a literal such as 8'hff or '0, or a cast's
// width and its apostrophe.
bool is_one_token(std::string_view first, std::string_view both) {
  if (first.ends_with('\'')) return std::isalnum(both.back()) != 0;
  return (std::isdigit(first.front()) != 0 && both.ends_with('\'')) ||
         std::ranges::count(kLongOperators, both) != 0;
}

std::size_t statement_end(const Tokens& tokens, std::size_t at) {
  while (at < tokens.size() && tokens[at].text != ";") ++at;
  return at;
}

}  // namespace

bool opens(std::string_view token) { return token == "(" || token == "[" || token == "{"; }
bool closes(std::string_view token) { return token == ")" || token == "]" || token == "}"; }

std::size_t closer_of(const Tokens& tokens, std::size_t open) {
  std::size_t at = open;
  for (unsigned depth = 1; depth != 0 && ++at < tokens.size();) {
    depth += int{opens(tokens[at].text)} - int{closes(tokens[at].text)};
  }
  return at;
}

Tokens design_tokens(std::string_view text) {
  Tokens tokens;
  int hidden = 0;
  for (const units::Token& token : units::tokenize(text, true)) {
    hidden += token.text.starts_with("`if") ? 1 : 0;
    if (hidden > 0) {
      hidden -= token.text == "`endif" ? 1 : 0;
      continue;
    }
    if (!tokens.empty() && tokens.back().text.end() == token.text.begin()) {
      const std::string_view both(tokens.back().text.begin(), token.text.end());
      if (is_one_token(tokens.back().text, both)) {
        tokens.back().text = both;
        continue;
      }
    }
    tokens.push_back(token);
  }
  return tokens;
}

std::vector<Expression> find_expressions(const Tokens& tokens) {
  const auto word = [&](std::size_t at) { return at < tokens.size() ? tokens[at].text : ""; };
  std::vector<Expression> found;
  std::size_t clock_ends = 0;  // the bracket after the latest `always_ff @(...`
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const std::string_view token = word(at);
    if (token == "module" || token == "parameter" || token == "localparam" || token == "typedef") {
      at = statement_end(tokens, at);
    } else if (token == "for") {
      at = closer_of(tokens, at + 1);
    } else if (token == "always_ff") {
      at = clock_ends = closer_of(tokens, at + 2);
    } else if (token == "if") {
      const std::size_t end = closer_of(tokens, at + 1);
      const bool generates = word(end + 2) == ":" && word(end + 3).starts_with("g_");
      const Role role = at == clock_ends + 1 ? Role::kEnable : Role::kCondition;
      if (!generates) found.push_back({role, at + 2, end});
      at = end;
    } else if (token == "=" || token == "<=" || token == "|=" || token == "&=") {
      found.push_back({Role::kValue, at + 1, statement_end(tokens, at)});
      at = found.back().end;
    } else if (token == "." && word(at + 1).ends_with("_i") && word(at + 2) == "(") {
      found.push_back({Role::kValue, at + 3, closer_of(tokens, at + 2)});
      at = found.back().end;
    } else if (token == "[") {
      at = closer_of(tokens, at);
    }
  }
  std::erase_if(found, [](const Expression& each) { return each.first >= each.end; });
  return found;
}

}  // namespace warpglass::signoff
