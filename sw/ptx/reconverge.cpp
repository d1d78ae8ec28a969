#include "sw/ptx/reconverge.h"

#include <bitset>
#include <map>

#include "sw/ptx/loops.h"

namespace warpglass::ptx {
namespace {

bool has_opcode(const Block& block, Opcode opcode) {
  return std::ranges::count(block.code, opcode, &Instruction::opcode) != 0;
}

// Only round a barrier do lanes leave a function's open joins and yet come to its return.
bool needs_join_at_return(const Reconverger::Context& context) {
  const auto has_barrier = [](const Block& block) { return has_opcode(block, Opcode::BAR); };
  return !context.is_kernel && std::ranges::any_of(context.routine.blocks, has_barrier);
}

// SSY pushes a token for the join, and each way into the join ends in SYNC.
class TokenReconverger final : public Reconverger {
 public:
  explicit TokenReconverger(const Context& context) : context_(context), out_(context.listing) {
    if (needs_join_at_return(context)) return_ = out_.new_labels();
  }

  void enter_function() override {
    if (return_) out_.jump(Opcode::PBK, *return_);
  }

  // BRK clears away the tokens of the joins that were left.
  void leave_function() override {
    if (!return_) return;
    out_.add(Opcode::BRK);
    out_.bind(*return_);
  }

  void open(BlockId join) override { out_.jump(Opcode::SSY, context_.first_block + join); }

  void meet(BlockId /*join*/, isa::Predicate guard, bool /*is_next*/) override {
    out_.add(Opcode::SYNC).guard = guard;
  }

  bool abandons_joins() const override { return false; }

  void open_call(BlockId /*block*/) override {
    after_call_ = out_.new_labels();
    out_.jump(Opcode::SSY, after_call_);
  }

  void close_call(BlockId /*block*/) override {
    out_.add(Opcode::SYNC);
    out_.bind(after_call_);
  }

 private:
  const Context context_;
  Listing& out_;
  std::optional<Label> return_;
  Label after_call_ = 0;
};

// Reads something that another thread may be about to change.
bool polls(const Instruction& in) {
  const auto cache = in.mods.mode_as<isa::CacheMode>();
  return in.opcode == Opcode::ATOM || in.opcode == Opcode::MEMBAR ||
         (in.opcode == Opcode::LD &&
          (cache == isa::CacheMode::kVolatile || cache == isa::CacheMode::kL2Only));
}

// BSSY notes the lanes in a barrier register, and they wait for each other at the join's BSYNC.
//
// A kernel that makes calls keeps half of the registers to itself, and functions save those of the
// other half that they use. Joins take registers in turn, since the two sides of a branch may
// interleave. One that is nested too deep borrows an outer one's register, and saves it meanwhile.
class BarrierReconverger final : public Reconverger {
 public:
  explicit BarrierReconverger(const Context& context)
      : context_(context),
        out_(context.listing),
        count_(isa::kConvergenceBarriers / (out_.makes_calls() ? 2 : 1)),
        first_(context.is_kernel ? 0 : count_),
        yields_(context.routine.blocks.size()) {
    if (needs_join_at_return(context)) return_ = plan(nullptr);
    const Flow flow(context.routine);
    for (const BlockId id : flow.order()) {
      plan_block_join(context.regions.open_at_end(id));
      if (has_opcode(context.routine.blocks[id], Opcode::CALL)) {
        calls_[id] = plan(plan_block_join(context.regions.open_at_start(id)));
      }
    }
    if (out_.makes_calls() || context.regions.parts_lanes()) plan_yields(flow);
  }

  void enter_function() override {
    for (const auto& [barrier, slot] : callers_) save(barrier, slot);
    if (return_) open(*return_);
  }

  void leave_function() override {
    if (return_) close(*return_);
    for (const auto& [barrier, slot] : callers_) restore(barrier, slot);
  }

  void before_block(BlockId block) override {
    if (!has_entrance(block)) return;
    out_.bind(joins_.at(block).entrance);
    close(joins_.at(block));
  }

  void start_block(BlockId block) override {
    if (yields_[block]) out_.add(Opcode::YIELD);
  }

  void open(BlockId join) override { open(joins_.at(join)); }

