// The bench of barrier_unit. It plays the block manager, the front end and the branch unit around
// it. The golden model takes arrivals and exits in the order in which the unit does. A warp must be
// resumed once when the model lets it go, and never else; and each result must be the model's.
#include <algorithm>
#include <bit>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "tb/benches/sm/barrier_stimulus.h"
#include "tb/benches/sm/control_harness.h"
#include "tb/benches/sm/sm_bench.h"

namespace warpglass::benches {
namespace control {
namespace {

class BarrierBench {
 public:
  BarrierBench(units::Module& module, const sm_pins::Shape& shape, const Plan& plan, Result& result)
      : plan_(plan),
        result_(result),
        random_(plan.seed),
        harness_(module, random_, result),
        bins_(result.coverage),
        order_bins_(result.coverage.add(
            "order", {"an exit beside an operation", "a block's place is used again at once"})),
        exit_(module, "exit"),
        resume_(harness_.output("resume_o", shape.warps)),
        program_(blank_program(1)),
        warps_(shape.warps),
        blocks_(shape.blocks) {
    harness_.output("exit_ready_o", 1);
    module.require_all_inputs_driven();
  }

  void run() {
    while (issued_ < plan_.count || offered_ || exiting_ || owes_work()) {
      harness_.begin_clock();
      if (!exiting_) exit_.withdraw();
      if (issued_ < plan_.count) {
        if (harness_.sender_has_work()) step_a_warp();
        start_a_warp();
      }
      harness_.settle();

      if (const auto result = harness_.result()) check_result(*result);
      order_bins_.hit_if(offered_ && exiting_, kExitBesideOperation);
      if (exit_.passes()) take_exit();
      if (harness_.takes_operation()) take_operation();
      check_resumes();

      harness_.end_clock({.has_event = exit_.passes() || resume_.get() != 0,
                          .owes_work = owes_work() || exiting_ || is_checking_exit(),
                          .may_be_slow = is_checking_exit()},
                         [this] { return describe_outstanding(); });
    }
  }

 private:
  static constexpr unsigned kMaxBlockWarps = 32;
  static constexpr unsigned kLongestResume = 1000;  // clocks, under the worst back-pressure

  enum OrderBin { kExitBesideOperation, kPlaceReused };
  enum class State { kFree, kReserved, kRunning, kOffered, kStopped, kFaulted };

  struct Warp {
    State state = State::kFree;
    unsigned block = 0, index = 0;
    std::deque<Execution> in_unit;  // that owe a result
    std::string last_bar;
    std::uint64_t let_go_in = 0;
  };

  struct Block {
    std::unique_ptr<BlockWalk> walk;
    std::vector<unsigned> slots;  // by index
    unsigned started = 0;
    std::uint64_t ended_in = 0;
  };

  struct Offer {
    Case test;
    Execution execution;
  };

  // ---- Inputs ----

  // Often a warp of the block that went last, so that arrivals at one barrier come back to back.
  void step_a_warp() {
    const std::vector<unsigned>& neighbours = blocks_[last_block_].slots;
    unsigned slot = !neighbours.empty() && !random_.one_in(4) ? random_.pick(neighbours)
                                                              : random_.below(warps_.size());
    for (unsigned tries = 0; warps_[slot].state != State::kRunning;
         slot = (slot + 1) % warps_.size()) {
      if (++tries == warps_.size()) return;
    }
    Warp& warp = warps_[slot];
    BlockWalk& walk = *blocks_[warp.block].walk;
    last_block_ = warp.block;
    if (!exiting_ && walk.chooses_to_exit(warp.index)) {
      exiting_ = slot;
      exit_.offer({slot});
      warp.state = State::kOffered;
    } else if (!offered_) {
      const Case test = walk.choose(warp.index);
      offered_ = {test, walk.golden().issue(warp.index, slot, test, random_)};
      harness_.offer(test, offered_->execution);
      warp.state = State::kOffered;
      ++issued_;
    }
  }

  // A block gets any free places, in any order.
  void launch_a_block() {
    const auto vacant = std::ranges::find_if(blocks_, [](const Block& each) { return !each.walk; });
    if (vacant == blocks_.end()) return;
    std::vector<unsigned> free;
    for (unsigned slot = 0; slot < warps_.size(); ++slot) {
      if (warps_[slot].state == State::kFree && warps_[slot].in_unit.empty()) free.push_back(slot);
    }
    if (wanted_warps_ > free.size()) return;

    Block& block = *vacant;
    starting_ = vacant - blocks_.begin();
    order_bins_.hit_if(block.ended_in + 1 == result_.cycles, kPlaceReused);
    block.slots.clear();
    block.started = 0;
    for (unsigned index = 0; index < wanted_warps_; ++index) {
      std::swap(free[index], free[index + random_.below(free.size() - index)]);
      block.slots.push_back(free[index]);
      warps_[free[index]] = {State::kReserved, *starting_, index, {}, {}, 0};
    }
    const unsigned threads = wanted_warps_ * isa::kWarpSize - random_.pick({0, 0, 1, 31});
    block.walk = std::make_unique<BlockWalk>(*program_, threads, random_, bins_);

    const unsigned most = random_.pick({2U, 4U, 4U, 8U, 8U, 8U, 8U, 2 * kMaxBlockWarps});
    wanted_warps_ = std::min({1 + random_.below(most), kMaxBlockWarps, unsigned(warps_.size())});
  }

