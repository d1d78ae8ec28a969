// The words and strings of SystemVerilog text: enough to see what a file declares and uses.
#pragma once

#include <string_view>
#include <vector>

namespace warpglass::units {

struct Token {
  std::string_view text;  // a word, with its $, ` or \ if it has one; or a string, in quotes
  unsigned line;
};

// Comments are left out. So is punctuation, unless each of its characters is wanted as a token. The
// tokens point into `text`.
std::vector<Token> tokenize(std::string_view text, bool with_punctuation = false);

// What stands between the quotes of a string, or nothing if the token is not one.
std::string_view unquoted(const Token& token);

// The tokens that name a module, package or interface where it is declared.
std::vector<Token> declarations(const std::vector<Token>& tokens);

}  // namespace warpglass::units
