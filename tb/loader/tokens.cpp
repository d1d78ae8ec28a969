#include "tb/loader/tokens.h"

#include <algorithm>

namespace warpglass::units {
namespace {

constexpr auto in_word = [](char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
         c == '$';
};

std::size_t length_through(std::string_view text, std::string_view end) {
  const std::size_t at = text.find(end, 2);
  return at == std::string_view::npos ? text.size() : at + end.size();
}

std::size_t string_length(std::string_view text) {
  std::size_t at = 1;
  while (at < text.size() && text[at] != '"' && text[at] != '\n') at += text[at] == '\\' ? 2 : 1;
  return std::min(at + 1, text.size());
}

// Of the comment, string, word or other character that `text` starts with.
std::size_t item_length(std::string_view text) {
  const char first = text.front();
  if (first == '"') return string_length(text);
  if (first == '/' && text.starts_with("//")) return length_through(text, "\n");
  if (first == '/' && text.starts_with("/*")) return length_through(text, "*/");
  // An escaped identifier may hold quotes and slashes.
  if (first == '\\') return std::min(text.find_first_of(" \t\r\n"), text.size());
  if (first != '`' && !in_word(first)) return 1;
  // A name may hold a $, but after a number that starts a system task.
  const bool is_number = first >= '0' && first <= '9';
  const auto goes_on = [&](char c) { return in_word(c) && !(is_number && c == '$'); };
  return std::find_if_not(text.begin() + 1, text.end(), goes_on) - text.begin();
}

}  // namespace

std::vector<Token> tokenize(std::string_view text, bool with_punctuation) {
  std::vector<Token> tokens;
  for (unsigned line = 1; !text.empty();) {
    if (text.front() == ' ') {
      text.remove_prefix(1);
      continue;
    }
    const std::string_view item = text.substr(0, item_length(text));
    const bool is_word = in_word(item[0]) || item[0] == '`' || item[0] == '"' ||
                         (item[0] == '\\' && item.size() > 1);
    if (is_word || (with_punctuation && item.size() == 1 && item[0] > ' ')) {
      tokens.push_back({item, line});
    }
    if (!in_word(item[0])) line += std::ranges::count(item, '\n');
    text.remove_prefix(item.size());
  }
  return tokens;
}

std::string_view unquoted(const Token& token) {
  const std::string_view text = token.text;
  return text.size() >= 2 && text.front() == '"' ? text.substr(1, text.size() - 2) : "";
}

std::vector<Token> declarations(const std::vector<Token>& tokens) {
  std::vector<Token> names;
  std::string_view before;
  bool declaring = false, inside = false;
  for (const Token& token : tokens) {
    const std::string_view word = token.text;
    if (word == "automatic" || word == "static") continue;
    if (declaring && word != "class" && word[0] != '"' && word[0] != '`') {
      names.push_back(token);
      inside = true;
    }
    // Inside a module, `interface` is the type of a port or a variable.
    declaring = before != "extern" && (word == "module" || word == "macromodule" ||
                                       word == "package" || (word == "interface" && !inside));
    if (word == "endmodule" || word == "endpackage" || word == "endinterface") inside = false;
    before = word;
  }
  return names;
}

}  // namespace warpglass::units
