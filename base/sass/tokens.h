// One line of assembly, as tokens.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/support/errors.h"

namespace warpglass::sass {

// What is wrong with a line. The assembler adds its place.
class Mistake : public InputError {
 public:
  using InputError::InputError;
};

class Tokens {
 public:
  // `in_comment` says whether a /* is open, before the line and after it.
  Tokens(std::string_view line, bool& in_comment);

  bool at_end() const { return next_ == tokens_.size(); }
  bool at_string() const { return !at_end() && tokens_[next_].text.starts_with('"'); }
  bool at_name() const;

  // In upper case. A token is a word, a number, a string or one mark; there is "" after the last.
  std::string_view peek(std::size_t ahead = 0) const;
  std::size_t count(std::string_view token) const;  // among the rest

  std::string take();
  bool accept(std::string_view token);
  void expect(std::string_view token);
  void expect_end() const;

  std::string name(std::string_view what);  // as it was written
  std::string string();                     // without its quotes and escapes
  std::string literal();                    // a number's text, with its sign
  std::uint32_t number(std::string_view what, std::uint32_t least, std::uint32_t most);

  [[noreturn]] void expected(std::string_view what) const;

 private:
  struct Token {
    std::string_view text;
    std::string upper;
  };
  std::vector<Token> tokens_;
  std::size_t next_ = 0;
};

std::string upper_case(std::string_view text);

}  // namespace warpglass::sass
