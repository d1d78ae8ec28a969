#include "tools/synthesis/joined_paths.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <ranges>

#include "base/support/errors.h"

namespace warpglass::synthesis {
namespace {

class JoinedGraph {
 public:
  JoinedGraph(const units::Design& top,
              const std::function<const Part&(const units::Design&)>& part_of)
      : part_of_(part_of) {
    add(top, top.top);
  }

  std::map<units::Design, DeepestPath> deepest_paths() {
    std::map<units::Design, DeepestPath> deepest;
    for (const Placed& placed : placed_) {
      DeepestPath& path = deepest[placed.design];
      const auto consider = [&](const std::string& name, const Bus& ends) {
        for (const Net end : ends) {
          if (depth_of(placed.base + end) <= path.depth) continue;
          path = trace(placed.base + end);
          path.steps.push_back(fmt::format("{} {}.{}", path.depth, placed.name, name));
        }
      };
      for (const auto& [name, ends] : placed.part->graph.ends) consider(name, ends);
      for (const auto& [name, ends] : placed.part->graph.outputs) {
        if (placed.base == 0 && name.find('.') == std::string::npos) consider(name, ends);
      }
    }
    return deepest;
  }

 private:
  static constexpr std::uint16_t kUnseen = 0xffff, kOnThePath = 0xfffe;

  struct Node {
    std::array<Net, 3> sources{};
    std::uint16_t depth = kUnseen;
    bool is_gate = false;
  };
  struct Placed {
    units::Design design;
    const Part* part;
    std::string name;
    Net base;  // of its nets
  };

  Net add(const units::Design& design, const std::string& name) {
    const Part& part = part_of_(design);
    const auto base = static_cast<Net>(nodes_.size());
    placed_.push_back({design, &part, name, base});
    nodes_.resize(base + part.graph.nets);
    const Bus& pins = part.graph.gates;
    for (std::size_t at = 0; at < pins.size(); at += 4) {
      nodes_[base + pins[at + 3]] = {
          {base + pins[at], base + pins[at + 1], base + pins[at + 2]}, kUnseen, true};
    }
    for (const auto& [instance, inner] : part.instances) {
      const Net inner_base = add(inner, fmt::format("{}.{}", name, instance));
      const std::string prefix = instance + '.';
      for (const auto& [port, bits] : part_of_(inner).graph.inputs) {
        if (port.find('.') == std::string::npos)
          join(base, part.graph.outputs.at(prefix + port), inner_base, bits);
      }
      for (const auto& [port, bits] : part_of_(inner).graph.outputs) {
        if (port.find('.') == std::string::npos)
          join(inner_base, bits, base, part.graph.inputs.at(prefix + port));
      }
    }
    return base;
  }

  void join(Net from_base, const Bus& from, Net to_base, const Bus& to) {
    for (std::size_t bit = 0; bit < to.size(); ++bit)
      nodes_[to_base + to[bit]].sources[0] = from_base + from.at(bit);
  }

  unsigned depth_of(Net net) {
    if (net == kZero) return 0;
    Node& node = nodes_[net];
    if (node.depth == kOnThePath) {
      throw RtlError("a combinational loop runs through {}", placed_at(net).name);
    }
    if (node.depth == kUnseen) {
      node.depth = kOnThePath;
      unsigned before = 0;
      for (const Net source : node.sources) before = std::max(before, depth_of(source));
      node.depth = before + (node.is_gate ? 1 : 0);
    }
    return node.depth;
  }

  const Placed& placed_at(Net net) const {
    return std::ranges::upper_bound(placed_, net, {}, &Placed::base)[-1];
  }

  DeepestPath trace(Net net) {
    DeepestPath path = {depth_of(net)};
    for (; net != kZero; net = std::ranges::max(nodes_[net].sources, {},
                                                [this](Net from) { return depth_of(from); })) {
      const Placed& placed = placed_at(net);
      for (const auto& [port, bits] : placed.part->graph.inputs) {
        if (!nodes_[net].is_gate && std::ranges::count(bits, net - placed.base) != 0)
          path.steps.push_back(fmt::format("{} {}.{}", depth_of(net), placed.name, port));
      }
    }
    std::ranges::reverse(path.steps);
    return path;
  }

  const std::function<const Part&(const units::Design&)>& part_of_;
  std::vector<Placed> placed_;  // in the order of their nets
  std::vector<Node> nodes_;
};

}  // namespace

PathGraph path_graph_of(const Netlist& netlist) {
  PathGraph graph = {netlist.size(), {}, netlist.inputs, netlist.outputs};
  for (const Gate& gate : netlist.gates)
    graph.gates.insert(graph.gates.end(), {gate.a, gate.b, gate.s, gate.y});
  netlist.for_each_state([&](const Bus& sources, Net result) {
    Bus& ends = graph.ends[result == kZero ? "(a RAM)" : netlist.name(result)];
    std::ranges::copy_if(sources, std::back_inserter(ends),
                         [](Net net) { return net >= kFirstWire; });
  });
  return graph;
}

std::map<units::Design, DeepestPath> deepest_paths(
    const units::Design& top, const std::function<const Part&(const units::Design&)>& part_of) {
  return JoinedGraph(top, part_of).deepest_paths();
}

}  // namespace warpglass::synthesis
