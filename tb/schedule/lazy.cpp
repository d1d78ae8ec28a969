// A wire is computed in the innermost branch that every reader of it lies in, if that branch itself
// reads it. Otherwise it becomes a function, which each branch that reads it calls first, and which
// runs at most once between edges, or between changes of the inputs if it follows them.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <deque>
#include <ranges>

#include "tb/schedule/bit_tests.h"
#include "tb/schedule/clusters.h"
#include "tb/schedule/copies.h"
#include "tb/schedule/schedule.h"
#include "tb/schedule/two_phases.h"
#include "tb/schedule/wires.h"
#include "tb/schedule/write_flags.h"

namespace warpglass::schedule {
namespace {

// Statements that run together. Whenever they do, those of `outer` have run first.
struct Branch {
  struct Item {
    std::string text;  // a statement, or the condition of an `if`
    Branch *taken = nullptr, *otherwise = nullptr;
  };

  Branch* outer;
  unsigned depth;
  std::deque<Item> items;

  bool is_within(const Branch* other) const {
    return this == other || (depth > other->depth && outer->is_within(other));
  }
};

// Most enables are off in most clocks. Told so, the compiler puts what they guard out of the way.
std::string as_enable(const std::string& condition, unsigned nesting) {
  constexpr std::array kChanceOfOff = {0.85, 0.7};
  if (nesting >= kChanceOfOff.size()) return condition;
  return fmt::format("(__builtin_expect_with_probability(!!{}, 0, {}))", condition,
                     kChanceOfOff[nesting]);
}

std::string text_of(const Branch& branch, unsigned nesting);

std::string text_of(const Branch::Item& item, unsigned nesting) {
  if (item.taken == nullptr) return item.text;
  const std::string taken = text_of(*item.taken, nesting + 1);
  const std::string otherwise = text_of(*item.otherwise, nesting + 1);
  if (otherwise.empty()) return "if " + as_enable(item.text, nesting) + " {\n" + taken + "}\n";
  return "if " + item.text + " {\n" + taken + "} else {\n" + otherwise + "}\n";
}

std::string text_of(const Branch& branch, unsigned nesting) {
  std::string text;
  for (const Branch::Item& item : branch.items) text += text_of(item, nesting);
  return text;
}

// The compiler takes far longer over one long function than over many short ones.
std::vector<Run> in_short_runs(const auto& statements, const auto& to_text) {
  constexpr std::size_t kLongest = 12'000;
  std::vector<Run> runs;
  for (const auto& statement : statements) {
    if (runs.empty() || runs.back().text.size() > kLongest) runs.push_back({kTop});
    runs.back().text += to_text(statement);
  }
  return runs;
}

std::vector<Run> runs_of(const Branch& branch) {
  return in_short_runs(branch.items, [](const Branch::Item& item) { return text_of(item, 0); });
}

std::vector<Run> runs_of(const std::vector<Statement>& statements) {
  return in_short_runs(statements, [](Statement statement) {
    if (statement.kind == Statement::Kind::kIf) statement.line = as_enable(statement.line, 0);
    return statement.text();
  });
}

std::vector<Statement> statements_of(std::vector<Logic> logic) {
  std::vector<Statement> statements;
  for (Logic& part : logic) statements.push_back(std::move(part.statement));
  return statements;
}

class Placement {
  std::deque<Branch> branches_;
  std::map<Variable, std::set<Branch*>> readers_;

 public:
  // The wires that outputs need, first those that registers alone decide; and then the edge.
  Branch& from_registers = open(nullptr);
  Branch& from_inputs = open(&from_registers);
  Branch& edge = open(&from_inputs);
  std::array<std::vector<Branch*>, 2> functions;  // by whether they follow inputs

  void read(Variable variable, Branch& where) { readers_[variable].insert(&where); }

  void put_first(Branch& branch, const std::vector<Statement>& statements) {
    for (const Statement& statement : statements | std::views::reverse) {
      const bool has_branches = statement.kind == Statement::Kind::kIf;
      const std::string text = has_branches ? statement.line : statement.text();
      for (const Variable variable : mentions_in(text)) read(variable, branch);
      Branch::Item item{text};
      if (has_branches) {
        put_first(*(item.taken = &open(&branch)), statement.body);
        put_first(*(item.otherwise = &open(&branch)), statement.otherwise);
      }
      branch.items.push_front(std::move(item));
    }
  }

  // Takes the clusters last first, so that all the readers of each are in place.
  void place(const Cluster& cluster, bool follows_inputs) {
    std::set<Branch*> readers;
    for (const Variable wire : cluster.writes) readers.merge(readers_[wire]);
    if (readers.empty()) return;
    Branch* common = *readers.begin();
    for (const Branch* reader : readers) {
      while (!reader->is_within(common)) common = common->outer;
    }
    if (!readers.contains(common)) {
      common = &as_function(readers, common, follows_inputs);
    } else if (common == &from_inputs && !follows_inputs) {
      common = &from_registers;
    }
    put_first(*common, cluster.statements);
  }

