// Which branches can part a warp's lanes, and over which blocks those lanes then stay apart.
#pragma once

#include "sw/ptx/joins.h"
#include "sw/ptx/liveness.h"

namespace warpglass::ptx {

// A join is open in every block between it and a branch that can part lanes for it. Open joins
// nest, so each block names only its innermost: the next is the one open at the start of that.
//
// A value varies between lanes if it comes from their identity or their own memory, or is written
// on the way to a join and read after it. A branch on any other value needs no join. Were that ever
// wrong, the lanes would still each run the right code, and only meet later.
class Regions {
 public:
  explicit Regions(const Routine& routine);

  bool varies(Word word) const { return word.is_register() && varies_[word.bits]; }
  bool parts_lanes(BlockId block) const;  // at its end
  bool parts_lanes() const;               // anywhere

  // kNoBlock if there is none.
  BlockId open_at_start(BlockId block) const { return at_start_[block]; }
  BlockId open_at_end(BlockId block) const { return at_end_[block]; }

  bool is_way_out(BlockId from, BlockId to) const { return joins_.is_way_out(from, to); }

 private:
  struct Reader {
    BlockId block;
    const Instruction* instruction;
  };

  void mark_results(const Instruction& instruction);
  void mark(Register r);
  void open_join(BlockId branch);

  const Routine& routine_;
  const Flow flow_;
  const Joins joins_;
  const Liveness liveness_;
  std::vector<bool> varies_;
  std::vector<Register> newly_varying_;
  std::vector<BlockId> at_start_, at_end_;
};

}  // namespace warpglass::ptx
