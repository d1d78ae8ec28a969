#include "tb/schedule/bit_tests.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <regex>

#include "base/support/text.h"
#include "tb/schedule/wires.h"

namespace warpglass::schedule {
namespace {

struct BitTest {
  std::string word;  // empty for any other statement
  std::uint64_t bits = 0;
};

// Verilator writes "if (MASK & x)", or "if (1U & (x >> PLACE))".
BitTest bit_test_of(const Statement& statement) {
  constexpr std::size_t kLongest = 80;
  if (statement.kind != Statement::Kind::kIf || !statement.otherwise.empty() ||
      statement.line.size() > kLongest)
    return {};
  std::string condition = replace_all(statement.line, "(IData)", "");
  std::erase_if(condition,
                [](char letter) { return letter == ' ' || letter == '(' || letter == ')'; });
  static const std::regex form(R"((?:(\w+)&)?(@(\d+)#(?:\[\w+\])?)(?:>>(\w+))?)");
  std::smatch parts;
  if (!std::regex_match(condition, parts, form) || !parts[1].matched) return {};
  // "(1U & x) >> 3U" is no such test, and a test whose body changes the word spoils those after it.
  if (parts[4].matched && !statement.line.starts_with("((1U & (")) return {};
  if (written_by(statement).contains(std::stoi(parts[3]))) return {};
  return {parts[2], std::stoull(parts[1], nullptr, 0)
                        << (parts[4].matched ? std::stoi(parts[4], nullptr, 0) : 0)};
}

Statement under_one_test(std::vector<Statement> tests, const BitTest& all) {
  return {Statement::Kind::kIf, fmt::format("(({:#x}ULL & {}))", all.bits, all.word),
          std::move(tests)};
}

// Rows of up to `most` tests of one word.
std::vector<Statement> grouped(std::vector<Statement> statements, std::size_t most) {
  constexpr std::size_t kFewest = 3;
  std::vector<Statement> result, row;
  BitTest all;
  const auto end_row = [&] {
    if (row.size() >= kFewest) row = {under_one_test(std::move(row), all)};
    std::ranges::move(row, std::back_inserter(result));
    row.clear();
    all = {};
  };
  for (Statement& statement : statements) {
    const BitTest test = bit_test_of(statement);
    if (test.word != all.word || test.word.empty() || row.size() == most) end_row();
    all = {test.word, all.bits | test.bits};
    row.push_back(std::move(statement));
  }
  end_row();
  return result;
}

}  // namespace

std::vector<Statement> with_bit_tests_grouped(std::vector<Statement> statements) {
  constexpr std::size_t kSmallGroup = 4, kWholeWord = 64;
  for (Statement& statement : statements) {
    statement.body = with_bit_tests_grouped(std::move(statement.body));
    statement.otherwise = with_bit_tests_grouped(std::move(statement.otherwise));
  }
  return grouped(grouped(grouped(std::move(statements), kSmallGroup), kSmallGroup), kWholeWord);
}

void group_bit_tests(std::vector<Logic>& logic) {
  std::vector<Logic> result;
  for (auto first = logic.begin(); first != logic.end();) {
    const std::string scope = first->scope;
    std::vector<Statement> statements;
    for (; first != logic.end() && first->scope == scope; ++first)
      statements.push_back(std::move(first->statement));
    for (Statement& statement : with_bit_tests_grouped(std::move(statements)))
      result.push_back({scope, std::move(statement)});
  }
  logic = std::move(result);
}

}  // namespace warpglass::schedule
