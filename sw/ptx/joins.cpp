#include "sw/ptx/joins.h"

#include <ranges>
#include <tuple>

#include "sw/ptx/loops.h"

namespace warpglass::ptx {
namespace {

// A block is two nodes, since a barrier is a goal and the branch after it is not. Node 0 is the
// root of the reversed graph.
BlockId start_of(BlockId block) { return 2 * block + 1; }
BlockId end_of(BlockId block) { return 2 * block + 2; }
BlockId block_of(BlockId node) { return (node - 1) / 2; }

// The instructions on the longest way to the end of each block. The second pass makes that the same
// all round a loop, so that the loop's exits differ only by what follows them.
std::vector<std::size_t> longest_ways(const Routine& routine, const Flow& flow) {
  const std::vector<unsigned> depths = flow.loop_depths();
  std::vector<std::size_t> ways(routine.blocks.size());
  for (const bool first_pass : {true, false}) {
    for (const BlockId id : flow.order()) {
      std::size_t longest = 0;
      for (const BlockId before : flow.predecessors(id)) longest = std::max(longest, ways[before]);
      ways[id] = longest + (first_pass || depths[id] == 0 ? routine.blocks[id].code.size() : 0);
    }
  }
  return ways;
}

// The exit with the most work before it is taken to end the main path.
std::vector<BlockId> ranked_exits(const Routine& routine, const Flow& flow) {
  const std::vector<std::size_t> ways = longest_ways(routine, flow);
  std::vector<BlockId> exits = flow.order();
  std::erase_if(exits, [&](BlockId id) { return !routine.blocks[id].successors.empty(); });
  std::ranges::sort(exits, std::greater(), [&](BlockId id) {
    const bool returns = routine.blocks[id].code.back().opcode == Opcode::RET;
    return std::tuple(returns, ways[id], flow.rank(flow.dominator(id)), id);
  });
  return exits;
}

std::vector<BlockId> goals(const Routine& routine, const Flow& flow) {
  std::vector<BlockId> nodes;
  for (const BlockId id : flow.order() | std::views::reverse) {
    if (std::ranges::count(routine.blocks[id].code, Opcode::BAR, &Instruction::opcode) != 0) {
      nodes.push_back(start_of(id));
    }
  }
  const Loops loops(routine, flow);
  std::vector<BlockId> traps;
  for (const BlockId id : ranked_exits(routine, flow)) {
    // Where a loop is left only to exit, the lanes that matter are those that go round again.
    const Loop* loop = loops.innermost(flow.dominator(id));
    if (loop != nullptr && routine.blocks[id].only_exits()) {
      while (loop->parent != nullptr) loop = loop->parent;
      nodes.push_back(start_of(loop->header));
    }
    (routine.blocks[id].code.back().opcode == Opcode::TRAP ? traps : nodes).push_back(end_of(id));
  }
  // In a loop that never ends, lanes meet at its head.
  for (const BlockId id : flow.order() | std::views::reverse) {
    for (const BlockId next : routine.blocks[id].successors) {
      if (flow.rank(next) <= flow.rank(id)) nodes.push_back(start_of(next));
    }
  }
  nodes.insert(nodes.end(), traps.begin(), traps.end());
  return nodes;
}

}  // namespace

Joins::Joins(const Routine& routine)
    : after_(routine.blocks.size(), kNoBlock),
      distance_(routine.blocks.size()),
      goal_of_(end_of(routine.blocks.size())) {
  const Flow flow(routine);
  Graph reversed(goal_of_.size());
  for (const BlockId goal : goals(routine, flow)) {
    if (goal_of_[goal] != 0) continue;
    reversed[0].push_back(goal);
    goal_of_[goal] = goal;
    for (std::vector<BlockId> pending = {goal}; !pending.empty();) {
      const BlockId node = pending.back();
      pending.pop_back();
      const auto reach = [&](BlockId earlier) {
        if (goal_of_[earlier] == 0) pending.push_back(earlier), goal_of_[earlier] = goal;
        if (goal_of_[earlier] == goal) reversed[node].push_back(earlier);
      };
      if (node == end_of(block_of(node))) {
        reach(start_of(block_of(node)));
      } else {
        for (const BlockId before : flow.predecessors(block_of(node))) reach(end_of(before));
      }
    }
  }
  const Flow backwards(reversed);
  std::vector<unsigned> distances(reversed.size());
  for (const BlockId node : backwards.order() | std::views::drop(1)) {
    const BlockId next = backwards.dominator(node);
    distances[node] = distances[next] + 1;
    if (node == start_of(block_of(node))) {
      distance_[block_of(node)] = distances[node];
    } else if (next != 0) {
      after_[block_of(node)] = block_of(next);
    }
  }
}

bool Joins::is_way_out(BlockId from, BlockId to) const {
  return goal_of_[end_of(from)] != goal_of_[start_of(to)];
}

}  // namespace warpglass::ptx
