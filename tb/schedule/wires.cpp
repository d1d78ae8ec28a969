#include "tb/schedule/wires.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <ranges>

#include "base/support/text.h"

namespace warpglass::schedule {
namespace {

// Some bits of each word, by the word's text.
using Bits = std::map<std::string, std::uint64_t>;

constexpr std::uint64_t kAllBits = ~std::uint64_t{0};

// Nothing, for a statement that may hand on any of its target's bits. Verilator assigns part of a
// word with a mask, as in "x = ((0xff00U & x) | y)" or "x = (0x10U | x)".
std::optional<std::uint64_t> bits_assigned(const Statement& assignment) {
  if (assignment.line.starts_with("VL_ASSIGNSEL") || assignment.line.starts_with("VL_ASSIGNBIT"))
    return {};
  const std::string& target = assignment.target;
  std::string line = replace_all(assignment.line, "(IData)(" + target + ")", target);
  std::erase(line, ' ');

  std::uint64_t read = 0;
  for (std::size_t at = line.find(target); (at = line.find(target, at + 1)) != line.npos;) {
    const std::size_t mask = line.rfind('(', at) + 1;
    const char operation = line[at - 1];
    if (std::isdigit(line[mask]) == 0 || (operation != '&' && operation != '|')) return {};
    const std::uint64_t constant = std::stoull(line.substr(mask, at - mask), nullptr, 0);
    read |= operation == '&' ? constant : ~constant;
  }
  return ~read;
}

struct Assigned {
  Bits surely, possibly;
  Bits sure_parts, possible_parts;

  void add(const std::vector<Statement>& statements) {
    for (const Statement& statement : statements) add(statement);
  }

  void add(const Statement& statement) {
    if (statement.written) {
      const bool is_fixed = mentions_in(statement.target.substr(1)).empty();  // in its index
      const std::string word = is_fixed ? statement.target : mention_of(*statement.written) + "[?]";
      const std::optional<std::uint64_t> bits = is_fixed ? bits_assigned(statement) : std::nullopt;
      possibly[word] |= bits.value_or(kAllBits);
      surely[word] |= bits.value_or(0);
      // A fixed part of a wide value is known by the text that names it, up to the value.
      const std::string& line = statement.line;
      const bool is_part = line.starts_with("VL_ASSIGNSEL") || line.starts_with("VL_ASSIGNBIT");
      const std::string place = is_part ? line.substr(0, line.find(statement.target)) : "";
      const bool is_known = is_fixed && mentions_in(place).empty();
      const std::string part = is_known ? word + place : word + '?';
      possible_parts[part] |= is_part ? kAllBits : bits.value_or(kAllBits);
      if (is_known) sure_parts[part] |= is_part ? kAllBits : bits.value_or(0);
      return;
    }
    // The body of a loop, or of a block that a goto can leave, has no other branch.
    Assigned taken, other;
    taken.add(statement.body);
    other.add(statement.otherwise);
    for (const auto& [word, bits] : taken.surely) surely[word] |= bits & other.surely[word];
    for (const auto& [word, bits] : taken.possibly) possibly[word] |= bits;
    for (const auto& [word, bits] : other.possibly) possibly[word] |= bits;
    for (const auto& [part, bits] : taken.sure_parts)
      sure_parts[part] |= bits & other.sure_parts[part];
    for (const auto& [part, bits] : taken.possible_parts) possible_parts[part] |= bits;
    for (const auto& [part, bits] : other.possible_parts) possible_parts[part] |= bits;
  }

