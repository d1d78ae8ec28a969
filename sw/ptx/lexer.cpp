#include "sw/ptx/lexer.h"

#include <algorithm>
#include <bit>
#include <charconv>

#include "base/support/errors.h"

namespace warpglass::ptx {
namespace {

using syntax::Operand;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
char lower(char c) { return static_cast<char>(c | 0x20); }
bool is_word(char c) {
  return is_digit(c) || (lower(c) >= 'a' && lower(c) <= 'z') || c == '_' || c == '$';
}

template <typename Number, typename... Base>
bool read_whole(std::string_view text, Number& number, Base... base) {
  const auto [end, error] =
      std::from_chars(text.data(), text.data() + text.size(), number, base...);
  return error == std::errc{} && end == text.data() + text.size();
}

bool read_number(std::string_view text, Operand& result) {
  const char prefix = text.size() > 2 && text[0] == '0' ? lower(text[1]) : '\0';
  if (prefix == 'f' || prefix == 'd') {
    result.kind = prefix == 'f' ? Operand::kFloat32 : Operand::kFloat64;
    return text.size() == (prefix == 'f' ? 10 : 18) && read_whole(text.substr(2), result.value, 16);
  }
  if (prefix != 'x' && text.find_first_of(".eE") != std::string_view::npos) {
    double number = 0;
    const bool ok = read_whole(text, number);
    result = {.kind = Operand::kFloat64, .value = std::bit_cast<std::uint64_t>(number)};
    return ok;
  }
  result.kind = Operand::kInteger;
  if (text.ends_with('U')) text.remove_suffix(1);
  if (prefix == 'x') return read_whole(text.substr(2), result.value, 16);
  if (prefix == 'b') return read_whole(text.substr(2), result.value, 2);
  return read_whole(text, result.value, text[0] == '0' ? 8 : 10);
}

}  // namespace

Lexer::Lexer(std::string_view text, std::string_view file)
    : rest_(text.substr(0, text.find_last_not_of('\0') + 1)), file_(file) {
  if (rest_.starts_with("\xef\xbb\xbf")) advance(3);
  scan();
}

void Lexer::fail(const std::string& message, std::uint32_t line) const {
  throw InputError("{}:{}: {}", file_, line != 0 ? line : token_.line, message);
}

void Lexer::fail_expecting(std::string_view what) const {
  if (token_.kind == Token::kEnd) fail(fmt::format("expected {}, but the PTX ends", what));
  fail(fmt::format("expected {}, but found '{:.60}'", what, token_.text));
}

void Lexer::advance(std::size_t count) {
  const std::string_view passed = rest_.substr(0, count);
  line_ += std::ranges::count(passed, '\n');
  rest_.remove_prefix(passed.size());
}

void Lexer::skip_blanks() {
  while (true) {
    advance(rest_.find_first_not_of(" \t\r\n\f\v"));
    if (rest_.starts_with("//")) {
      advance(rest_.find('\n'));
    } else if (rest_.starts_with("/*")) {
      const std::size_t end = rest_.find("*/", 2);
      if (end == std::string_view::npos) fail("this comment never ends", line_);
      advance(end + 2);
    } else {
      return;
    }
  }
}

std::size_t Lexer::word_length() const {
  std::size_t length = 1;
  while (true) {
    while (is_word(at(length))) ++length;
    if (at(0) != '.' || at(length) != ':' || at(length + 1) != ':') return length;
    length += 2;  // .shared::cta
  }
}

std::size_t Lexer::number_length() const {
  const bool is_decimal = is_digit(at(1)) || at(1) == '.' || lower(at(1)) == 'e';
  std::size_t length = 1;
  const auto is_exponent_sign = [&] {
    return is_decimal && (at(length) == '-' || at(length) == '+') && lower(at(length - 1)) == 'e';
  };
  while (is_word(at(length)) || at(length) == '.' || is_exponent_sign()) ++length;
  return length;
}

std::size_t Lexer::string_length() const {
  for (std::size_t i = 1; i < rest_.size() && at(i) != '\n'; i += at(i) == '\\' ? 2 : 1) {
    if (at(i) == '"') return i + 1;
  }
  fail("this string never ends", line_);
}

void Lexer::scan() {
  skip_blanks();
  const auto cut = [&](Token::Kind kind, std::size_t length) {
    token_ = {kind, rest_.substr(0, length), line_};
    rest_.remove_prefix(length);
  };
  const char first = at(0);
  if (rest_.empty()) return cut(Token::kEnd, 0);
  if (is_digit(first)) return cut(Token::kNumber, number_length());
  if (is_word(first) || first == '%') return cut(Token::kName, word_length());
  if (first == '.') return cut(Token::kDirective, word_length());
  if (first == '"') return cut(Token::kString, string_length());
  if (first < ' ' || first > '~') {
    fail(fmt::format("byte {:#04x} is not PTX text", static_cast<std::uint8_t>(first)), line_);
  }
  cut(Token::kPunctuation, 1);
}

Token Lexer::next() {
  const Token token = token_;
  scan();
  return token;
}

bool Lexer::accept(std::string_view text) {
  if (token_.text != text) return false;
  scan();
  return true;
}

void Lexer::expect(std::string_view text) {
  if (!accept(text)) fail_expecting(fmt::format("'{}'", text));
}

void Lexer::skip_line(std::uint32_t line) {
  while (token_.kind != Token::kEnd && token_.line == line) scan();
}

void Lexer::skip_past(std::string_view text) {
  while (token_.kind != Token::kEnd && token_.text != text) scan();
  expect(text);
}

std::string_view Lexer::name() {
  if (token_.kind != Token::kName) fail_expecting("a name");
  return next().text;
}

std::string Lexer::string() {
  if (token_.kind != Token::kString) fail_expecting("a string");
  const std::string_view text = next().text;
  std::string result;
  for (std::size_t i = 1; i + 1 < text.size(); ++i) {
    unsigned code = 0;
    if (text[i] == '\\' && read_whole(text.substr(++i, 3), code, 8)) {
      result += static_cast<char>(code);
      i += 2;
    } else {
      result += text[i];
    }
  }
  return result;
}

Operand Lexer::literal(bool negative) {
  Operand result{.kind = Operand::kInteger, .value = 32};
  if (!accept("WARP_SZ")) {
    if (token_.kind != Token::kNumber || !read_number(token_.text, result)) {
      fail_expecting("a number");
    }
    scan();
  }
  if (negative && result.kind == Operand::kInteger) result.value = -result.value;
  if (negative && result.kind == Operand::kFloat32) result.value ^= std::uint64_t{1} << 31;
  if (negative && result.kind == Operand::kFloat64) result.value ^= std::uint64_t{1} << 63;
  return result;
}

std::uint64_t Lexer::integer(std::uint64_t limit) {
  const Token token = token_;
  const Operand number = literal(accept("-"));
  if (number.kind != Operand::kInteger) fail("expected a whole number", token.line);
  if (number.value > limit) fail(fmt::format("expected a number from 0 to {}", limit), token.line);
  return number.value;
}

}  // namespace warpglass::ptx