  void start_a_warp() {
    if (!starting_) launch_a_block();
    if (!starting_ || !harness_.sender_has_work()) return;
    Block& block = blocks_[*starting_];
    const unsigned index = block.started++, slot = block.slots[index];
    const bool last = block.started == block.slots.size();
    harness_.start(1, *starting_, slot, index, last,
                   block.walk->golden().warp(index).flow().live());
    warps_[slot].state = State::kRunning;
    if (!last) return;
    block.walk->note_all_started();
    starting_.reset();
  }

  // ---- The golden model follows the unit ----

  void let_go(const Block& block, std::uint32_t indices) {
    for (const unsigned index : isa::each_bit(indices)) {
      owed_resumes_ |= bit(block.slots[index]);
      warps_[block.slots[index]].let_go_in = result_.cycles;
    }
  }

  void take_exit() {
    Warp& warp = warps_[*std::exchange(exiting_, std::nullopt)];
    Block& block = blocks_[warp.block];
    let_go(block, block.walk->exit(warp.index));
    warp.state = State::kFree;
    clocks_after_exit_ = 0;
    if (!block.walk->golden().block().has_exited()) return;
    block.walk.reset();
    block.ended_in = result_.cycles;
  }

  void take_operation() {
    auto& [test, execution] = *offered_;
    Warp& warp = warps_[execution.operation.ticket.warp];
    const Block& block = blocks_[warp.block];
    let_go(block, block.walk->execute(warp.index, test, execution));
    warp.in_unit.push_back(execution);
    ++owed_results_;
    if (test.operation.opcode == isa::Opcode::B2R) {
      warp.state = State::kRunning;
    } else {
      const bool faults = execution.result.fault != sm_pins::Fault::kNone;
      warp.state = faults ? State::kFaulted : State::kStopped;
      warp.last_bar = execution.describe();
      if (const isa::LaneMask lanes = execution.operation.ticket.lanes; lanes != 0) {
        warp.last_bar += fmt::format(", barrier {} for {} threads", test.a[std::countr_zero(lanes)],
                                     test.b[std::countr_zero(lanes)]);
      }
    }
    offered_.reset();
  }

  // ---- Checks ----

  bool owes_work() const { return owed_resumes_ != 0 || owed_results_ != 0; }

  // An exit may take a clock or two for each barrier.
  bool is_checking_exit() const { return clocks_after_exit_ < 2 * simt::Block::kBarriers; }

  // A warp goes on after a fault, which shows that the BAR did nothing.
  void check_result(const sm_pins::Result& result) {
    const unsigned slot = result.ticket.warp;
    if (slot >= warps_.size() || warps_[slot].in_unit.empty()) {
      harness_.fail("a result for warp {}, which is owed none", slot);
    }
    Warp& warp = warps_[slot];
    harness_.check_result(warp.in_unit.front());
    warp.in_unit.pop_front();
    if (result.fault != sm_pins::Fault::kNone) warp.state = State::kRunning;
    --owed_results_;
    ++result_.cases;
  }

  void check_resumes() {
    for (const unsigned slot : isa::each_bit(resume_.get())) {
      Warp& warp = warps_[slot];
      if ((owed_resumes_ & bit(slot)) == 0) {
        harness_.fail("resume_o lets warp {} of block {} go, but {}\n  its last BAR: {}", slot,
                      warp.block,
                      warp.state == State::kStopped ? "its barrier is not complete"
                                                    : "it is not waiting at a barrier",
                      warp.last_bar);
      }
      owed_resumes_ &= ~bit(slot);
      warp.state = State::kRunning;
    }
    ++clocks_after_exit_;

    // Other traffic would hide a lost resume from the watchdog.
    for (const unsigned slot : isa::each_bit(owed_resumes_)) {
      if (result_.cycles < warps_[slot].let_go_in + kLongestResume) continue;
      harness_.fail(
          "no resume_o for warp {}, which the golden model let go in clock {}\n  after {}", slot,
          warps_[slot].let_go_in, warps_[slot].last_bar);
    }
  }

  std::string describe_outstanding() const {
    std::string text;
    for (unsigned slot = 0; slot < warps_.size(); ++slot) {
      if ((owed_resumes_ & bit(slot)) != 0) text += "\n  the resume after " + warps_[slot].last_bar;
      for (const Execution& each : warps_[slot].in_unit) {
        text += "\n  the result of " + each.describe();
      }
    }
    if (offered_) text += "\n  not yet taken: " + offered_->execution.describe();
    if (exiting_) text += fmt::format("\n  not yet taken: the exit of warp {}", *exiting_);
    return text;
  }

  const Plan& plan_;
  Result& result_;
  Random random_;
  Harness harness_;
  BarrierBins bins_;
  CoverPoint& order_bins_;
  units::InputChannel<Exit> exit_;
  units::Port resume_;

  std::unique_ptr<simt::Program> program_;
  std::vector<Warp> warps_;
  std::vector<Block> blocks_;
  std::optional<Offer> offered_;
  std::optional<unsigned> exiting_;   // a warp
  std::optional<unsigned> starting_;  // a block
  unsigned wanted_warps_ = 1;         // for the next block
  unsigned last_block_ = 0, owed_results_ = 0;
  std::uint64_t owed_resumes_ = 0, issued_ = 0, clocks_after_exit_ = 0;
};

}  // namespace
}  // namespace control

extern const SmBench kBarrierUnitBench = {
    "barrier_unit", "instructions", 200'000,
    [](const sm_pins::Shape& shape) { return shape.design("barrier_unit", {"Warps", "Blocks"}); },
    [](const SmDut& dut, const Plan& plan, Result& result) {
      const std::unique_ptr<units::Module> module = dut.power_up(plan.seed);
      control::BarrierBench(*module, dut.shape, plan, result).run();
    }};

}  // namespace warpglass::benches
