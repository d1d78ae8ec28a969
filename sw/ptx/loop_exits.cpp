// Lets the lanes of a loop meet in every iteration, although some may `break` on the way.
//
// A branch with a `break` below it has its post-dominator outside the loop, so its two sides would
// run apart until the loop ends. NVIDIA's chips have an instruction that takes lanes out of a join.
// Here they set a flag and go to the join with the others, and leave the loop from there.
#include <map>
#include <set>

#include "sw/ptx/loops.h"
#include "sw/ptx/passes.h"

namespace warpglass::ptx {
namespace {

class ExitMover {
 public:
  explicit ExitMover(Routine& routine)
      : routine_(routine), flow_(routine), loops_(routine, flow_) {}

  // Loops round one that has changed wait for the next run. Returns true if any has.
  bool run() {
    std::set<const Loop*> stale;
    for (const Loop& loop : loops_.all() | std::views::reverse) {
      if (stale.contains(&loop) || move_exits(loop)) stale.insert(loop.parent);
    }
    return !stale.empty();
  }

 private:
  static constexpr std::size_t kMaxFlags = 4;  // at one join

  using Exits = std::map<BlockId, std::vector<BlockId>>;  // the blocks that leave for each target

  // The loop's own blocks through which every iteration passes, the last first.
  std::vector<BlockId> spine_of(const Loop& loop) const {
    std::vector<BlockId> spine;
    for (BlockId id = loop.latches[0]; spine.empty() || spine.back() != loop.header;
         id = flow_.dominator(id)) {
      const auto is_below = [&](BlockId latch) { return flow_.dominates(id, latch); };
      if (loops_.innermost(id) == &loop && std::ranges::all_of(loop.latches, is_below)) {
        spine.push_back(id);
      }
    }
    return spine;
  }

  // Lanes that only stop are never waited for.
  bool is_dead_end(BlockId id) const {
    const Block& block = routine_.blocks[id];
    return block.only_exits() || (!block.code.empty() && block.code.back().opcode == Opcode::TRAP);
  }

  bool move_exits(const Loop& loop) {
    const std::vector<BlockId> spine = spine_of(loop);
    std::map<std::size_t, Exits> exits;  // by the nearest block of the spine above them
    for (const BlockId id : loop.blocks) {
      const Block& block = routine_.blocks[id];
      // A barrier is a goal of Joins, which keeps its loop together.
      if (std::ranges::count(block.code, Opcode::BAR, &Instruction::opcode) != 0) return false;
      for (const BlockId target : block.successors) {
        if (loops_.contains(loop, target) || is_dead_end(target)) continue;
        const auto above = std::ranges::partition_point(
            spine, [&](BlockId each) { return !flow_.dominates(each, id); });
        if (*above != id) exits[above - spine.begin()][target].push_back(id);
      }
    }
    std::erase_if(exits, [](const auto& entry) { return entry.second.size() > kMaxFlags; });
    for (const auto& [index, leaving] : exits) {
      if (index == 0) {
        add_tests(spine[index], leaving, loop.header, loop.latches);
      } else {
        add_tests(spine[index], leaving, spine[index - 1], flow_.predecessors(spine[index - 1]));
      }
    }
    return !exits.empty();
  }

  BlockId add_block(const Instruction& in, std::vector<BlockId> successors, BlockId near) {
    routine_.blocks.push_back(
        {{in}, std::move(successors), routine_.blocks[near].position, routine_.blocks[near].cold});
    return routine_.blocks.size() - 1;
  }

  void redirect(const std::vector<BlockId>& blocks, BlockId from, BlockId to) {
    for (const BlockId id : blocks) std::ranges::replace(routine_.blocks[id].successors, from, to);
  }

  // Puts a test of each flag between `join` and the blocks that lead to it.
  void add_tests(BlockId start, const Exits& exits, BlockId join,
                 const std::vector<BlockId>& before_join) {
    BlockId first_test = join;
    std::vector<BlockId> to_first_test = before_join;
    for (const auto& [target, leavers] : exits) {
      const isa::Kernel::Line line = routine_.blocks[leavers[0]].code.back().line;
      const Word flag = routine_.new_register({.is_predicate = true, .is_variable = true});
      routine_.blocks[start].add_before_branch(routine_.copy(flag, kFalse, line));
      const BlockId setter = add_block(routine_.copy(flag, kTrue, line), {join}, leavers[0]);
      redirect(leavers, target, setter);
      to_first_test.push_back(setter);
      Instruction test{{Opcode::BRA, Modifiers{}}};
      test.guard = flag;
      test.line = line;
      first_test = add_block(test, {target, first_test}, start);
    }
    redirect(to_first_test, join, first_test);
  }

  Routine& routine_;
  Flow flow_;
  Loops loops_;
};

}  // namespace

void move_loop_exits(Routine& routine) {
  constexpr unsigned kMaxLevels = 8;
  for (unsigned level = 0; level < kMaxLevels && ExitMover(routine).run(); ++level) {
  }
}

}  // namespace warpglass::ptx
