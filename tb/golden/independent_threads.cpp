// Divergence from Volta on: every thread has its own program counter, and those that share one
// issue together. A barrier register holds the lanes that mean to meet at a join.
//
//   BSSY    puts the active lanes in a barrier
//   BSYNC   blocks its lanes until each of them is there, or has exited
//   BREAK   takes lanes out of it
//   YIELD   counts towards giving the other lanes a turn, as each backward branch also does
//
// A barrier is only a hint. Blocked lanes leave it when no other lane can run, and when the running
// ones yield, so every thread advances in the end.
#include <fmt/core.h>

#include <utility>

#include "tb/golden/reconvergence.h"

namespace warpglass::simt {
namespace {

// Lanes keep their turn for 8 YIELDs, or 65,536 trips round a loop that has none: such a loop is
// unlikely to be waiting for other lanes, and is better left to finish and reconverge.
constexpr unsigned kTurnLength = 1U << 16, kYieldWeight = kTurnLength / 8, kLoopWeight = 1;

class IndependentThreads final : public Reconvergence {
 public:
  void start(LaneMask lanes) override {
    pc_ = 0;
    active_ = live_ = lanes;
    ready_ = waiting_ = passed_over_ = 0;
    barriers_ = {};
    turn_used_ = last_turn_ = 0;
  }

  void branch(LaneMask taken, std::uint32_t target, std::uint32_t others) override {
    ready_ |= set_aside(active_ & ~taken, others);
    if (target <= std::exchange(pc_, target)) use_turn(kLoopWeight);
  }

  void steer(const isa::Instruction& instruction, LaneMask lanes, std::uint32_t a) override {
    Barrier& named = barriers_[instruction.mods.mode];
    ++pc_;
    switch (instruction.opcode) {
      case isa::Opcode::BSSY: named.lanes = lanes; return;
      case isa::Opcode::BSYNC: return block(named, lanes & named.lanes);
      case isa::Opcode::BREAK: named.lanes &= ~lanes; return open_if_complete(named);
      case isa::Opcode::BSET: named.lanes = a; return open_if_complete(named);
      case isa::Opcode::YIELD: return use_turn(kYieldWeight);
      default: throw BadControlFlow("this chip has barrier registers, and no stack of tokens");
    }
  }

  void exit(LaneMask lanes) override {
    ++pc_;
    live_ &= ~lanes;
    active_ &= ~lanes;
    if (live_ == active_) return;
    const LaneMask nearest = nearest_to(lanes);
    for (Barrier& each : barriers_) open_if_complete(each);
    if (active_ == 0) choose(nearest);
  }

  void wait(LaneMask lanes, LaneMask woken) override {
    ready_ |= set_aside(active_, pc_ + 1) & ~lanes;
    waiting_ |= lanes;
    ready_ |= waiting_ & woken;
    waiting_ &= ~woken;
    choose(lanes_at(pc_ + 1, ready_));
  }

  void wake(LaneMask lanes) override {
    ready_ |= waiting_ & lanes;
    waiting_ &= ~lanes;
    if (active_ == 0) choose(isa::kAllLanes);
  }

  bool switch_to(std::uint32_t pc, LaneMask lanes) override {
    const LaneMask there = lanes_at(pc, ready_);
    if (there == 0 || (lanes != there && (pc != pc_ || lanes != (there | active_)))) return false;
    ready_ |= set_aside(active_, pc_);
    run(std::countr_zero(lanes), lanes);
    return true;
  }

  LaneMask barrier(unsigned index) const override { return barriers_[index].lanes; }
  bool lanes_wait_alone() const override { return true; }

  std::vector<Path> paths() const override {
    std::vector<Path> result;
    if (active_ != 0) result.push_back({pc_, active_, Path::State::kReady});
    const LaneMask blocked = live_ & ~(active_ | ready_ | waiting_);
    for (auto [left, state] : {std::pair(ready_, Path::State::kReady),
                               {waiting_, Path::State::kWaiting},
                               {blocked, Path::State::kJoined}}) {
      for (; left != 0; left &= ~result.back().lanes) {
        const std::uint32_t pc = pcs_[std::countr_zero(left)];
        result.push_back({pc, lanes_at(pc, left), state});
      }
    }
    return result;
  }

