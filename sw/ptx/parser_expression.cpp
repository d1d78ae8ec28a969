// The parser's constant expressions: C's arithmetic and bit operators, on 64-bit integers that are
// signed or unsigned as ptxas has them.
#include <array>

#include "sw/ptx/parser.h"

namespace warpglass::ptx {
namespace {

// From 1, for the loosest; 0 if the token is no binary operator. A shift is two tokens.
unsigned precedence(std::string_view token) {
  constexpr std::array<std::string_view, 6> kLevels = {"|", "^", "&", "<>", "+-", "*/%"};
  for (unsigned level = 0; level < kLevels.size() && token.size() == 1; ++level) {
    if (kLevels[level].find(token) != std::string_view::npos) return level + 1;
  }
  return 0;
}

}  // namespace

Parser::Integer Parser::apply(char operation, Integer left, Integer right) {
  const std::uint64_t a = left.bits, b = right.bits;
  const bool is_unsigned = left.is_unsigned || right.is_unsigned;
  switch (operation) {
    case '|': return {a | b, is_unsigned};
    case '^': return {a ^ b, is_unsigned};
    case '&': return {a & b, is_unsigned};
    case '<': return {a << b % 64, left.is_unsigned};
    case '>': return {left.is_unsigned ? a >> b % 64 : std::int64_t(a) >> b % 64, left.is_unsigned};
    case '+': return {a + b, is_unsigned};
    case '-': return {a - b, is_unsigned};
    case '*': return {a * b, is_unsigned};
    case '/':
      if (is_unsigned) return {a / b, true};
      return {std::int64_t(b) == -1 ? -a : std::int64_t(a) / std::int64_t(b), false};
    default: return {a % b, true};
  }
}

Parser::Integer Parser::factor(unsigned depth) {
  if (depth > kMaxNesting) lexer_.fail("operands nest deeper than the limit of 256");
  if (lexer_.accept("-")) return apply('-', {}, factor(depth + 1));
  if (lexer_.accept("~")) return {~factor(depth + 1).bits, true};
  if (lexer_.accept("!")) return {factor(depth + 1).bits == 0 ? 1U : 0U, false};
  if (lexer_.accept("+")) return factor(depth + 1);
  if (!lexer_.accept("(")) {
    const bool has_suffix = lexer_.peek().text.ends_with('U');
    const std::uint64_t bits = lexer_.integer();
    return {bits, has_suffix || std::int64_t(bits) < 0};
  }
  const bool is_unsigned = lexer_.accept(".u64");
  if (is_unsigned || lexer_.accept(".s64")) {
    lexer_.expect(")");
    return {factor(depth + 1).bits, is_unsigned};
  }
  const Integer value = expression(factor(depth + 1), 1, depth + 1);
  lexer_.expect(")");
  return value;
}

Parser::Integer Parser::expression(Integer first, unsigned loosest, unsigned depth) {
  for (unsigned level = 0; (level = precedence(lexer_.peek().text)) >= loosest;) {
    const std::string_view operation = lexer_.next().text;
    if (operation == "<" || operation == ">") lexer_.expect(operation);
    const Integer second = expression(factor(depth), level + 1, depth + 1);
    if (second.bits == 0 && (operation == "/" || operation == "%")) lexer_.fail("division by zero");
    first = apply(operation[0], first, second);
  }
  return first;
}

// What follows a name: `+4`, `+-4`, `-2*8`, or nothing.
std::uint64_t Parser::offset() {
  const unsigned level = precedence("+");
  return precedence(lexer_.peek().text) == level ? expression({}, level, 0).bits : 0;
}

// A floating-point literal, or an integer expression.
syntax::Operand Parser::constant(bool negative) {
  Integer first;
  if (const Token token = lexer_.peek(); token.kind == Token::kNumber) {
    const Operand number = lexer_.literal(negative);
    if (number.kind != Operand::kInteger) return number;
    const std::uint64_t magnitude = negative ? -number.value : number.value;
    first = {number.value, token.text.ends_with('U') || std::int64_t(magnitude) < 0};
  } else {
    first = apply(negative ? '-' : '+', {}, factor(0));
  }
  return {.kind = Operand::kInteger, .value = expression(first, 1, 0).bits};
}

}  // namespace warpglass::ptx
