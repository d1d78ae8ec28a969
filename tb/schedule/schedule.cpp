#include "tb/schedule/schedule.h"

#include <algorithm>
#include <utility>

#include "tb/schedule/edge.h"
#include "tb/schedule/wires.h"

namespace warpglass::schedule {
namespace {

bool meet(const Variables& few, const Variables& many) {
  return std::ranges::any_of(few, [&](Variable variable) { return many.contains(variable); });
}

bool has_effect(const Statement& statement) {
  bool found = false;
  statement.for_each([&](const Statement& inner) { found |= inner.has_effect(); });
  return found;
}

// A gate that reads a variable which is assigned again later must keep its place among the
// assignments, so it counts as one of them.
std::vector<Gate> gates_of(const std::vector<Logic>& logic) {
  std::vector<Gate> gates(logic.size());
  Variables assigned_later;
  for (std::size_t i = logic.size(); i-- != 0;) {
    Gate& gate = gates[i];
    gate = {logic[i].scope, logic[i].statement.text(), written_by(logic[i].statement)};
    gate.mentions = mentions_in(gate.text);
    for (const Variable read : gate.mentions) {
      if (assigned_later.contains(read)) gate.writes.insert(read);
    }
    assigned_later.insert(gate.writes.begin(), gate.writes.end());
  }
  return gates;
}

// Grows `reached` by the `to` of each gate whose `from` it meets.
Variables closure(Variables reached, const std::vector<Gate>& gates, Variables Gate::* from,
                  Variables Gate::* to) {
  for (std::size_t known = 0; std::exchange(known, reached.size()) != reached.size();) {
    for (const Gate& gate : gates) {
      if (meet(gate.*from, reached)) reached.insert((gate.*to).begin(), (gate.*to).end());
    }
  }
  return reached;
}

}  // namespace

Files on_demand(const Files& verilated) {
  const Code code(verilated);
  const Wires wires = find_wires(code);
  const std::vector<Gate> gates = gates_of(code.combinational());

  // Latches and messages are seen at each evaluation, as outputs are.
  std::vector<bool> is_watched;
  Variables seen = code.outputs();
  for (std::size_t i = 0; i < gates.size(); ++i) {
    is_watched.push_back(has_effect(code.combinational()[i].statement) ||
                         meet(gates[i].writes, wires.latches));
    if (is_watched[i]) seen.insert(gates[i].mentions.begin(), gates[i].mentions.end());
  }
  seen = closure(seen, gates, &Gate::writes, &Gate::mentions);
  const Variables follow_inputs = closure(code.inputs(), gates, &Gate::mentions, &Gate::writes);

  Edge edge(flip_flops(code, wires));
  for (std::size_t i = gates.size(); i-- != 0;) {
    // What the last settling computed from registers alone still holds.
    const bool settles = is_watched[i] || meet(gates[i].writes, seen);
    if (!settles || meet(gates[i].mentions, follow_inputs)) edge.place(gates[i], is_watched[i]);
  }
  std::vector<Run> settle;
  for (std::size_t i = 0; i < gates.size(); ++i) {
    if (is_watched[i] || meet(gates[i].writes, seen)) append(settle, gates[i].scope, gates[i].text);
  }

  Variables transient = wires.all;
  std::erase_if(transient, [&](Variable wire) {
    return code.outputs().contains(wire) || wires.latches.contains(wire);
  });
  return code.with_schedule(edge.runs(), settle, transient);
}

}  // namespace warpglass::schedule
