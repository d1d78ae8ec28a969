// What streams and graphs are made of.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <variant>
#include <vector>

#include "base/simt/launch.h"
#include "sw/cudart/failure.h"

namespace warpglass::cudart {

using StreamId = std::uintptr_t;

using Action = std::function<void()>;  // takes no simulated time

// Moves its bytes at once, and keeps its stream busy until the time that `run` returns.
struct Transfer {
  std::function<double()> run;
};

struct HostFunction {  // an action of the program's own, which runs on a thread of its own
  Action run;
  std::function<void(cudaError_t)> after_fault = {};  // runs in its place, if there is one
};

using Work = std::variant<Action, HostFunction, Transfer, simt::Launch>;

struct GraphNode {
  std::vector<Work> work;
  std::vector<cudaGraphNode_t> after;
};
using Graph = std::map<cudaGraphNode_t, GraphNode>;  // numbered as they are made

inline cudaGraphNode_t append(Graph& graph, GraphNode contents) {
  static std::uintptr_t made = 0;
  const auto node = reinterpret_cast<cudaGraphNode_t>(++made);
  graph[node] = std::move(contents);
  return node;
}

}  // namespace warpglass::cudart
