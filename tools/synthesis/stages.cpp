#include "tools/synthesis/stages.h"

#include <algorithm>
#include <deque>
#include <utility>

namespace warpglass::synthesis {
namespace {

constexpr unsigned kUnreached = ~0U;

// For each net, the fewest flip-flops on a path to it from an input. A path enters a flip-flop
// by its data pin, or by any if `by_controls`.
std::vector<unsigned> count_clocks(const Netlist& netlist, const Resets& resets, bool by_controls) {
  std::vector<std::vector<std::pair<Net, unsigned>>> feeds(netlist.size());
  const auto link = [&](const Bus& sources, Net result, unsigned clocks) {
    for (const Net source : sources) {
      if (source >= kFirstWire) feeds[source].emplace_back(result, clocks);
    }
  };
  for (const Gate& gate : netlist.gates) link(netlist.inputs_of(gate), gate.y, 0);
  for (const FlipFlop& bit : netlist.flip_flops)
    link(by_controls ? bit.sources() : Bus{bit.d}, bit.q, 1);
  netlist.for_each_ram_state([&](const Bus& sources, Net result) { link(sources, result, 1); });

  // Breadth first, with all that one clock reaches before what takes another.
  std::deque<std::pair<Net, unsigned>> reached;
  for (const auto& [name, bits] : netlist.inputs) {
    if (resets.contains(name)) continue;  // it reaches every stage at once
    for (const Net net : bits) reached.emplace_back(net, 0);
  }
  std::vector<unsigned> clocks(netlist.size(), kUnreached);
  while (!reached.empty()) {
    const auto [net, count] = reached.front();
    reached.pop_front();
    if (net < kFirstWire || clocks[net] != kUnreached) continue;
    clocks[net] = count;
    for (const auto& [next, more] : feeds[net]) {
      reached.emplace(more == 0 ? reached.begin() : reached.end(), next, count + more);
    }
  }
  return clocks;
}

}  // namespace

GateCost count_stages(const Netlist& netlist, const Resets& resets) {
  // A stall or a flush reaches every stage at once too, so it counts only where no data does.
  const std::vector<unsigned> by_data = count_clocks(netlist, resets, false);
  const std::vector<unsigned> clocks = count_clocks(netlist, resets, true);
  std::vector<unsigned> depths(netlist.size());
  for (const Gate& gate : netlist.gates) {
    depths[gate.y] = 1 + std::max({depths[gate.a], depths[gate.b], depths[gate.s]});
  }

  GateCost cost = {netlist.gates.size(), netlist.flip_flops.size()};
  for (const Ram& ram : netlist.rams) cost.memory_bits += ram.words * ram.width;
  const auto end_paths = [&](Stage& stage, const Bus& ends, const std::string& name) {
    for (const Net net : ends) {
      cost.depth = std::max(cost.depth, depths[net]);
      if (depths[net] > stage.depth) stage = {stage.flip_flops, depths[net], name};
    }
  };
  const auto stage_after = [&](const Bus& sources, unsigned after_data) -> Stage& {
    unsigned before = kUnreached;
    for (const Net net : sources) before = std::min(before, clocks[net]);
    before = after_data != kUnreached ? after_data : before != kUnreached ? before : 0;
    if (before >= cost.stages.size()) cost.stages.resize(before + 1);
    return cost.stages[before];
  };
  for (const FlipFlop& bit : netlist.flip_flops) {
    Stage& stage = stage_after(bit.sources(), by_data[bit.d]);
    ++stage.flip_flops;
    end_paths(stage, bit.sources(), netlist.name(bit.q));
  }
  netlist.for_each_ram_state([&](const Bus& sources, Net) {
    end_paths(stage_after(sources, kUnreached), sources, "a RAM");
  });
  for (const auto& [name, bits] : netlist.outputs) end_paths(cost.outputs, bits, name);
  return cost;
}

}  // namespace warpglass::synthesis