  // By itself, or with the whole of a variable or element that holds it.
  bool is_sure(const std::string& part) {
    for (std::size_t end = 0; (end = part.find_first_of("#]", end)) != part.npos;) {
      if (sure_parts[part.substr(0, ++end)] == kAllBits) return true;
    }
    // Whoever assigns at a variable index has given every element a default, if any.
    if (part.ends_with('?')) {
      const std::string variable = mention_of(std::stoi(part.substr(1)));
      const auto first = sure_parts.lower_bound(variable + "[0U]");
      return first != sure_parts.end() && first->first.starts_with(variable + "[0U]") &&
             first->second != 0;
    }
    return (possible_parts[part] & ~sure_parts[part]) == 0;
  }
};

Assigned assigned_by(const std::vector<Logic>& logic) {
  Assigned assigned;
  for (const Logic& part : logic) assigned.add(part.statement);
  return assigned;
}

Variable variable_of(const std::string& word) { return std::stoi(word.substr(1)); }

// Removes the simple statements that are not `wanted`, and what that leaves empty. Returns whether
// anything is left.
bool keep_only(Statement& statement, const auto& wanted) {
  if (statement.kind == Statement::Kind::kSimple) return wanted(statement);
  bool any = false;
  for (std::vector<Statement>* branch : {&statement.body, &statement.otherwise}) {
    std::vector<Statement> kept;
    for (Statement& inner : *branch) {
      const bool is_jump =
          inner.kind == Statement::Kind::kSimple && !inner.written && !inner.has_effect();
      bool holds_jump = false;
      inner.for_each([&](const Statement& one) { holds_jump |= one.line.starts_with("goto "); });
      const bool is_wanted = !is_jump && keep_only(inner, wanted);
      if (is_wanted || is_jump || holds_jump) kept.push_back(std::move(inner));
      any |= is_wanted;
    }
    *branch = std::move(kept);
  }
  return any;
}

// To merge two `if`s, Verilator copies what stands between them into both arms.
bool has_equal_arms(const Statement& statement) {
  return statement.kind == Statement::Kind::kIf &&
         std::ranges::equal(statement.body, statement.otherwise, {}, &Statement::text,
                            &Statement::text);
}

// The schedule does not keep what one call of a function leaves for the next.
void require_assigned(const Code& code, const Statement& statement, Variables& assigned) {
  for (const Variable read : mentions_in(statement.line)) {
    if (code.is_of_a_call(read) && read != statement.written && !assigned.contains(read)) {
      throw LeftAsItIs{"a function that may read or return what it has not assigned"};
    }
  }
  if (statement.written && code.is_of_a_call(*statement.written))
    assigned.insert(*statement.written);
  if (statement.kind == Statement::Kind::kSimple) return;
  Variables taken = assigned, other = assigned;
  for (const Statement& inner : statement.body) require_assigned(code, inner, taken);
  for (const Statement& inner : statement.otherwise) require_assigned(code, inner, other);
  for (const Variable variable : taken) {
    if (statement.kind == Statement::Kind::kBlock || other.contains(variable))
      assigned.insert(variable);
  }
}

// The statements that print or stop the run: for the words of each, the conditions that lead to it.
using Effects = std::map<std::string, std::set<std::string>>;

std::string words_of(const Statement& effect) {
  return effect.line.starts_with("VL_WRITEF") ? effect.line.substr(0, effect.line.find('#'))
                                              : effect.line;
}

void find_effects(const Code& code, const Statement& statement, std::string way, Effects& effects) {
  if (statement.has_effect()) effects[words_of(statement)].insert(way);
  if (statement.kind == Statement::Kind::kSimple) return;
  std::set<std::string_view> asked;
  for (const Variable variable : mentions_in(statement.line)) asked.insert(code.name_of(variable));
  way += fmt::format("{};", fmt::join(asked, ","));
  for (const Statement& inner : statement.body) find_effects(code, inner, way, effects);
  for (const Statement& inner : statement.otherwise) find_effects(code, inner, way, effects);
}

Effects effects_of(const Code& code, const std::vector<Logic>& logic) {
  Effects effects;
  for (const Logic& part : logic) find_effects(code, part.statement, "", effects);
  return effects;
}

// What is dropped from the clocked logic must be a copy of combinational logic, and no more.
void require_two_kinds(const Code& code, const Wires& wires, const Effects& combinational_effects) {
  for (const auto& [words, ways] : effects_of(code, code.clocked())) {
    const auto known = combinational_effects.find(words);
    if (known != combinational_effects.end() && !std::ranges::includes(known->second, ways)) {
      throw LeftAsItIs{"a check or message that both clocked and combinational logic may reach"};
    }
  }
  Bits wire_bits = assigned_by(code.combinational()).possibly;
  const auto refuse_if = [&](bool is_mixed, Variable variable) {
    if (!is_mixed || !wires.all.contains(variable) || code.is_temporary(variable)) return;
    throw LeftAsItIs{
        fmt::format("{}, which is both a wire and a register", code.name_of(variable))};
  };
  for (const auto& [word, bits] : assigned_by(code.clocked()).possibly) {
    refuse_if((bits & ~wire_bits[word]) != 0, variable_of(word));
  }
  const auto is_delayed = [&](Variable read) { return code.name_of(read).starts_with("__Vdly"); };
  for (const Logic& logic : code.clocked()) {
    logic.statement.for_each([&](const Statement& inner) {
      if (inner.written)
        refuse_if(std::ranges::any_of(mentions_in(inner.line), is_delayed), *inner.written);
    });
  }
}

// A flip-flop reads wires as they were before the edge. One that reads a "wire" which the edge has
// assigned uses it as a scratch variable, as old Verilog often does with an `integer i`.
void require_old_wires(const Code& code, const Statement& statement, const auto& wanted,
                       Variables& assigned) {
  if (Statement copy = statement; keep_only(copy, wanted)) {
    for (const Variable read : mentions_in(statement.line)) {
      if (!assigned.contains(read) || has_equal_arms(copy)) continue;
      throw LeftAsItIs{
          fmt::format("clocked and combinational logic that share {}", code.name_of(read))};
    }
  } else if (statement.written && !code.is_temporary(*statement.written)) {
    assigned.insert(*statement.written);
  }
  for (const Statement& inner : statement.body) require_old_wires(code, inner, wanted, assigned);
  for (const Statement& inner : statement.otherwise)
    require_old_wires(code, inner, wanted, assigned);
}

}  // namespace

Variables written_by(const Statement& statement) {
  Variables written;
  statement.for_each([&](const Statement& inner) {
    if (inner.written) written.insert(*inner.written);
  });
  return written;
}

bool has_effect(const Statement& statement) {
  bool found = false;
  statement.for_each([&](const Statement& inner) { found |= inner.has_effect(); });
  return found;
}

Wires find_wires(const Code& code) {
  for (const std::vector<Logic>* kind : {&code.combinational(), &code.clocked()}) {
    Variables assigned;
    for (const Logic& logic : *kind) require_assigned(code, logic.statement, assigned);
  }

  Wires wires;
  Assigned assigned = assigned_by(code.combinational());
  for (const auto& [word, bits] : assigned.possibly) {
    wires.all.insert(variable_of(word));
    if (assigned.surely[word] != kAllBits) wires.latches.insert(variable_of(word));
  }

  for (const auto& [part, bits] : assigned.possible_parts) {
    if (!assigned.is_sure(part)) wires.holders.insert(variable_of(part));
  }

  // A wire that is read before anything has assigned it is a latch too.
  Variables computed;
  for (const Logic& logic : code.combinational()) {
    computed.merge(written_by(logic.statement));
    for (const Variable read : mentions_in(logic.statement.text())) {
      if (wires.all.contains(read) && !computed.contains(read)) {
        wires.latches.insert(read);
        wires.holders.insert(read);
      }
    }
  }
  std::erase_if(wires.latches, [&](Variable variable) { return code.is_temporary(variable); });
  std::erase_if(wires.holders,
                [&](Variable variable) { return !wires.latches.contains(variable); });
  return wires;
}

std::vector<Logic> flip_flops(const Code& code, const Wires& wires) {
  const Effects combinational_effects = effects_of(code, code.combinational());
  require_two_kinds(code, wires, combinational_effects);

  // A temporary is computed if something that is kept reads it.
  Variables read;
  const auto wanted = [&](const Statement& statement) {
    if (!statement.written) return !combinational_effects.contains(words_of(statement));
    if (code.is_temporary(*statement.written)) return read.contains(*statement.written);
    return !wires.all.contains(*statement.written);
  };
  for (;;) {
    const std::size_t known = read.size();
    std::vector<Logic> kept;
    for (auto logic = code.clocked().rbegin(); logic != code.clocked().rend(); ++logic) {
      Statement statement = logic->statement;
      if (!keep_only(statement, wanted)) continue;
      read.merge(mentions_in(statement.text()));
      if (!has_equal_arms(statement)) {
        kept.push_back({logic->scope, std::move(statement)});
        continue;
      }
      for (Statement& inner : statement.body | std::views::reverse) {
        kept.push_back({logic->scope, std::move(inner)});
      }
    }
    if (read.size() != known) continue;

    Variables assigned;
    for (const Logic& logic : code.clocked())
      require_old_wires(code, logic.statement, wanted, assigned);
    std::ranges::reverse(kept);
    return kept;
  }
}

}  // namespace warpglass::schedule
