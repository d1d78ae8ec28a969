#include "tb/schedule/two_phases.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <regex>

#include "base/support/text.h"
#include "tb/schedule/bit_tests.h"
#include "tb/schedule/wires.h"

namespace warpglass::schedule {
namespace {

using Kind = Statement::Kind;

class Splitter {
 public:
  Splitter(const Code& code, const Variables& seen_outside)
      : code_(code), seen_outside_(seen_outside) {}

  TwoPhases split(std::vector<Statement> flip_flops) {
    hoist_commits(flip_flops);
    for (const Statement& statement : flip_flops) {
      if (const std::optional<Variable> shadow = committed_by(statement);
          shadow && statement.written)
        register_of_[*shadow] = *statement.written;
    }
    for (Statement& statement : flip_flops) {
      if (prepares(statement)) {
        if (code_.is_write_flag(*statement.written)) clears_[*statement.written] = statement;
        phases_.start.push_back(std::move(statement));
      } else if (const std::optional<Variable> shadow = committed_by(statement)) {
        commits_of_[*shadow].push_back(commits_.size());
        commits_.push_back(std::move(statement));
      } else {
        add_to_compute(std::move(statement));
      }
    }
    phases_.compute = with_bit_tests_grouped(std::move(phases_.compute));
    for (Statement& statement : phases_.compute) add_group(statement);
    return std::move(phases_);
  }

 private:
  bool is_shadow(Variable variable) const {
    return code_.name_of(variable).starts_with("__Vdly__");
  }
  bool is_delayed(Variable variable) const { return code_.name_of(variable).starts_with("__Vdly"); }

  // Verilator may copy a commit into both arms of the `if` beside it.
  void hoist_commits(std::vector<Statement>& statements) const {
    std::vector<Statement> result;
    for (Statement& statement : statements) {
      hoist_commits(statement.body);
      hoist_commits(statement.otherwise);
      const auto is_commit = [this](const Statement& inner) {
        return inner.written && committed_by(inner);
      };
      std::vector<Statement> commits;
      if (!statement.otherwise.empty()) {
        std::ranges::copy_if(statement.body, std::back_inserter(commits), is_commit);
        std::erase_if(statement.body, is_commit);
        std::erase_if(statement.otherwise, is_commit);
      }
      result.push_back(std::move(statement));
      std::ranges::move(commits, std::back_inserter(result));
    }
    statements = std::move(result);
  }

  // "FLAG = 0U;", or a copy of a register, or of some of its words, to the same place in its
  // shadow.
  bool prepares(const Statement& statement) const {
    if (!statement.written) return false;
    if (code_.is_write_flag(*statement.written)) return statement.line.ends_with(" = 0U;");
    const auto real = register_of_.find(*statement.written);
    if (real == register_of_.end() || in_use_.contains(real->first)) return false;
    constexpr std::size_t kLongest = 100;
    static const std::regex onto_itself(R"((?:\w+\(\d+, ?)?(@\d+#[^@=]*)(?: =|,) \1\)?;)");
    return statement.line.size() <= kLongest &&
           std::regex_match(
               replace_all(statement.line, mention_of(real->first), mention_of(real->second)),
               onto_itself);
  }

  // "REGISTER = SHADOW;" or "if (FLAG) ARRAY[PLACE] = VALUE;"
  std::optional<Variable> committed_by(const Statement& statement) const {
    if (statement.written &&
        (is_delayed(*statement.written) || code_.is_temporary(*statement.written)))
      return {};
    for (const Variable read : mentions_in(statement.line)) {
      if (statement.written ? is_shadow(read) : code_.is_write_flag(read)) return read;
    }
    return {};
  }

  void add_to_compute(Statement statement) {
    for (const Variable written : written_by(statement)) {
      if (!is_delayed(written) && !code_.is_temporary(written) && seen_outside_.contains(written)) {
        throw LeftAsItIs{fmt::format("a blocking assignment to {}", code_.name_of(written))};
      }
      in_use_.insert(written);
    }
    statement.for_each([&](const Statement& inner) { note_place(inner); });
    phases_.compute.push_back(std::move(statement));
  }

  // A write to a fixed place has that place assigned once, as a constant.
  void note_place(const Statement& statement) {
    if (!statement.written || !statement.line.starts_with(statement.target + " = ")) return;
    const std::string_view name = code_.name_of(*statement.written);
    if (!name.starts_with("__Vdlyvlsb") && !name.starts_with("__Vdlyvdim")) return;
    const std::size_t start = statement.target.size() + 3;
    const std::string value = statement.line.substr(start, statement.line.size() - start - 1);
    if (mentions_in(value).empty()) constants_[*statement.written] = value;
  }

  void put_constants(Statement& statement) const {
    statement.line = respelled(statement.line, [&](Variable variable) {
      const auto constant = constants_.find(variable);
      return constant == constants_.end() ? mention_of(variable) : constant->second;
    });
    for (Statement& inner : statement.body) put_constants(inner);
  }

  // Marks each branch that writes a shadow or a flag, and no branch inside such a one.
  void mark(std::vector<Statement>& branch, const Statement& mark_it) const {
    const auto writes = [&](const Statement& inner) {
      return inner.written && commits_of_.contains(*inner.written);
    };
    std::erase_if(branch, [&](const Statement& inner) {
      return inner.written && constants_.contains(*inner.written);
    });
    if (std::ranges::any_of(branch, writes)) {
      branch.insert(branch.begin(), mark_it);
      return;
    }
    for (Statement& inner : branch) {
      mark(inner.body, mark_it);
      mark(inner.otherwise, mark_it);
    }
  }

  void add_group(Statement& statement) {
    std::set<std::size_t> in_order;
    std::vector<Statement> commits, clears;
    for (const Variable written : written_by(statement)) {
      if (const auto found = commits_of_.find(written); found != commits_of_.end())
        in_order.insert(found->second.begin(), found->second.end());
      if (clears_.contains(written)) clears.push_back(clears_.at(written));
    }
    if (in_order.empty()) return;
    for (const std::size_t commit : in_order) put_constants(commits.emplace_back(commits_[commit]));
    commits.insert(commits.end(), clears.begin(), clears.end());
    if (statement.kind == Kind::kSimple) {
      phases_.commit.insert(phases_.commit.end(), commits.begin(), commits.end());
      return;
    }
    const std::string loaded = fmt::format("vlSelf->loaded[{}]", phases_.groups++);
    const Statement mark_it{Kind::kSimple, loaded + " = true;"};
    mark(statement.body, mark_it);
    mark(statement.otherwise, mark_it);
    commits.push_back({Kind::kSimple, loaded + " = false;"});
    phases_.commit.push_back({Kind::kIf, '(' + loaded + ')', std::move(commits)});
  }

  const Code& code_;
  const Variables& seen_outside_;
  TwoPhases phases_;
  std::map<Variable, Variable> register_of_;  // each shadow
  Variables in_use_;
  std::vector<Statement> commits_;
  std::map<Variable, std::vector<std::size_t>> commits_of_;  // by shadow or flag
  std::map<Variable, Statement> clears_;
  std::map<Variable, std::string> constants_;
};

}  // namespace

TwoPhases in_two_phases(const Code& code, std::vector<Statement> flip_flops,
                        const Variables& seen_outside) {
  return Splitter(code, seen_outside).split(std::move(flip_flops));
}

}  // namespace warpglass::schedule
