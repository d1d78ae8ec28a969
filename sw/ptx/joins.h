// Where the lanes that part at a branch meet again.
#pragma once

#include "sw/ptx/ir.h"

namespace warpglass::ptx {

// That is the branch's immediate post-dominator, but one early exit would make it the kernel's end.
// So the graph is cut into parts, each of all the remaining nodes that can reach one goal, and
// post-dominators are taken towards that goal. Barriers are the first goals, then the exits, and
// traps come last.
class Joins {
 public:
  explicit Joins(const Routine& routine);

  // The first block that every way on from this one passes, or kNoBlock.
  BlockId after(BlockId block) const { return after_[block]; }

  // Of two such blocks on one way, whether `inner` comes first.
  bool is_before(BlockId inner, BlockId outer) const { return distance_[inner] > distance_[outer]; }

  // Whether the edge leads to another goal. Lanes that take it are not waited for.
  bool is_way_out(BlockId from, BlockId to) const;

 private:
  std::vector<BlockId> after_;
  std::vector<unsigned> distance_;  // in post-dominators, from the goal
  std::vector<BlockId> goal_of_;    // by node
};

}  // namespace warpglass::ptx