  std::vector<ReconvergenceEntry> entries() const override {
    std::vector<ReconvergenceEntry> result;
    for (unsigned i = 0; i < barriers_.size(); ++i) {
      const LaneMask lanes = barriers_[i].lanes & live_;
      if (lanes != 0) result.push_back({fmt::format("B{}", i), lanes});
    }
    return result;
  }

  std::uint64_t turn_state() const override {
    return std::uint64_t{passed_over_} << 32 | (turn_used_ * isa::kWarpSize + last_turn_);
  }

 private:
  struct Barrier {
    LaneMask lanes = 0;
    // These may lie outside `lanes` for a time, while a called function uses the register.
    LaneMask blocked = 0;
  };

  // Stops running the lanes, which will go on from `pc`. Returns them.
  LaneMask set_aside(LaneMask lanes, std::uint32_t pc) {
    for (const unsigned lane : isa::each_bit(lanes)) pcs_[lane] = pc;
    active_ &= ~lanes;
    return lanes;
  }

  LaneMask lanes_at(std::uint32_t pc, LaneMask among) const {
    LaneMask found = 0;
    for (const unsigned lane : isa::each_bit(among)) {
      if (pcs_[lane] == pc) found |= isa::lane_bit(lane);
    }
    return found;
  }

  void run(unsigned lane, LaneMask among) {
    pc_ = pcs_[lane];
    active_ = lanes_at(pc_, among);
    ready_ &= ~active_;
  }

  // The live lanes that share the innermost barrier with these.
  LaneMask nearest_to(LaneMask lanes) const {
    LaneMask nearest = live_;
    for (const Barrier& each : barriers_) {
      if ((each.lanes & lanes) != 0 && (each.lanes & nearest) != 0) nearest &= each.lanes;
    }
    return nearest;
  }

  // Runs ready lanes, if it can those of `preferred`.
  void choose(LaneMask preferred) {
    if (ready_ == 0) release_blocked();
    const LaneMask among = (ready_ & preferred) != 0 ? ready_ & preferred : ready_;
    if (among != 0) run(std::countr_zero(among), among);
  }

  // The barrier's other lanes go next, so that nested branches run depth first.
  void block(Barrier& at, LaneMask members) {
    if (members == 0) return;
    const LaneMask partners = at.lanes | active_;
    if ((at.lanes & live_) == members) {
      at.lanes = 0;
      return;
    }
    ready_ |= set_aside(active_, pc_) & ~members;
    at.blocked |= members;
    open_if_complete(at);
    choose(partners);
  }

  void open_if_complete(Barrier& at) {
    if ((at.lanes & live_ & ~at.blocked) != 0) return;
    ready_ |= at.blocked & at.lanes;
    at.blocked &= ~std::exchange(at.lanes, 0);
  }

  void release_blocked() {
    for (Barrier& each : barriers_) {
      ready_ |= each.blocked;
      each.lanes &= ~std::exchange(each.blocked, 0);
    }
  }

  // A turn starts afresh each time that more lanes are passed over, so a loop that lanes keep
  // leaving is not cut short. That can happen only once for each lane.
  void use_turn(unsigned weight) {
    const LaneMask others = live_ & ~(active_ | waiting_);
    if (others == 0 || (others & ~passed_over_) != 0) {
      passed_over_ = others == 0 ? 0 : passed_over_ | others;
      turn_used_ = 0;
      return;
    }
    if ((turn_used_ += weight) < kTurnLength) return;
    turn_used_ = passed_over_ = 0;
    release_blocked();
    last_turn_ = (last_turn_ + std::countr_zero(std::rotr(others, int(last_turn_ + 1))) + 1) %
                 isa::kWarpSize;
    ready_ |= set_aside(active_, pc_);
    run(last_turn_, ready_);
  }

  isa::Row pcs_{};  // of the lanes that are not active
  LaneMask ready_ = 0;
  LaneMask waiting_ = 0;
  std::array<Barrier, isa::kConvergenceBarriers> barriers_;

  unsigned turn_used_ = 0;
  LaneMask passed_over_ = 0;  // in this turn
  unsigned last_turn_ = 0;    // the lane that a yield last chose; they go round
};

}  // namespace

std::unique_ptr<Reconvergence> make_independent_threads() {
  return std::make_unique<IndependentThreads>();
}

}  // namespace warpglass::simt
