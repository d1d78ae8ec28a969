#include "tb/schedule/copies.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <regex>
#include <span>

#include "base/support/text.h"
#include "tb/schedule/wires.h"

namespace warpglass::schedule {
namespace {

void substitute(Statement& statement, const std::string& name, const std::string& value) {
  statement.line = replace_all(statement.line, name, value);
  for (Statement& inner : statement.body) substitute(inner, name, value);
  for (Statement& inner : statement.otherwise) substitute(inner, name, value);
}

// "TO[3U] = FROM[35U];"
struct WordCopy {
  std::string to, from;
  unsigned long to_word = 0, from_word = 0;
};

std::optional<WordCopy> word_copy_in(const Statement& statement) {
  constexpr std::size_t kLongest = 100;
  static const std::regex form(
      R"((@\d+#(?: ?\[\w+\])*) ?\[(\w+)U\] = (@\d+#(?: ?\[\w+\])*) ?\[(\w+)U\];)");
  std::smatch parts;
  if (statement.line.size() > kLongest || !statement.line.ends_with("U];") ||
      !std::regex_match(statement.line, parts, form)) {
    return {};
  }
  return WordCopy{parts[1], parts[3], std::stoul(parts[2], nullptr, 0),
                  std::stoul(parts[4], nullptr, 0)};
}

void join_word_copies(std::vector<Statement>& statements) {
  constexpr std::size_t kFewest = 8;
  std::vector<Statement> joined;
  for (std::size_t i = 0, count = 1; i < statements.size(); i += count) {
    const std::optional<WordCopy> first = word_copy_in(statements[i]);
    for (count = 1; first && i + count < statements.size(); ++count) {
      const std::optional<WordCopy> next = word_copy_in(statements[i + count]);
      if (!next || next->to != first->to || next->from != first->from ||
          next->to_word != first->to_word + count || next->from_word != first->from_word + count) {
        break;
      }
    }
    Statement& statement = joined.emplace_back(std::move(statements[i]));
    if (count >= kFewest && mentions_in(first->to) != mentions_in(first->from)) {
      statement.line = fmt::format("COPY_ELEMENTS({0}, {1}, {2}, {3}, {4});", count, first->to,
                                   first->to_word, first->from, first->from_word);
    } else {
      count = 1;
    }
    join_word_copies(statement.body);
    join_word_copies(statement.otherwise);
  }
  statements = std::move(joined);
}

// "VL_COND_WIWW(BITS, TO, CONDITION, A, B);" becomes an `if`, so that only one side is computed.
void branch_at_choices(Statement& statement) {
  for (Statement& inner : statement.body) branch_at_choices(inner);
  for (Statement& inner : statement.otherwise) branch_at_choices(inner);
  constexpr std::string_view kCall = "VL_COND_WIWW(";
  if (!statement.line.starts_with(kCall)) return;
  std::vector<std::string> parts(1);
  int depth = 0;
  for (const char letter :
       statement.line.substr(kCall.size(), statement.line.rfind(')') - kCall.size())) {
    depth += int(letter == '(') - int(letter == ')');
    if (letter == ',' && depth == 0) {
      parts.emplace_back();
    } else {
      parts.back() += letter;
    }
  }
  const auto copy_of = [&](const std::string& source) {
    Statement copy = statement;
    copy.line = fmt::format("VL_ASSIGN_W({},{},{});", parts.at(0), statement.target, source);
    return copy;
  };
  statement = {Statement::Kind::kIf,
               '(' + parts.at(2) + ')',
               {copy_of(parts.at(3))},
               {copy_of(parts.at(4))}};
}

class Copies {
 public:
  Copies(const Code& code, const std::vector<Statement>& statements) : code_(code) {
    for (const Statement& statement : statements) {
      statement.for_each([&](const Statement& inner) {
        for (const Variable variable : mentions_in(inner.line)) ++lines_with_[variable];
      });
    }
  }

  void drop_from(std::vector<Statement>& statements) {
    std::vector<Statement> kept;
    for (std::size_t i = 0; i < statements.size(); ++i) {
      if (forward(statements[i], std::span(statements).subspan(i + 1))) continue;
      drop_from(statements[i].body);
      drop_from(statements[i].otherwise);
      kept.push_back(std::move(statements[i]));
    }
    statements = std::move(kept);
  }

 private:
  // Of "VL_ASSIGN_W(BITS,TEMPORARY, SOURCE);", if all its readers come before the source changes.
  bool forward(const Statement& copy, std::span<Statement> later) {
    if (!copy.line.starts_with("VL_ASSIGN_W(") || !copy.target.ends_with('#') ||
        !code_.name_of(*copy.written).starts_with("__Vtemp")) {
      return false;
    }
    const std::size_t start = copy.line.find("#,") + 2;
    const std::string source = copy.line.substr(start, copy.line.rfind(')') - start);
    Variables fixed = mentions_in(source);
    fixed.insert(*copy.written);

    std::size_t end = 0;
    for (unsigned left = lines_with_[*copy.written] - 1; left != 0; ++end) {
      if (end == later.size()) return false;
      const auto is_fixed = [&](Variable variable) { return fixed.contains(variable); };
      if (std::ranges::any_of(written_by(later[end]), is_fixed)) return false;
      later[end].for_each([&](const Statement& inner) {
        left -= inner.line.find(copy.target) != std::string::npos ? 1 : 0;
      });
    }
    for (Statement& reader : later.first(end)) substitute(reader, copy.target, source);
    for (const Variable variable : fixed) lines_with_[variable] = kUncounted;
    return true;
  }

  static constexpr unsigned kUncounted = ~0U;

  const Code& code_;
  std::map<Variable, unsigned> lines_with_;
};

}  // namespace

void drop_copies(const Code& code, std::vector<Statement>& statements) {
  Copies(code, statements).drop_from(statements);
  join_word_copies(statements);
  for (Statement& statement : statements) branch_at_choices(statement);
}

}  // namespace warpglass::schedule