 private:
  Branch& open(Branch* outer) {
    return branches_.emplace_back(Branch{outer, outer != nullptr ? outer->depth + 1 : 0});
  }

  Branch& as_function(const std::set<Branch*>& callers, Branch* common, bool follows_inputs) {
    const std::string call = fmt::format(
        "if (!vlSelf->fresh{0:d}[{1}]) {{ vlSelf->fresh{0:d}[{1}] = true; wire{0:d}_{1}(vlSelf); "
        "}}\n",
        follows_inputs, functions[follows_inputs].size());
    for (Branch* caller : callers) {
      Branch* outer = caller->outer;
      while (outer != common && !callers.contains(outer)) outer = outer->outer;
      if (outer == common) caller->items.push_front({call});
    }
    return *functions[follows_inputs].emplace_back(&open(common));
  }
};

// The outputs are left as they are, unless an edge has passed or an input that they need is new.
void add_settle(const Code& code, const Variables& needed, Schedule& schedule) {
  std::string text = "vlSelf->fresh1 = {};\n";
  schedule.members += "bool is_settled = false;\n";
  for (const Variable input : code.inputs()) {
    if (!needed.contains(input)) continue;
    schedule.members +=
        fmt::format("std::array<char, sizeof {0}> last_{0}{{}};\n", code.name_of(input));
    text += fmt::format(
        "if (warpglass::shim::take_if_new(vlSelf->last_{}, &{})) vlSelf->is_settled = false;\n",
        code.name_of(input), mention_of(input));
  }
  text += "if (!vlSelf->is_settled) from_inputs(vlSelf);\nvlSelf->is_settled = true;\n";
  schedule.functions["settle"] = {{kTop, text}};
}

}  // namespace

Files lazily(const Files& verilated) {
  const Code code(verilated);
  const Wires wires = find_wires(code);

  std::vector<Logic> registers = flip_flops(code, wires);
  merge_write_flags(code, registers);
  std::vector<Statement> clocked = statements_of(std::move(registers));
  std::vector<Statement> combinational = statements_of(code.combinational());
  drop_copies(code, clocked);
  drop_copies(code, combinational);
  std::vector<Cluster> clusters = clusters_of(std::move(combinational));
  Variables seen_outside = code.outputs();
  for (const Cluster& cluster : clusters)
    seen_outside.insert(cluster.reads.begin(), cluster.reads.end());
  const TwoPhases phases = in_two_phases(code, std::move(clocked), seen_outside);

  Placement placement;
  placement.put_first(placement.edge, phases.compute);
  Variables follow_inputs = code.inputs();
  Variables always_needed = code.outputs();
  for (Cluster& cluster : clusters) {
    cluster.statements = with_bit_tests_grouped(std::move(cluster.statements));
    if (meet(cluster.reads, follow_inputs))
      follow_inputs.insert(cluster.writes.begin(), cluster.writes.end());
    // What prints, or may hold a value, is computed whether or not it is read.
    if (std::ranges::any_of(cluster.statements, has_effect) ||
        meet(cluster.writes, wires.holders)) {
      cluster.writes.insert(kStartMark + Variable(&cluster - clusters.data()));
      always_needed.insert(*cluster.writes.rbegin());
    }
  }
  for (const Variable wire : always_needed) placement.read(wire, placement.from_inputs);
  for (const Cluster& cluster : clusters | std::views::reverse) {
    if (meet(cluster.writes, always_needed))
      always_needed.insert(cluster.reads.begin(), cluster.reads.end());
    placement.place(cluster, meet(cluster.reads, follow_inputs));
  }

  const Run forget{kTop, "vlSelf->fresh0 = {};\nvlSelf->is_settled = false;\n"};
  const auto call = [](const char* name) { return Run{kTop, name + std::string("(vlSelf);\n")}; };
  Schedule schedule{.start = {call("start_shadows"), call("after_edge")},
                    .edge = {call("settle"), call("compute"), call("commit")},
                    .after_edge = {forget, call("from_registers"), call("settle")},
                    .settle = {call("settle")},
                    .is_lazy = true};
  schedule.members = fmt::format("std::array<bool, {}> loaded{{}};\n", phases.groups);
  schedule.functions = {{"start_shadows", runs_of(phases.start)},
                        {"from_registers", runs_of(placement.from_registers)},
                        {"from_inputs", runs_of(placement.from_inputs)},
                        {"compute", runs_of(placement.edge)},
                        {"commit", runs_of(phases.commit)}};
  add_settle(code, always_needed, schedule);
  for (unsigned kind = 0; const std::vector<Branch*>& functions : placement.functions) {
    schedule.members += fmt::format("std::array<bool, {}> fresh{}{{}};\n", functions.size(), kind);
    for (std::size_t i = 0; i < functions.size(); ++i)
      schedule.functions[fmt::format("wire{}_{}", kind, i)] = runs_of(*functions[i]);
    ++kind;
  }
  return code.with_schedule(schedule);
}

}  // namespace warpglass::schedule
