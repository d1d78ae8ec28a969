#include "tools/synthesis/misreadings.h"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <map>
#include <vector>

#include "base/support/errors.h"
#include "tb/loader/guard.h"

namespace warpglass::synthesis {
namespace {

// The tokens that come from the user's files, each with its own file and line.
class UsersText {
 public:
  UsersText(std::string_view expansion, const units::SourceList& sources) {
    const units::Expansion all = units::expand(expansion, sources);
    for (std::size_t at = 0; at < all.tokens.size(); ++at) {
      if (!all.files[at]->is_users) continue;
      tokens_.push_back(all.tokens[at]);
      files_.push_back(all.files[at]);
    }
  }

  std::size_t size() const { return tokens_.size(); }
  std::string_view operator[](std::size_t at) const { return at < size() ? tokens_[at].text : " "; }
  bool is_name(std::size_t at) const {
    return std::isalnum(static_cast<unsigned char>((*this)[at][0])) != 0 || (*this)[at][0] == '_';
  }
  bool is_one_of(std::size_t at, std::string_view marks) const {
    return marks.find((*this)[at][0]) != std::string_view::npos;
  }
  [[noreturn]] void refuse(std::size_t at, std::string_view advice) const {
    throw InputError("{}:{}: Yosys would misread {}", files_[at]->path.string(), tokens_[at].line,
                     advice);
  }

 private:
  std::vector<units::Token> tokens_;
  std::vector<const units::Source*> files_;
};

// Of each parameter, whether it is declared with a width of its own.
using Constants = std::map<std::string_view, bool>;

// Whether the value that starts at `at` is arithmetic on narrow constants alone, as in 1'b1 << 4.
bool is_narrow_arithmetic(const UsersText& text, std::size_t at, const Constants& constants) {
  constexpr int kIntegerBits = 32;
  bool can_grow = false, is_shift_count = false;
  for (unsigned depth = 0; depth != 0 || !text.is_one_of(at, ",)"); ++at) {
    if (text.is_one_of(at, "()")) {
      depth += text[at] == "(" ? 1 : -1;
    } else if (text[at] == "<" && text[at + 1] == "<") {
      can_grow = is_shift_count = true;
      ++at;
    } else if (text.is_one_of(at, "+-*~|&^")) {
      can_grow |= text.is_one_of(at, "+-*~");
    } else if (text.is_one_of(at, "0123456789")) {
      const bool is_sized = text[at + 1] == "'" && text.is_name(at + 2);
      if (!is_shift_count && (!is_sized || std::atoi(text[at].data()) >= kIntegerBits))
        return false;
      at += is_sized ? 2 : 0;
    } else if (!constants.contains(text[at]) || !(is_shift_count || constants.at(text[at]))) {
      return false;
    }
  }
  return can_grow;
}

// Yosys sizes a constant by itself where it is a function's argument, or the value of a parameter
// or of an enumeration's name.
void refuse_narrow_constants(const UsersText& text) {
  std::vector<bool> holds_values = {false};  // for each open bracket
  bool in_constants = false, has_range = false;
  Constants constants;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == "localparam" || text[at] == "parameter" || text[at] == "enum") {
      in_constants = true;
      has_range = false;
    }
    has_range |= text[at] == "[" || text[at] == "logic" || text[at] == "bit";
    if (in_constants && text.is_name(at) && text[at + 1] == "=") constants[text[at]] = has_range;
    if (text[at] == ";") in_constants = false;
    if (holds_values.back() && text.is_one_of(at - 1, "(,") &&
        is_narrow_arithmetic(text, at, constants)) {
      text.refuse(at,
                  "this constant, and work it out at its own width; put it in a localparam of the "
                  "width that is meant");
    }
    if (text.is_one_of(at, "([{")) {
      const bool is_in_list = text[at - 2] == "." || text.is_one_of(at - 1, "(,");
      const bool opens_list = text.is_name(at - 1) || text[at - 1] == "#";
      holds_values.push_back(text[at] == "(" && (is_in_list ? holds_values.back() : opens_list));
    }
    if (text.is_one_of(at, ")]}") && holds_values.size() > 1) holds_values.pop_back();

    const bool is_ones = text[at] == "'" && text[at + 1] == "1";
    const bool is_not_zeros = text[at] == "~" && text[at + 1] == "'" && text[at + 2] == "0";
    if (!is_ones && !is_not_zeros) continue;
    std::size_t before = at - 1;
    while (text[before] == "(") --before;
    const bool is_listed = holds_values.back() && text.is_one_of(at - 1, "(,");
    const bool is_value =
        in_constants && is_ones && text[before] == "=" && !text.is_one_of(before - 1, "=!<>");
    if (is_listed || is_value) {
      text.refuse(
          at, is_ones ? "this '1 as a single bit; write -1" : "this ~'0 as a single bit; write -1");
    }
  }
}

// Yosys applies a unary operator to the size of the cast that follows it.
void refuse_casts_after_operators(const UsersText& text) {
  for (std::size_t at = 2; at < text.size(); ++at) {
    const bool is_cast = text[at] == "'" && text[at + 1] == "(" &&
                         std::isdigit(static_cast<unsigned char>(text[at - 1][0])) != 0;
    if (!is_cast || !text.is_one_of(at - 2, "-~!&|^")) continue;
    const std::size_t before = at - 3;
    if (text[before] == text[at - 2] && text.is_one_of(before, "&|")) continue;  // && or ||
    if (text.is_name(before) || text.is_one_of(before, ")]}")) continue;
    text.refuse(at, fmt::format("{0}N'(x), and drop its {1}; write {0}(N'(x))", text[at - 2],
                                text[at - 2] == "-" ? "sign" : "operator"));
  }
}

}  // namespace

void refuse_misreadings(std::string_view expansion, const units::SourceList& sources) {
  const UsersText text(expansion, sources);
  refuse_narrow_constants(text);
  refuse_casts_after_operators(text);
}

}  // namespace warpglass::synthesis
