#include "base/sass/statement.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "base/isa/lanes.h"
#include "base/isa/table.h"
#include "base/sass/numbers.h"
#include "base/support/text.h"

namespace warpglass::sass {
namespace {

using isa::OpClass;
using isa::Type;
using Kind = isa::Source::Kind;

// Of "R12", "P3" or "B0". The last of the `count` may have a letter of its own: RZ and PT.
std::optional<std::uint8_t> index_in(std::string_view word, char prefix, unsigned count,
                                     char last = 0) {
  if (word.size() < 2 || word[0] != prefix || is_pattern(word.substr(1))) return std::nullopt;
  if (word.size() == 2 && word[1] == last) return count;
  const std::optional<std::uint64_t> index = whole_number(word.substr(1));
  return index && *index < count ? std::optional<std::uint8_t>(*index) : std::nullopt;
}
auto register_in(std::string_view word) { return index_in(word, 'R', isa::kZeroRegister, 'Z'); }
auto predicate_in(std::string_view word) { return index_in(word, 'P', isa::kTruePredicate, 'T'); }

const isa::OpcodeInfo& opcode_named(std::string_view name) {
  const auto rows = isa::all_opcodes();
  const auto found = std::ranges::find(rows, name, &isa::OpcodeInfo::name);
  if (found != rows.end()) return *found;
  std::vector<std::string> names;
  for (const isa::OpcodeInfo& row : rows) names.emplace_back(row.name);
  throw Mistake("there is no opcode {}; the nearest is {}", name, nearest(name, names));
}

// Suffixes may come in any order. Of two that are alike, as a conversion's types, the first goes to
// the table's first field.
isa::Operation operation_of(std::string_view word) {
  const isa::OpcodeInfo& row = opcode_named(word.substr(0, word.find('.')));
  const std::vector<isa::Choice>& all = isa::form_of(row.opcode).suffixes;
  std::vector<isa::Choice> open = all;
  isa::Operation operation{row.opcode};
  for (std::string_view rest = word.substr(row.name.size()); !rest.empty();) {
    rest.remove_prefix(1);
    auto best = open.end();
    std::size_t length = 0;
    unsigned best_value = 0;
    for (auto choice = open.begin(); choice != open.end(); ++choice) {
      for (const unsigned value : isa::each_bit(choice->values)) {
        const std::string_view suffix = choice->field->suffixes[value];
        if (suffix.size() <= length || !rest.starts_with(suffix)) continue;
        if (rest.size() > suffix.size() && rest[suffix.size()] != '.') continue;
        best = choice;
        best_value = value;
        length = suffix.size();
      }
    }
    if (best == open.end()) {
      std::vector<std::string> lists;
      for (const isa::Choice& choice : all) lists.push_back("{" + choice.text() + "}");
      throw Mistake("{} cannot take .{} here: it takes {}{}", row.name,
                    rest.substr(0, rest.find('.')),
                    all.empty() ? "no suffix" : "at most one of each of ", fmt::join(lists, " "));
    }
    best->field->set(operation.mods, best_value);
    open.erase(best);
    rest.remove_prefix(length);
  }
  for (const isa::Choice& choice : open) {
    const unsigned first = std::countr_zero(choice.values);
    if (!choice.is_optional && choice.field->suffixes[first] != isa::Field::kNoSuffix) {
      throw Mistake("{} needs one of {}", word, choice.text());
    }
    choice.field->set(operation.mods, first);
  }
  return operation;
}

// What a decimal stands for, as a source of this operation.
Type literal_type(const isa::Operation& operation) {
  switch (isa::info(operation.opcode).op_class) {
    case OpClass::kFp32: return Type::kF32;
    case OpClass::kFp64: return Type::kF64;
    case OpClass::kFp16: return Type::kF16x2;
    case OpClass::kConvert: return operation.mods.from;
    case OpClass::kSfu: {
      const auto function = operation.mods.mode_as<isa::SfuMode>();
      return function == isa::SfuMode::kRcp64 || function == isa::SfuMode::kRsqrt64 ? Type::kF64
                                                                                    : Type::kF32;
    }
    default: return Type::kU32;
  }
}

class StatementReader {
 public:
  explicit StatementReader(Tokens& tokens) : tokens_(tokens) {}

