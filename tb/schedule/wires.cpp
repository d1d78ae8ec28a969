#include "tb/schedule/wires.h"

#include <algorithm>
#include <cctype>
#include <cstdint>

namespace warpglass::schedule {
namespace {

// Some bits of each word, by the word's text.
using Bits = std::map<std::string, std::uint64_t>;

constexpr std::uint64_t kAllBits = ~std::uint64_t{0};

// The bits of `target` that an expression hands on in their own places. Verilator assigns part of a
// word with masks, as in "x = ((0xff00U & x) | y)", and brackets every operation.
std::uint64_t bits_kept(std::string_view expression, std::string_view target) {
  if (expression.starts_with("(IData)"))
    expression.remove_prefix(std::string_view("(IData)").size());
  if (expression == target) return kAllBits;
  if (!expression.starts_with('(') || expression.find(target) == expression.npos) return 0;

  expression = expression.substr(1, expression.size() - 2);
  int depth = 0;
  for (std::size_t at = 0; at < expression.size(); ++at) {
    depth += (expression[at] == '(') - (expression[at] == ')');
    if (depth != 0 || (expression[at] != '&' && expression[at] != '|')) continue;
    const std::string_view left = expression.substr(0, at);
    const std::uint64_t kept =
        bits_kept(left, target) | bits_kept(expression.substr(at + 1), target);
    if (std::isdigit(left.front()) == 0) return kept;
    const std::uint64_t constant = std::stoull(std::string(left), nullptr, 0);
    return kept & (expression[at] == '&' ? constant : ~constant);
  }
  return bits_kept(expression, target);
}

// Nothing, for a statement whose result may follow from its target in a way that is not known.
std::optional<std::uint64_t> bits_assigned(const Statement& assignment) {
  std::string line = assignment.line, target = assignment.target;
  std::erase(line, ' ');
  if (line.starts_with("VL_ASSIGNSEL") || line.starts_with("VL_ASSIGNBIT")) return {};
  if (line.find(target) == line.rfind(target)) return kAllBits;
  if (!line.starts_with(target)) return {};
  line.pop_back();  // the semicolon
  const std::uint64_t kept = bits_kept(std::string_view(line).substr(target.size() + 1), target);
  return kept == 0 || kept == kAllBits ? std::nullopt : std::optional(~kept);
}

struct Assigned {
  Bits surely, possibly;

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
      return;
    }
    // The body of a loop, or of a block that a goto can leave, has no other branch.
    Assigned taken, other;
    taken.add(statement.body);
    other.add(statement.otherwise);
    for (const auto& [word, bits] : taken.surely) surely[word] |= bits & other.surely[word];
    for (const auto& [word, bits] : taken.possibly) possibly[word] |= bits;
    for (const auto& [word, bits] : other.possibly) possibly[word] |= bits;
  }
};

Assigned assigned_by(const std::vector<Logic>& logic) {
  Assigned assigned;
  for (const Logic& part : logic) assigned.add(part.statement);
  return assigned;
}

Variable variable_of(const std::string& word) { return std::stoi(word.substr(1)); }

// Of a statement that prints, its format; of one that stops the run, its place.
std::string words_of(const Statement& effect) {
  return effect.line.starts_with("VL_WRITEF") ? effect.line.substr(0, effect.line.find('#'))
                                              : effect.line;
}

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

}  // namespace

Variables written_by(const Statement& statement) {
  Variables written;
  statement.for_each([&](const Statement& inner) {
    if (inner.written) written.insert(*inner.written);
  });
  return written;
}

Wires find_wires(const Code& code) {
  Wires wires;
  Assigned assigned = assigned_by(code.combinational());
  for (const auto& [word, bits] : assigned.possibly) {
    wires.all.insert(variable_of(word));
    if (bits != assigned.surely[word]) wires.latches.insert(variable_of(word));
  }

  // So is one that is read before anything has assigned it.
  Variables computed;
  for (const Logic& logic : code.combinational()) {
    computed.merge(written_by(logic.statement));
    for (const Variable read : mentions_in(logic.statement.text())) {
      if (wires.all.contains(read) && !computed.contains(read)) wires.latches.insert(read);
    }
  }
  std::erase_if(wires.latches, [&](Variable variable) { return code.is_temporary(variable); });
  return wires;
}

std::vector<Logic> flip_flops(const Code& code, const Wires& wires) {
  Bits wire_bits = assigned_by(code.combinational()).possibly;
  for (const auto& [word, bits] : assigned_by(code.clocked()).possibly) {
    const Variable variable = variable_of(word);
    if (wires.all.contains(variable) && !code.is_temporary(variable) &&
        (bits & ~wire_bits[word]) != 0) {
      throw LeftAsItIs{"a variable that is both a wire and a register"};
    }
  }

  // Combinational logic that only prints is known by its words.
  std::set<std::string> combinational_effects;
  for (const Logic& logic : code.combinational()) {
    logic.statement.for_each([&](const Statement& inner) {
      if (inner.has_effect()) combinational_effects.insert(words_of(inner));
    });
  }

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
      kept.push_back({logic->scope, std::move(statement)});
    }
    if (read.size() != known) continue;
    std::ranges::reverse(kept);
    return kept;
  }
}

}  // namespace warpglass::schedule