  void meet(BlockId join, isa::Predicate guard, bool is_next) override {
    if (!is_next) out_.jump(Opcode::BRA, joins_.at(join).entrance, guard);
  }

  bool abandons_joins() const override { return true; }
  void abandon(BlockId join) override { add(Opcode::BREAK, joins_.at(join).barrier); }
  bool has_entrance(BlockId block) const override { return joins_.contains(block); }
  void open_call(BlockId block) override { open(calls_.at(block)); }
  void close_call(BlockId block) override { close(calls_.at(block)); }

 private:
  struct Join {
    const Join* outer = nullptr;
    unsigned barrier = 0;
    Label entrance = 0;
    std::optional<Listing::Slot> borrowed;  // where the register's earlier value waits
  };

  Listing::Slot new_slot() { return {context_.frame, place(context_.frame_bytes, 4, 4)}; }

  // Outermost first, with no recursion: joins may nest very deep.
  const Join* plan_block_join(BlockId innermost) {
    std::vector<BlockId> unplanned;
    BlockId id = innermost;
    for (; id != kNoBlock && !joins_.contains(id); id = context_.regions.open_at_start(id)) {
      unplanned.push_back(id);
    }
    const Join* outer = id != kNoBlock ? &joins_.at(id) : return_ ? &*return_ : nullptr;
    for (const BlockId each : unplanned | std::views::reverse)
      outer = &(joins_[each] = plan(outer));
    return outer;
  }

  Join plan(const Join* outer) {
    Join join{.outer = outer, .entrance = out_.new_labels()};
    std::bitset<isa::kConvergenceBarriers> taken;
    for (; outer != nullptr && taken.count() + 1 < count_; outer = outer->outer) {
      taken.set(outer->barrier);
    }
    do {
      join.barrier = first_ + turn_++ % count_;
    } while (taken[join.barrier]);
    if (outer != nullptr) {
      join.borrowed = new_slot();
      if (!scratch_) scratch_ = new_slot();
    }
    if (!context_.is_kernel && !callers_.contains(join.barrier)) {
      callers_[join.barrier] = new_slot();
    }
    return join;
  }

  // A loop that polls memory may be waiting for other lanes of its own warp.
  void plan_yields(const Flow& flow) {
    const Loops loops(context_.routine, flow);
    for (const BlockId id : flow.order()) {
      const Loop* loop = loops.innermost(id);
      if (loop != nullptr && std::ranges::any_of(context_.routine.blocks[id].code, polls)) {
        yields_[loop->header] = true;
      }
    }
  }

  isa::Instruction& add(Opcode opcode, unsigned barrier) {
    return out_.add(opcode, Modifiers{.mode = barrier});
  }

  void save(unsigned barrier, Listing::Slot slot) {
    add(Opcode::BMOV, barrier).d = kLinkRegister;
    out_.store(slot, kLinkRegister);
  }

  void restore(unsigned barrier, Listing::Slot slot) {
    out_.load(kLinkRegister, slot);
    add(Opcode::BSET, barrier).sources[0].index = kLinkRegister;
  }

  void open(const Join& join) {
    if (join.borrowed) {
      out_.store(*scratch_, kLinkRegister);
      save(join.barrier, *join.borrowed);
      out_.load(kLinkRegister, *scratch_);
    }
    add(Opcode::BSSY, join.barrier);
  }

  void close(const Join& join) {
    add(Opcode::BSYNC, join.barrier);
    if (!join.borrowed) return;
    out_.store(*scratch_, kLinkRegister);
    restore(join.barrier, *join.borrowed);
    out_.load(kLinkRegister, *scratch_);
  }

  const Context context_;
  Listing& out_;
  const unsigned count_, first_;  // of the registers that it may use
  unsigned turn_ = 0;
  std::optional<Join> return_;
  std::map<BlockId, Join> joins_, calls_;
  std::map<unsigned, Listing::Slot> callers_;  // by register
  std::optional<Listing::Slot> scratch_;
  std::vector<bool> yields_;
};

}  // namespace

std::unique_ptr<Reconverger> Reconverger::create(isa::Divergence mechanism,
                                                 const Context& context) {
  if (mechanism == isa::Divergence::kStack) return std::make_unique<TokenReconverger>(context);
  return std::make_unique<BarrierReconverger>(context);
}

}  // namespace warpglass::ptx
