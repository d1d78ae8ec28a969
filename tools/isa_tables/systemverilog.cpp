// The generated parts of isa_pkg, which the datapaths read, and of decode_pkg.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cctype>
#include <functional>
#include <set>
#include <utility>

#include "base/isa/table.h"
#include "base/support/text.h"
#include "tools/isa_tables/parts.h"

namespace warpglass::isa_tables {
namespace {

using isa::OpcodeInfo;
using Names = std::vector<std::string>;

constexpr std::size_t kColumns = 100;

// "is_signed" as "IsSigned".
std::string camel_case(std::string_view name) {
  std::string result;
  bool starts_word = true;
  for (const char c : lower_case(name)) {
    if (c != '_') result += starts_word ? char(std::toupper(c)) : c;
    starts_word = c == '_';
  }
  return result;
}

std::string snake_case(std::string_view name) {
  std::string result;
  for (const char c : name) {
    if (std::isupper(c) != 0 && !result.empty()) result += '_';
    result += char(std::tolower(c));
  }
  return result;
}

std::string op_name(const OpcodeInfo& row) { return "Op" + camel_case(row.name); }

// With commas, in as few lines as hold them, and with no end to the last.
std::string wrapped(const Names& names, std::size_t indent) {
  std::string text, line;
  for (const std::string& name : names) {
    if (!line.empty() && line.size() + name.size() + 3 > kColumns) {
      text += line + ",\n";
      line.clear();
    }
    line += (line.empty() ? std::string(indent, ' ') : ", ") + name;
  }
  return text + line;
}

std::string enum_text(std::string_view type, unsigned bits, const Names& names) {
  const std::string head = fmt::format("  typedef enum logic [{}:0] {{", bits - 1);
  std::string line = fmt::format("{}{}}} {}_e;\n", head, fmt::join(names, ", "), type);
  if (line.size() <= kColumns + 1) return line;
  return fmt::format("{}\n{}\n  }} {}_e;\n", head, wrapped(names, 4), type);
}

std::string value_name(const isa::Enumeration& values, unsigned value) {
  return fmt::format("{}{}", values.prefix, values.values[value].identifier.substr(1));
}

std::string enumerations(bool of_datapaths) {
  std::set<const isa::Enumeration*> in_datapaths;
  for (const OpcodeInfo& row : isa::all_opcodes()) {
    if (row.unit() == isa::Unit::kNone) continue;
    for (const isa::Choice& choice : isa::form_of(row.opcode).suffixes) {
      in_datapaths.insert(choice.field->enumeration);
    }
  }
  std::string text;
  for (const isa::Enumeration& each : isa::all_enumerations()) {
    if (in_datapaths.contains(&each) != of_datapaths) continue;
    Names names;
    for (unsigned i = 0; i < each.values.size(); ++i) names.push_back(value_name(each, i));
    text += enum_text(snake_case(each.name), each.bits, names);
  }
  return text;
}

std::string opcode_values() {
  std::vector<std::pair<std::string_view, Names>> groups;
  for (const OpcodeInfo& row : isa::all_opcodes()) {
    const std::string_view group = isa::form_of(row.opcode).group;
    if (groups.empty() || groups.back().first != group) groups.emplace_back(group, Names());
    groups.back().second.push_back(
        fmt::format("{:<10} = 8'h{:02x}", op_name(row), isa::mode(row.opcode)));
  }
  Names texts;
  for (const auto& [group, names] : groups) {
    texts.push_back(fmt::format("    // {}\n{}", group, wrapped(names, 4)));
  }
  return fmt::format("{}\n", fmt::join(texts, ",\n"));
}

// Labels that share a statement share an arm.
class Case {
 public:
  void add(const std::string& label, const std::string& statement) {
    const auto arm = std::ranges::find(arms_, statement, &Arm::statement);
    (arm != arms_.end() ? *arm : arms_.emplace_back(Arm{statement})).labels.push_back(label);
  }

  std::string text(std::string_view subject, std::string_view otherwise) const {
    std::vector<std::pair<std::string, std::string_view>> lines;
    std::size_t column = 0;
    bool are_short = true;
    for (const Arm& arm : arms_) lines.emplace_back(wrapped(arm.labels, 6) + ":", arm.statement);
    lines.emplace_back("      default:", otherwise);
    for (const auto& [labels, statement] : lines) column = std::max(column, labels.size() + 1);
    for (const auto& [labels, statement] : lines)
      are_short &= column + statement.size() <= kColumns;

    std::string result = fmt::format("    case ({})\n", subject);
    for (const auto& [labels, statement] : lines) {
      const bool follows = statement.starts_with("begin") || statement == ";";
      result += fmt::format("{:<{}}{}{}\n", labels, are_short ? column : 0,
                            are_short ? ""
                            : follows ? " "
                                      : "\n        ",
                            statement);
    }
    return result + "    endcase\n";
  }

