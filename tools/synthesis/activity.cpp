#include "tools/synthesis/activity.h"

#include <algorithm>
#include <bit>
#include <unordered_map>
#include <utility>

namespace warpglass::synthesis {
namespace {

// The lines that hold a fair part of the longest path between two nets, without times.
std::vector<PathStep> lines_between(const Netlist& elaborated, Net from, Net to) {
  constexpr unsigned kFewestGates = 4;
  std::vector<unsigned> lengths(elaborated.size());
  std::vector<Net> previous(elaborated.size());
  lengths[from] = 1;
  for (const Gate& gate : elaborated.gates) {
    if (gate.kind == Gate::kRead) continue;
    for (const Net net : {gate.a, gate.b, gate.s}) {
      if (lengths[net] == 0 || lengths[net] < lengths[gate.y]) continue;
      lengths[gate.y] = lengths[net] + 1;
      previous[gate.y] = net;
    }
  }
  std::vector<PathStep> lines;
  std::string place;  // a gate without one is part of the operator that it feeds
  unsigned gates = 0;
  for (Net net = to; lengths[previous[net]] != 0 && lengths[previous[net]] < lengths[net];
       net = previous[net]) {
    if (!elaborated.place(net).empty() && elaborated.place(net) != place) {
      place = elaborated.place(net);
      gates = 0;
    }
    if (++gates == kFewestGates && !place.empty())
      lines.insert(lines.begin(), {std::nullopt, place});
  }
  return lines;
}

}  // namespace

std::vector<Activity> record_activity(const Netlist& netlist, Stimulus stimulus) {
  constexpr unsigned kWarmUp = 32, kCounted = 64;
  constexpr std::uint64_t kMixer = 0x9e3779b97f4a7c15;
  Simulator simulator(netlist);
  std::vector<Activity> activity(netlist.size());
  std::vector<Runs> before(netlist.size()), polarity(netlist.size());
  const auto sample = [&](unsigned clock) {
    for (Net net = 0; net < netlist.size(); ++net) {
      const Runs now = simulator[net].one;
      if (clock < kWarmUp) {
        polarity[net] = (now & 1) != 0 ? kAllRuns : 0;
      } else {
        activity[net].toggles += std::popcount(now ^ before[net]) / double(kCounted * kRuns);
        activity[net].signature =
            std::rotl(activity[net].signature * kMixer, kRuns / 2) ^ now ^ polarity[net];
      }
      before[net] = now;
    }
  };
  for (unsigned clock = 0; clock < kWarmUp + kCounted; ++clock) {
    // Just before the edge, the nets hold what is computed from this clock's inputs and state.
    bool is_before_edge = true;
    stimulus.run_clock([&] {
      stimulus.drive(simulator);
      if (std::exchange(is_before_edge, false)) sample(clock);
    });
  }
  return activity;
}

double picojoules(const Netlist& cells, const std::vector<Activity>& activity,
                  const Analysis& analysis) {
  double joules = 0;
  for (std::size_t at = 0; at < cells.instances.size(); ++at) {
    double toggles = 0;
    for (const auto& [pin, net] : cells.instances[at].outputs) {
      toggles = std::max(toggles, activity[net].toggles);
    }
    joules += analysis.energies[at].idle + toggles * analysis.energies[at].toggle;
  }
  return joules * 1e12;
}

std::vector<PathStep> path_in_source(const std::vector<Arrival>& path, const Netlist& cells,
                                     const std::vector<Activity>& of_cells,
                                     const Netlist& elaborated,
                                     const std::vector<Activity>& of_elaborated) {
  constexpr double kFewestToggles = 0.002;  // nets that hardly move all look alike
  // Of those that behave alike, the one nearest to a register is where the value is made.
  std::unordered_map<std::uint64_t, Net> origins;
  const auto add = [&](Net net) {
    if (of_elaborated[net].toggles < kFewestToggles) return;
    origins.emplace(of_elaborated[net].signature, net);
  };
  for (const auto& [name, bits] : elaborated.inputs) std::ranges::for_each(bits, add);
  for (const FlipFlop& bit : elaborated.flip_flops) add(bit.q);
  for (const Gate& gate : elaborated.gates) {
    if (!elaborated.place(gate.y).empty()) add(gate.y);
  }

  // Two registers may behave alike, so at the ends of the path a name counts for more.
  const auto origin_of = [&](Net net, bool is_end) {
    Net named = kZero;
    for (const FlipFlop& bit : elaborated.flip_flops) {
      if (!is_end || cells.name(net).empty() || elaborated.name(bit.q) != cells.name(net)) continue;
      if (of_elaborated[bit.q].signature == of_cells[net].signature) return bit.q;
      if (named == kZero) named = bit.q;
    }
    const auto alike = origins.find(of_cells[net].signature);
    return alike != origins.end() ? alike->second : named;
  };

  std::vector<PathStep> steps;
  const auto add_step = [&](const PathStep& step) {
    if (!steps.empty() && steps.back().place == step.place &&
        (step.name == steps.back().name || steps.back().name.empty())) {
      steps.pop_back();
    }
    steps.push_back(step);
  };
  Net last = kZero;
  for (std::size_t at = 0; at < path.size(); ++at) {
    const auto [net, ns] = path[at];
    const bool is_end = at == 0 || at + 1 == path.size();
    const Net origin = origin_of(net, is_end);
    if (origin == kZero) {
      if (is_end) add_step({ns, "", cells.name(net)});
      continue;
    }
    const auto state = std::ranges::find(elaborated.flip_flops, origin, &FlipFlop::q);
    const Net target = state != elaborated.flip_flops.end() ? state->d : origin;
    if (last != kZero) std::ranges::for_each(lines_between(elaborated, last, target), add_step);
    add_step({ns, elaborated.place(origin), elaborated.name(origin)});
    last = origin;
  }
  for (const auto& [port, bits] : cells.outputs) {
    if (path.empty() || std::ranges::count(bits, path.back().net) == 0) continue;
    if (steps.back().name != port) steps.push_back({path.back().ns, "", port});
    break;
  }
  return steps;
}

}  // namespace warpglass::synthesis