  Statement read() {
    if (tokens_.accept("@")) out_.guard = predicate();
    const std::string word = upper_case(tokens_.name("an instruction, a label or a directive"));
    static_cast<isa::Operation&>(out_) = operation_of(word);
    const isa::Form& form = isa::form_of(out_.opcode);
    widths_ = isa::widths(out_);
    for (const isa::Operand& operand : form.operands) {
      if (is_left_out(operand)) continue;
      if (tokens_.at_end()) throw Mistake("{} lacks an operand: {}", word, usage());
      if (std::exchange(has_operand_, true)) tokens_.expect(",");
      read_operand(operand);
    }
    if (tokens_.peek() == "," || (!has_operand_ && !tokens_.at_end())) {
      throw Mistake("{} has too many operands: {}", word, usage());
    }
    tokens_.expect_end();
    if (const auto reason = isa::why_illegal(out_)) throw Mistake("{}: {}", word, *reason);
    return statement_;
  }

 private:
  const isa::OpcodeInfo& row() const { return isa::info(out_.opcode); }

  std::string usage() const {
    std::vector<std::string> names;
    for (const isa::Operand& operand : isa::form_of(out_.opcode).operands) {
      if (operand.is_source() && widths_.sources[operand.slot()] == 0) continue;
      const std::string name(1, operand.name);
      names.push_back(name == "T"          ? "a target"
                      : name == "S"        ? "a special register"
                      : name == "M"        ? "a message"
                      : operand.is_address ? "[a]"
                                           : name);
      if (name == "p" || (name == "P" && row().uses('d'))) names.back() += " (optional)";
    }
    return names.empty() ? "it takes none" : fmt::format("it takes {}", fmt::join(names, ", "));
  }

  bool is_left_out(const isa::Operand& operand) {
    if (operand.is_source()) return widths_.sources[operand.slot()] == 0;
    if (operand.name == 'M' && tokens_.at_end()) statement_.message = "trap";
    if (operand.name == 'p' || operand.name == 'M') return tokens_.at_end();
    if (operand.name != 'P' || !row().uses('d')) return false;
    const std::size_t sources = 3 - std::ranges::count(widths_.sources, 0U);
    return !predicate_in(tokens_.peek(1)) || tokens_.count(",") <= sources;
  }

  void read_operand(const isa::Operand& operand) {
    switch (operand.name) {
      case 'd': out_.d = registers(widths_.d); return;
      case 'P': out_.predicate_out = predicate_index(); return;
      case 'p': out_.predicate_in = predicate(); return;
      case 'T': return target();
      case 'S': return special_register();
      case 'B':
        out_.mods.mode = take(index_in(tokens_.peek(), 'B', isa::kConvergenceBarriers),
                              "a barrier register, B0 to B15");
        return;
      case 'M':
        if (tokens_.at_string()) {
          statement_.message = tokens_.string();
        } else {
          out_.immediate = tokens_.number("a string, or the number of a .message", 0, ~0U);
        }
        return;
      default: return operand.is_address ? address() : source(operand);
    }
  }

  std::uint8_t take(std::optional<std::uint8_t> index, std::string_view what) {
    if (!index) tokens_.expected(what);
    tokens_.take();
    return *index;
  }

  std::uint8_t predicate_index() {
    return take(predicate_in(tokens_.peek()), "a predicate, P0 to P6 or PT");
  }

  isa::Predicate predicate() {
    const bool negated = tokens_.accept("!");
    return {predicate_index(), negated};
  }

  std::uint8_t registers(unsigned width) {
    const std::uint8_t first = take(register_in(tokens_.peek()), "a register, R0 to R254 or RZ");
    if (first != isa::kZeroRegister && first % width != 0) {
      throw Mistake("R{0} is misaligned: this operand takes {1} registers, from a multiple of {1}",
                    first, width);
    }
    return first;
  }

  void target() {
    if (tokens_.at_name() && !is_reserved(tokens_.peek())) {
      statement_.label = tokens_.name("a label");
    } else if (const auto index = whole_number(tokens_.peek()); index && *index <= ~0U) {
      out_.immediate = *index;
      tokens_.take();
    } else {
      tokens_.expected("a label");
    }
  }

  void special_register() {
    std::vector<std::string> names;
    for (const auto& value : isa::special_registers().values) {
      names.push_back(fmt::format("SR.{}", value.suffix));
    }
    out_.immediate = std::ranges::find(names, tokens_.peek()) - names.begin();
    if (out_.immediate == names.size()) {
      tokens_.expected("a special register, such as " + nearest(tokens_.peek(), names));
    }
    tokens_.take();
  }

  std::uint32_t offset() {
    if (tokens_.peek() != "+" && tokens_.peek() != "-") return 0;
    if (tokens_.peek(1) == "-") tokens_.expect("+");
    const std::string literal = tokens_.literal();
    const auto value = static_cast<std::int64_t>(bits_of(literal, Type::kS64));
    if (value != static_cast<std::int32_t>(value) || (value < 0 && !literal.starts_with('-'))) {
      throw Mistake("the offset {} is not a signed number of 32 bits", literal);
    }
    return value;
  }

