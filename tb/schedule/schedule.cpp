#include "tb/schedule/schedule.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "tb/schedule/bit_tests.h"
#include "tb/schedule/edge.h"
#include "tb/schedule/wires.h"
#include "tb/schedule/write_flags.h"

namespace warpglass::schedule {
namespace {

// A condition that is a register or an input, as in "if (valid_q)", or that is the AND of one and
// something else. Empty for any other statement.
std::string enable_of(const Statement& statement, const Wires& wires) {
  if (statement.kind != Statement::Kind::kIf || !statement.otherwise.empty()) return "";
  const Variables asked = mentions_in(statement.line.substr(0, statement.line.find('#')));
  if (asked.empty() || meet(asked, wires.all)) return "";
  const std::string enable = '(' + mention_of(*asked.begin()) + ')';
  const bool is_first_term = statement.line.starts_with("(((IData)" + enable + " & ");
  return statement.line == enable || is_first_term ? enable : "";
}

// A gate that reads a variable which is assigned again later must keep its place among the
// assignments, so it counts as one of them.
std::vector<Gate> gates_of(const std::vector<Logic>& logic, const Wires& wires) {
  std::vector<Gate> gates(logic.size());
  Variables assigned_later;
  for (std::size_t i = logic.size(); i-- != 0;) {
    Gate& gate = gates[i];
    gate = {logic[i].scope, logic[i].statement.text(), written_by(logic[i].statement)};
    gate.mentions = mentions_in(gate.text);
    gate.enable = enable_of(logic[i].statement, wires);
    if (!gate.enable.empty()) gate.text = "if " + gate.enable + " {\n" + gate.text + "}\n";
    for (const Variable read : gate.mentions) {
      if (assigned_later.contains(read)) gate.writes.insert(read);
    }
    gate.is_watched = has_effect(logic[i].statement) || meet(gate.writes, wires.latches);
    assigned_later.insert(gate.writes.begin(), gate.writes.end());
  }
  Variables started;
  for (Gate& gate : gates) {
    for (const Variable wire : gate.writes) {
      if (started.insert(wire).second) gate.text.insert(0, start_of(wire));
    }
  }
  return gates;
}

// Grows `reached` by the `to` of each gate whose `from` it meets.
Variables closure(Variables reached, const auto& gates, Variables Gate::* from,
                  Variables Gate::* to) {
  for (std::size_t known = 0; std::exchange(known, reached.size()) != reached.size();) {
    for (const Gate& gate : gates) {
      if (meet(gate.*from, reached)) reached.insert((gate.*to).begin(), (gate.*to).end());
    }
  }
  return reached;
}

}  // namespace

Files on_demand(const Files& verilated, const Cases& cases) {
  const Code code(verilated);
  const Wires wires = find_wires(code);
  std::vector<Logic> combinational = code.combinational();
  group_bit_tests(combinational);
  std::vector<Gate> gates = gates_of(combinational, wires);

  Variables seen = code.outputs();
  for (const Gate& gate : gates) {
    if (gate.is_watched) seen.insert(gate.mentions.begin(), gate.mentions.end());
  }
  seen = closure(seen, std::views::reverse(gates), &Gate::writes, &Gate::mentions);
  Schedule schedule{.transient = wires.all, .cases = cases};
  for (Gate& gate : gates) {
    gate.settles = gate.is_watched || meet(gate.writes, seen);
    if (gate.settles) append(schedule.settle, gate.scope, gate.text);
  }

  // What the last settling computed from registers alone still holds at the next edge.
  const Variables follow_inputs = closure(code.inputs(), gates, &Gate::mentions, &Gate::writes);
  std::vector<Logic> registers = flip_flops(code, wires);
  merge_write_flags(code, registers);
  Variables resets = code.inputs();
  std::erase_if(resets, [&](Variable input) { return code.name_of(input) != "rst_ni"; });
  Edge edge(registers, resets);
  for (const Gate& gate : std::views::reverse(gates)) {
    if (!gate.settles || meet(gate.mentions, follow_inputs)) edge.place(gate);
  }
  schedule.edge = edge.runs();
  schedule.start = schedule.after_edge = schedule.settle;

  std::erase_if(schedule.transient, [&](Variable wire) {
    return code.outputs().contains(wire) || wires.latches.contains(wire);
  });
  return code.with_schedule(schedule);
}

}  // namespace warpglass::schedule
