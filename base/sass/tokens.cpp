#include "base/sass/tokens.h"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "base/sass/numbers.h"

namespace warpglass::sass {
namespace {

constexpr std::size_t kMaxWordLength = 256;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return std::isalpha(static_cast<unsigned char>(c)) != 0 || c == '_'; }
bool is_in_word(char c) { return is_letter(c) || is_digit(c) || c == '.'; }

std::size_t token_length(std::string_view rest) {
  std::size_t length = 1;
  if (rest[0] == '"') {
    while (length < rest.size() && rest[length] != '"') length += rest[length] == '\\' ? 2 : 1;
    if (length >= rest.size()) throw Mistake("this string has no closing quote");
    return length + 1;
  }
  if (rest.starts_with("..")) return 2;
  if (!is_in_word(rest[0])) {
    if (std::ispunct(static_cast<unsigned char>(rest[0])) != 0) return 1;
    throw Mistake("the byte {:#04x} may stand only in a comment or a string",
                  static_cast<unsigned char>(rest[0]));
  }
  const bool is_decimal = (is_digit(rest[0]) || rest[0] == '.') && !is_pattern(rest);
  for (; length < rest.size() && !rest.substr(length).starts_with(".."); ++length) {
    const bool signs_exponent = is_decimal && (rest[length] == '-' || rest[length] == '+') &&
                                (rest[length - 1] == 'e' || rest[length - 1] == 'E');
    if (!is_in_word(rest[length]) && !signs_exponent) break;
  }
  if (length > kMaxWordLength) throw Mistake("a word has over {} characters", kMaxWordLength);
  return length;
}

}  // namespace

std::string upper_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = char(std::toupper(static_cast<unsigned char>(c)));
  return result;
}

Tokens::Tokens(std::string_view line, bool& in_comment) {
  // It would hide the next line in this one's comment.
  if (line.find('\r') != line.npos) throw Mistake("a line must end with LF or CRLF, not a bare CR");
  while (!line.empty()) {
    std::size_t length = 1;
    if (in_comment) {
      in_comment = !line.starts_with("*/");
      length = in_comment ? 1 : 2;
    } else if (line.starts_with("/*")) {
      in_comment = true;
      length = 2;
    } else if (line.starts_with("//") || line[0] == '#') {
      break;
    } else if (line[0] != ' ' && line[0] != '\t') {
      length = token_length(line);
      tokens_.push_back({line.substr(0, length), upper_case(line.substr(0, length))});
    }
    line.remove_prefix(length);
  }
  if (!tokens_.empty() && tokens_.back().text == ";") tokens_.pop_back();  // as SASS ends a line
}

bool Tokens::at_name() const { return !at_end() && is_letter(peek()[0]); }

std::string_view Tokens::peek(std::size_t ahead) const {
  return next_ + ahead < tokens_.size() ? tokens_[next_ + ahead].upper : std::string_view();
}

std::size_t Tokens::count(std::string_view token) const {
  return std::ranges::count(tokens_.begin() + next_, tokens_.end(), token, &Token::upper);
}

std::string Tokens::take() {
  if (at_end()) expected("more");
  return tokens_[next_++].upper;
}

bool Tokens::accept(std::string_view token) {
  if (peek() != token) return false;
  ++next_;
  return true;
}

void Tokens::expect(std::string_view token) {
  if (!accept(token)) expected(fmt::format("`{}`", token));
}

void Tokens::expect_end() const {
  if (!at_end()) expected("the end of the line");
}

std::string Tokens::name(std::string_view what) {
  if (!at_name()) expected(what);
  return std::string(tokens_[next_++].text);
}

std::string Tokens::string() {
  if (!at_string()) expected("a string in quotes");
  const std::string_view text = tokens_[next_++].text;
  std::string result;
  for (std::size_t i = 1; i + 1 < text.size(); ++i) {
    if (text[i] != '\\' || text[++i] == '\\' || text[i] == '"') {
      result += text[i];
      continue;
    }
    const char* const digits = text.data() + i + 1;
    std::uint8_t byte = 0;
    if (text[i] != 'x' || i + 3 >= text.size() ||
        std::from_chars(digits, digits + 2, byte, 16).ptr != digits + 2) {
      throw Mistake(R"(a string's escapes are \\, \" and \xHH)");
    }
    result += char(byte);
    i += 2;
  }
  return result;
}

std::string Tokens::literal() {
  const std::string sign = accept("-") ? "-" : "";
  if (sign.empty()) accept("+");
  if (!is_number(peek())) expected("a number");
  return sign + take();
}

std::uint32_t Tokens::number(std::string_view what, std::uint32_t least, std::uint32_t most) {
  const std::optional<std::uint64_t> value = whole_number(peek());
  if (!value || *value < least || *value > most) {
    expected(fmt::format("{}, from {} to {}", what, least, most));
  }
  ++next_;
  return *value;
}

void Tokens::expected(std::string_view what) const {
  if (at_end()) throw Mistake("expected {}, but the line ends", what);
  throw Mistake("expected {}, and not `{}`", what, tokens_[next_].text.substr(0, kMaxWordLength));
}

}  // namespace warpglass::sass