  void address() {
    tokens_.expect("[");
    out_.sources[0].index = registers(widths_.sources[0]);
    out_.immediate = offset();
    tokens_.expect("]");
  }

  void source(const isa::Operand& operand) {
    // A minus belongs to a decimal, and to any number if the source cannot be negated.
    const bool is_signed_literal = tokens_.peek() == "-" && is_number(tokens_.peek(1)) &&
                                   (operand.sign != '-' || !is_pattern(tokens_.peek(1)));
    if (!is_signed_literal && tokens_.peek().find_first_of("-~!") == 0) {
      if (tokens_.peek()[0] != operand.sign) {
        throw Mistake("source {} of {} cannot take `{}`", operand.name, row().name, tokens_.peek());
      }
      tokens_.take();
      operand.negation->set(out_.mods, 1);
    }
    const bool is_absolute = tokens_.accept("|");
    if (is_absolute && operand.absolute == nullptr) {
      throw Mistake("source {} of {} cannot take an absolute value", operand.name, row().name);
    }
    if (is_absolute) operand.absolute->set(out_.mods, 1);
    out_.sources[operand.slot()] = plain_source(operand);
    if (is_absolute) tokens_.expect("|");
  }

  isa::Source plain_source(const isa::Operand& operand) {
    const unsigned width = widths_.sources[operand.slot()];
    const OpClass op_class = row().op_class;
    const bool only_registers = op_class == OpClass::kMemory || op_class == OpClass::kTexture ||
                                op_class == OpClass::kTensor || row().uses('T');
    if (only_registers || (register_in(tokens_.peek()) && operand.sign != '!')) {
      return {Kind::kRegister, registers(width)};
    }
    if (operand.sign == '!' || predicate_in(tokens_.peek())) {
      return {Kind::kPredicate, predicate_index()};
    }
    const bool is_parameter = tokens_.peek() == "C" && tokens_.peek(1) == "[";
    const bool is_label = tokens_.at_name() && !is_reserved(tokens_.peek());
    if (is_parameter) {
      parameter();
    } else if (out_.opcode == isa::Opcode::CALL || (is_label && out_.opcode == isa::Opcode::MOV)) {
      target();
    } else if (is_number(tokens_.peek(tokens_.peek().find_first_of("+-") == 0 ? 1 : 0))) {
      out_.immediate = immediate(width);
    } else {
      tokens_.expected("a register (R0 to R254 or RZ), a predicate, a number or c[...]");
    }
    if (std::exchange(has_constant_, true)) {
      throw Mistake("only one source may be a number or c[...]: there is one immediate field");
    }
    return {is_parameter ? Kind::kParam : Kind::kImmediate};
  }

  void parameter() {
    tokens_.expect("C");
    tokens_.expect("[");
    if (tokens_.at_name()) {
      statement_.parameter = tokens_.name("a parameter");
      out_.immediate = offset();
    } else {
      out_.immediate = tokens_.number("a parameter's name or place", 0, ~0U);
    }
    tokens_.expect("]");
  }

  std::uint32_t immediate(unsigned width) {
    const std::string literal = tokens_.literal();
    const bool is_negative = literal.starts_with('-');
    const std::string_view digits = std::string_view(literal).substr(is_negative ? 1 : 0);
    const Type type = literal_type(out_);
    if (isa::is_float(type) && (!is_pattern(digits) || is_negative)) {
      const std::uint64_t bits = bits_of(literal, type);
      if (type != Type::kF64) return bits;
      if (static_cast<std::uint32_t>(bits) == 0) return bits >> 32;
      throw Mistake("{} needs more than the high word of an FP64 value: pass it as a .param",
                    literal);
    }
    // Only the instructions that move bits unchanged can be meant to take a float.
    const bool moves = out_.opcode == isa::Opcode::MOV || out_.opcode == isa::Opcode::SEL;
    if (moves && !is_pattern(digits) && digits.find_first_not_of("0123456789") != digits.npos) {
      return bits_of(literal, Type::kF32);
    }
    if (width > 1 && is_negative) {
      throw Mistake("{} would be zero-extended to 64 bits: pass it as a .param", literal);
    }
    return bits_of(literal, Type::kU32);
  }

  Tokens& tokens_;
  Statement statement_;
  isa::Instruction& out_ = statement_.instruction;
  isa::Widths widths_{};
  bool has_operand_ = false, has_constant_ = false;
};

}  // namespace

Statement read_statement(Tokens& tokens) { return StatementReader(tokens).read(); }

bool is_reserved(std::string_view name) {
  const bool is_numbered = name.find_first_of("RP") == 0 && whole_number(name.substr(1));
  return is_numbered || name == "RZ" || name == "PT" || is_number(name);
}

}  // namespace warpglass::sass
