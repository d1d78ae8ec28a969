#include "tb/loader/assertions.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <span>

#include "tb/loader/tokens.h"

namespace warpglass::units {
namespace {

using Tokens = std::span<const Token>;

// Removes the tokens of `words` from the front, if they are there.
bool take_words(Tokens& tokens, std::string_view words) {
  const std::vector<Token> wanted = tokenize(words, true);
  if (tokens.size() < wanted.size() ||
      !std::ranges::equal(tokens.first(wanted.size()), wanted, {}, &Token::text, &Token::text)) {
    return false;
  }
  // "a & &b" holds no "&&".
  if (words == "&&" && tokens[0].text.end() != tokens[1].text.begin()) return false;
  tokens = tokens.subspan(wanted.size());
  return true;
}

// Where `words` first stand outside any brackets, or else the end.
std::size_t find_outermost(Tokens tokens, std::string_view words) {
  int depth = 0;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (Tokens rest = tokens.subspan(at); depth == 0 && take_words(rest, words)) return at;
    depth += tokens[at].text.find_first_of("([{") == 0;
    depth -= tokens[at].text.find_first_of(")]}") == 0;
  }
  return tokens.size();
}

// On one line, and without comments.
std::string text_of(Tokens tokens) {
  std::string text;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (i != 0 && tokens[i].text.begin() != tokens[i - 1].text.end()) text += ' ';
    text += tokens[i].text;
  }
  return text;
}

// `tokens` run from a label to its semicolon. Empty if they are not of the one form.
std::string immediate_form(Tokens tokens) {
  const std::string_view label = tokens.front().text;
  const auto hides_something = [](const Token& token) {
    return token.text.find_first_of("`\\") == 0 || token.text == "not" || token.text == "disable";
  };
  tokens = tokens.subspan(1);
  if (!take_words(tokens, ": assert property (@(posedge clk_i)")) return {};
  const bool minds_reset = take_words(tokens, "disable iff (!rst_ni)");
  if (std::isalpha(label.front()) == 0 || label == "default" ||
      std::ranges::any_of(tokens, hides_something) ||
      find_outermost(tokens, ")") + 1 != tokens.size())
    return {};
  tokens = tokens.first(tokens.size() - 1);

  const Tokens cause = tokens.first(find_outermost(tokens, "|->"));
  Tokens effect = tokens.subspan(cause.size());
  const std::string whole = text_of(tokens);
  if (!take_words(effect, "|->") || whole.find("|->") != whole.rfind("|->") ||
      whole.find("|=>") != whole.npos) {
    return {};
  }
  const bool is_conjunction = std::ranges::all_of(std::array{"||", "?", "->"}, [&](auto lower) {
    return find_outermost(cause, lower) == cause.size();
  });
  std::string form = "always @(posedge clk_i)";
  for (Tokens rest = cause; !rest.empty(); take_words(rest, "&&")) {
    const std::size_t term = is_conjunction ? find_outermost(rest, "&&") : rest.size();
    form += fmt::format(" if ({})", text_of(rest.first(term)));
    rest = rest.subspan(term);
  }
  return fmt::format("{} if (!({})){} {}: assert (0)", form, text_of(effect),
                     minds_reset ? " if (rst_ni)" : "", label);
}

}  // namespace

std::string with_immediate_assertions(std::string_view text) {
  const std::vector<Token> tokens = tokenize(text, true);
  std::string rewritten;
  auto copied = text.begin();
  for (auto word = tokens.begin(); word != tokens.end(); ++word) {
    if (word->text != "assert" || word - tokens.begin() < 2) continue;
    const auto label = word - 2, end = std::ranges::find(word, tokens.end(), ";", &Token::text);
    const std::string form = end == tokens.end() ? "" : immediate_form({label, end});
    if (form.empty()) continue;
    rewritten.append(copied, label->text.begin());
    rewritten += form + std::string(end->line - label->line, '\n');
    copied = end->text.begin();
  }
  return rewritten.append(copied, text.end());
}

std::string without_unique(std::string text) {
  const std::string_view keyword = "unique";
  for (const Token& token : tokenize(text)) {
    if (token.text == keyword)
      text.replace(token.text.data() - text.data(), keyword.size(), keyword.size(), ' ');
  }
  return text;
}

}  // namespace warpglass::units