 private:
  struct Arm {
    std::string statement;
    Names labels;
  };
  std::vector<Arm> arms_;
};

std::string by_opcode(const std::function<std::string(const OpcodeInfo&)>& statement_of,
                      std::string_view otherwise) {
  Case result;
  for (const OpcodeInfo& row : isa::all_opcodes()) {
    const std::string statement = statement_of(row);
    if (statement != otherwise) result.add(op_name(row), statement);
  }
  return result.text("op", otherwise);
}

std::string classes() {
  Names class_names, unit_names;
  for (const std::string_view unit : isa::kUnitNames)
    unit_names.push_back("Unit" + camel_case(unit));
  unit_names.emplace_back("UnitNone");
  Case units;
  for (unsigned i = 0; i < isa::kUnitOfClass.size(); ++i) {
    class_names.push_back("Class" + class_name(isa::OpClass(i)));
    if (isa::kUnitOfClass[i] == isa::Unit::kNone) continue;
    units.add(class_names.back(), "return " + unit_names[isa::mode(isa::kUnitOfClass[i])] + ";");
  }
  const auto of_row = [](const OpcodeInfo& row) {
    return "return Class" + class_name(row.op_class) + ";";
  };
  return fmt::format(
      "  // Opcodes that share a unit and a rate.\n{}\n"
      "  // The datapaths. The SM's own blocks execute the classes that have none.\n{}\n"
      "  function automatic class_e class_of(op_e op);\n{}  endfunction\n\n"
      "  function automatic unit_e unit_of(class_e op_class);\n{}  endfunction\n",
      enum_text("class", std::bit_width(class_names.size() - 1), class_names),
      enum_text("unit", std::bit_width(unit_names.size() - 1), unit_names),
      by_opcode(of_row, "return ClassControl;"), units.text("op_class", "return UnitNone;"));
}

std::string test_of(const isa::Choice& choice, bool negated = false) {
  const isa::Field& field = *choice.field;
  const std::string member = fmt::format("mods.{}", field.member);
  const auto name = [&](unsigned value) {
    return field.enumeration != nullptr ? value_name(*field.enumeration, value)
                                        : fmt::format("{}'d{}", field.bits, value);
  };
  const unsigned first = std::countr_zero(choice.values), count = std::popcount(choice.values);
  const unsigned last = std::bit_width(choice.values) - 1;
  if (field.bits == 1) return (first == 0) != negated ? "!" + member : member;
  if (count == 1) return fmt::format("{} {} {}", member, negated ? "!=" : "==", name(first));
  if (count == last + 1) return fmt::format("{} {} {}", member, negated ? ">" : "<=", name(last));
  Names names;
  for (unsigned value = first; value <= last; ++value) {
    if (!choice.has(value)) continue;
    const unsigned run = std::countr_one(choice.values >> value);
    names.push_back(run > 2 ? fmt::format("[{}:{}]", name(value), name(value + run - 1))
                            : name(value));
    if (run > 2) value += run;
  }
  std::string test = fmt::format("{} inside {{{}}}", member, fmt::join(names, ", "));
  if (test.size() > kColumns - 16) test.replace(test.find(" {"), 1, "\n" + std::string(18, ' '));
  return negated ? "!(" + test + ")" : test;
}

std::string test_of(const isa::Condition& condition, std::string_view joint = " && ",
                    bool negated = false) {
  Names tests;
  for (const isa::Choice& choice : condition.choices) tests.push_back(test_of(choice, negated));
  return fmt::format("{}", fmt::join(tests, joint));
}

std::string width_text(const isa::Operand& operand) {
  if (operand.type == nullptr) return std::to_string(operand.width);
  return operand.type->name == "from" ? "from" : "to";
}

std::string operand_table() {
  std::string table =
      "    //                     d     a     b     c     P  p  immediate\n"
      "    case (op)\n";
  Case changes;
  for (const OpcodeInfo& row : isa::all_opcodes()) {
    const isa::Form& form = isa::form_of(row.opcode);
    std::string widths;
    for (const char name : {'d', 'a', 'b', 'c'}) {
      const auto found = std::ranges::find(form.operands, name, &isa::Operand::name);
      widths +=
          fmt::format("{:<6}", (found == form.operands.end() ? "0" : width_text(*found)) + ",");
    }
    const bool has_address = std::ranges::any_of(form.operands, &isa::Operand::is_address);
    table += fmt::format("      {:<12}uses = '{{{}{:d}, {:d}, Imm{}}};\n", op_name(row) + ":",
                         widths, row.uses('P'), row.uses('p'),
                         has_address     ? "Offset"
                         : row.uses('T') ? "Target"
                         : row.uses('S') ? "Special"
                         : row.uses('M') ? "Message"
                                         : "Source");
    Names lines;
    for (const isa::Form::WidthRule& rule : form.width_rules) {
      Names changed;
      for (const isa::Operand& operand : rule.operands) {
        changed.push_back(fmt::format("uses.{} = {};", operand.name, width_text(operand)));
      }
      const std::string test = "if (" + test_of(rule.when, " &&\n            ") + ")";
      const bool fits = 9 + test.size() + changed[0].size() <= kColumns;
      lines.push_back(changed.size() == 1 ? test + (fits ? " " : "\n          ") + changed[0]
                                          : fmt::format("{} begin\n          {}\n        end", test,
                                                        fmt::join(changed, "\n          ")));
    }
    if (lines.size() == 1) changes.add(op_name(row), lines[0]);
    if (lines.size() > 1) {
      changes.add(op_name(row),
                  fmt::format("begin\n        {}\n      end", fmt::join(lines, "\n        ")));
    }
  }
  return table + "      default:    uses = '0;\n    endcase\n\n" +
         "    // The widths that other modifiers change.\n" + changes.text("op", ";");
}

std::string_view whole_member(const isa::Field& field) {
  return field.member.substr(0, field.member.find('['));
}

std::string masks() {
  std::map<unsigned, std::string_view> members;  // in the word's order
  for (const OpcodeInfo& row : isa::all_opcodes()) {
    for (const isa::Choice& choice : isa::form_of(row.opcode).modifiers) {
      const isa::Field& field = *choice.field;
      if (whole_member(field) == field.member) members[field.first_bit] = field.member;
    }
  }
  std::string text;
  for (const auto& [first_bit, member] : members) {
    text += fmt::format("  localparam mods_t {:<11} = '{{{:<10} '1, default: '0}};\n",
                        "Mod" + camel_case(member), fmt::format("{}:", member));
  }
  return text;
}

std::string obeyed_statement(const OpcodeInfo& row) {
  Names names;
  for (const isa::Choice& choice : isa::form_of(row.opcode).modifiers) {
    const std::string name = "Mod" + camel_case(whole_member(*choice.field));
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  return names.empty() ? "return '0;" : fmt::format("return {};", fmt::join(names, " | "));
}

std::string legal_statement(const OpcodeInfo& row) {
  const isa::Form& form = isa::form_of(row.opcode);
  Names tests;
  for (const isa::Choice& choice : form.modifiers) {
    if (std::popcount(choice.values) != 1 << choice.field->bits) tests.push_back(test_of(choice));
  }
  std::string_view last_reason;
  for (const isa::Form::Need& need : form.needs) {
    const std::string unless = test_of(need.when, " || ", true), then = test_of(need.then);
    const bool fits = 22 + unless.size() + then.size() <= kColumns;
    tests.push_back(fmt::format("({} ||{}{})", unless, fits ? " " : "\n                ",
                                need.then.choices.size() > 1 ? "(" + then + ")" : then));
    if (std::exchange(last_reason, need.reason) == need.reason) continue;
    tests.back().insert(0, fmt::format("// {}\n               ", need.reason));
  }
  if (tests.empty()) return "return 1'b1;";
  if (tests.size() == 1 && !form.needs.empty()) {
    return fmt::format("return {} || {};  // {}", test_of(form.needs[0].when, " || ", true),
                       test_of(form.needs[0].then), last_reason);
  }
  return fmt::format("return {};", fmt::join(tests, " &&\n               "));
}

std::string mechanism_test(std::string_view function, isa::Divergence mechanism) {
  Names names;
  for (const OpcodeInfo& row : isa::all_opcodes()) {
    if (isa::form_of(row.opcode).mechanism == mechanism) names.push_back(op_name(row));
  }
  return fmt::format(
      "  function automatic logic {}(op_e op);\n    return op inside {{{}}};\n"
      "  endfunction\n",
      function, fmt::join(names, ", "));
}

}  // namespace

Parts isa_package() { return {{"opcodes", opcode_values()}, {"values", enumerations(true)}}; }

Parts decode_package() {
  return {{"values", enumerations(false)},
          {"classes", classes()},
          {"operands", operand_table()},
          {"masks", masks()},
          {"obeyed", by_opcode(obeyed_statement, "return '0;")},
          {"legal", by_opcode(legal_statement, "return 1'b0;")},
          {"mechanisms",
           mechanism_test("needs_token_stack", isa::Divergence::kStack) + '\n' +
               mechanism_test("needs_barrier_registers", isa::Divergence::kIndependentThreads)}};
}

}  // namespace warpglass::isa_tables
