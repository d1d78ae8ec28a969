#include "tb/schedule/write_flags.h"

#include <algorithm>
#include <iterator>

namespace warpglass::schedule {
namespace {

using Renaming = std::map<Variable, Variable>;

void find_twins(const Code& code, const std::vector<Statement>& statements, Renaming& first_of) {
  std::vector<Variable> twins;
  for (const Statement& statement : statements) {
    if (statement.written && code.is_write_flag(*statement.written) &&
        statement.line.ends_with(" = 1U;")) {
      twins.push_back(*statement.written);
      first_of[twins.back()] = twins.front();
    } else if (statement.text().find("goto ") != std::string::npos) {
      twins.clear();
    }
    find_twins(code, statement.body, first_of);
    find_twins(code, statement.otherwise, first_of);
  }
}

void rename_in(Statement& statement, const Renaming& first_of) {
  const auto renamed = [&](Variable variable) {
    return first_of.contains(variable) ? first_of.at(variable) : variable;
  };
  statement.line =
      respelled(statement.line, [&](Variable one) { return mention_of(renamed(one)); });
  if (statement.written) statement.written = renamed(*statement.written);
  for (Statement& inner : statement.body) rename_in(inner, first_of);
  for (Statement& inner : statement.otherwise) rename_in(inner, first_of);
}

}  // namespace

void merge_write_flags(const Code& code, std::vector<Logic>& flip_flops) {
  Renaming first_of;
  for (const Logic& logic : flip_flops) {
    find_twins(code, logic.statement.body, first_of);
    find_twins(code, logic.statement.otherwise, first_of);
  }

  std::vector<Logic> merged;
  for (Logic& logic : flip_flops) {
    Statement& statement = logic.statement;
    rename_in(statement, first_of);
    const Variables asked = mentions_in(statement.line);
    const auto tests_the_flag = [&](const Statement& test) {
      return test.kind == Statement::Kind::kIf && test.otherwise.empty() &&
             test.line == statement.line;
    };
    if (asked.size() == 1 && first_of.contains(*asked.begin()) && !merged.empty() &&
        tests_the_flag(statement) && tests_the_flag(merged.back().statement)) {
      std::ranges::move(statement.body, std::back_inserter(merged.back().statement.body));
    } else {
      merged.push_back(std::move(logic));
    }
  }
  flip_flops = std::move(merged);
}

}  // namespace warpglass::schedule
