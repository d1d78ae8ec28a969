// The depth of a design that was synthesized in parts. A path often runs through several of them
// within a clock, so their gates are joined again at the ports, bit by bit.
#pragma once

#include <functional>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "tools/synthesis/netlist.h"

namespace warpglass::synthesis {

// All of a part that decides its depth. A part within it has ports named "INSTANCE.PORT".
struct PathGraph {
  std::size_t nets = 0;
  Bus gates;  // four nets each: three that it reads, and the one that it drives
  std::map<std::string, Bus> inputs, outputs;
  std::map<std::string, Bus> ends;  // what each register or RAM reads
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PathGraph, nets, gates, inputs, outputs, ends)

PathGraph path_graph_of(const Netlist& netlist);

struct Part {
  PathGraph graph;
  std::map<std::string, units::Design> instances;  // of other parts, by name
};

struct DeepestPath {
  unsigned depth = 0;
  std::vector<std::string> steps;  // "GATES NAME", for each port on the way and then for the end
};

// Of the paths that end in each part itself, in any of its instances. Throws RtlError for a loop.
std::map<units::Design, DeepestPath> deepest_paths(
    const units::Design& top, const std::function<const Part&(const units::Design&)>& part_of);

}  // namespace warpglass::synthesis
