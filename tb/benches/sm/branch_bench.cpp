// The bench of branch_unit. It plays the front end, the barrier unit and local memory around it.
// Each warp's redirects, transfers, exit and results must be the golden model's, in its own order.
#include <algorithm>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tb/benches/sm/branch_stimulus.h"
#include "tb/benches/sm/control_harness.h"
#include "tb/benches/sm/sm_bench.h"

namespace warpglass::benches {
namespace control {
namespace {

class BranchBench {
 public:
  BranchBench(units::Module& module, unsigned warps, const Plan& plan, Result& result)
      : plan_(plan),
        result_(result),
        random_(plan.seed),
        harness_(module, random_, result),
        bins_(result.coverage),
        order_bins_(result.coverage.add(
            "order", {"the same warp in the next clock", "a start during a transfer",
                      "an exit waits", "a transfer waits"})),
        exit_(module, "exit"),
        spill_(module, "spill"),
        redirect_valid_(harness_.output("redirect_valid_o", 1)),
        redirect_(harness_.output("redirect_o", units::kBitsOf<sm_pins::Redirect>)),
        spill_data_(harness_.output("spill_data_o", 8 * sizeof(SpillData))),
        spill_done_(module.input("spill_done_i", 1)),
        overflow_(module.input("spill_overflow_i", 1)),
        fill_data_(module.input("spill_data_i", 8 * sizeof(SpillData))),
        warps_(warps) {
    harness_.output("exit_valid_o", 1);
    harness_.output("spill_valid_o", 1);
    module.require_all_inputs_driven();
    for (const unsigned length : {2, 40, 1024, 70'001}) programs_.push_back(blank_program(length));
  }

  void run() {
    while (issued_ < plan_.count || outstanding_ != 0) {
      harness_.begin_clock();
      if (issued_ < plan_.count) {
        if (!harness_.is_offering() && harness_.sender_has_work()) issue();
        start_a_warp();
      }
      const bool exit_is_ready = harness_.receiver_is_ready();
      exit_.set_ready(exit_is_ready);
      const bool answers = drive_memory();
      harness_.settle();

      // Each of these must come in an earlier clock than those before it here.
      if (const auto result = harness_.result()) check_result(*result);
      check_exit();
      check_spill(answers);
      check_redirect();
      if (harness_.takes_operation()) take();

      harness_.end_clock(
          {.has_event = answers || spill_.passes() || exit_.passes() || redirect_valid_.get() != 0,
           .owes_work = outstanding_ != 0 && !is_only_waiting_for_memory(),
           .may_be_slow = slow_ != 0 || !exit_is_ready},
          [this] { return describe_outstanding(); });
    }
  }

 private:
  enum OrderBin { kSameWarp, kStartInTransfer, kExitWaits, kSpillWaits };

  struct Warp {
    std::unique_ptr<WarpWalk> walk;
    std::deque<Branch> in_unit;
    bool is_fetching = false;  // it does not wait for a redirect
  };

  struct Answer {
    unsigned slot, delay;
  };

  // ---- Inputs ----

  // Often the warp that issued last, since that is what tests the bypasses.
  void issue() {
    unsigned slot = random_.one_in(2) ? last_slot_ : random_.below(warps_.size());
    for (unsigned tries = 0; !warps_[slot].is_fetching; slot = (slot + 1) % warps_.size()) {
      if (++tries == warps_.size()) return;
    }
    Warp& warp = warps_[slot];
    const Case test = warp.walk->choose();
    offered_ = warp.walk->execute(test);
    harness_.offer(test, offered_.execution);
    warp.is_fetching = !offered_.redirect && !warp.walk->has_ended();
    order_bins_.hit_if(slot == last_slot_ && taken_in_ + 1 == result_.cycles, kSameWarp);
    last_slot_ = slot;
    ++issued_;
    ++outstanding_;
  }

  void take() {
    taken_in_ = result_.cycles;
    slow_ += offered_.is_simple ? 0 : 1;
    warps_[last_slot_].in_unit.push_back(offered_);
  }

  // A place is used again after a fault too, which leaves the most behind.
  void start_a_warp() {
    const unsigned slot = random_.below(warps_.size());
    Warp& warp = warps_[slot];
    const bool is_offered = harness_.is_offering() && slot == last_slot_;
    if (warp.walk && (!warp.walk->has_ended() || !warp.in_unit.empty() || is_offered)) return;
    simt::Program& program = *programs_[random_.below(programs_.size())];
    warp.walk = std::make_unique<WarpWalk>(program, slot, random_, bins_);
    warp.is_fetching = true;
    harness_.start(program.code.size(), 0, slot, 0, true, warp.walk->lanes());
    order_bins_.hit_if(answer_.has_value(), kStartInTransfer);
  }

  // Returns whether memory answers in this clock. Otherwise its other two signals are noise.
  bool drive_memory() {
    const bool answers = answer_ && answer_->delay-- == 0;
    const Transfer* transfer = answers ? &awaiting_memory(answer_->slot)->transfers[0] : nullptr;
    spill_.set_ready(harness_.receiver_is_ready());
    spill_done_.set(answers);
    overflow_.set(answers ? transfer->overflows : random_.one_in(2));
    for (unsigned i = 0; i < simt::TokenTransfer::kWords; ++i) {
      const bool is_fill = answers && transfer->request.is_fill;
      fill_data_.words()[i] = is_fill ? transfer->data[i] : random_.bits(32);
    }
    return answers;
  }

  // ---- Checks ----

  // The warp's oldest instruction for which `owes` holds, if there is one.
  Branch* oldest(unsigned slot, bool (*owes)(const Branch&)) {
    if (slot >= warps_.size()) return nullptr;
    const auto found = std::ranges::find_if(warps_[slot].in_unit, owes);
    return found == warps_[slot].in_unit.end() ? nullptr : &*found;
  }

  Branch* awaiting_memory(unsigned slot) {
    return oldest(slot, [](const Branch& each) { return !each.transfers.empty(); });
  }

  bool is_only_waiting_for_memory() const { return answer_ && outstanding_ == 1; }

  void retire_finished(unsigned slot) {
    std::deque<Branch>& in_unit = warps_[slot].in_unit;
    for (; !in_unit.empty() && !in_unit[0].owes_result && !in_unit[0].redirect;
         in_unit.pop_front()) {
      slow_ -= in_unit[0].is_simple ? 0 : 1;
      --outstanding_;
      ++result_.cases;
    }
  }

  void check_result(const sm_pins::Result& result) {
    const unsigned slot = result.ticket.warp;
    Branch* branch = oldest(slot, [](const Branch& each) { return each.owes_result; });
    if (branch == nullptr) harness_.fail("a result for warp {}, which is owed none", slot);
    harness_.check_result(branch->execution);
    if (!branch->transfers.empty() || branch->owes_exit) {
      harness_.fail("the result came before the {} that the golden model has\n  for {}",
                    branch->owes_exit ? "exit" : "end of a spill or fill",
                    branch->execution.describe());
    }
    branch->owes_result = false;
    retire_finished(slot);
  }

  void check_exit() {
    harness_.check_offer_stands("exit", exit_, waiting_exit_);
    order_bins_.hit_if(waiting_exit_.has_value(), kExitWaits);
    if (!exit_.passes()) return;
    const unsigned slot = exit_.value().warp;
    Branch* branch = oldest(slot, [](const Branch& each) { return each.owes_exit; });
    if (branch == nullptr) harness_.fail("an exit of warp {}, which is owed none", slot);
    branch->owes_exit = false;
  }

  void check_spill(bool answers) {
    harness_.check_offer_stands("spill", spill_, waiting_spill_);
    order_bins_.hit_if(waiting_spill_.has_value(), kSpillWaits);
    if (spill_.is_offering() && answer_) harness_.fail("a second transfer, while one is under way");
    if (answers) {
      awaiting_memory(answer_->slot)->transfers.pop_front();
      answer_.reset();
    }
    if (!spill_.is_offering()) return;

    const auto name = [](const sm_pins::Spill& spill) {
      return fmt::format("a {} of group {}", spill.is_fill ? "fill" : "spill", spill.group);
    };
    const sm_pins::Spill request = spill_.value();
    const Branch* branch = awaiting_memory(request.warp);
    if (branch == nullptr) {
      harness_.fail("{} for warp {}, and the golden model has none", name(request), request.warp);
    }
    const Transfer& expected = branch->transfers[0];
    if (request != expected.request) {
      harness_.fail("{}, and the golden model has {}\n  for {}", name(request),
                    name(expected.request), branch->execution.describe());
    }
    for (unsigned i = 0; !request.is_fill && i < expected.data.size(); ++i) {
      if (spill_data_.words()[i] == expected.data[i]) continue;
      harness_.fail("word {} of spill_data_o is {:08x}, and the golden model has {:08x}\n  for {}",
                    i, spill_data_.words()[i], expected.data[i], branch->execution.describe());
    }
    if (spill_.passes()) answer_ = {request.warp, random_.below(random_.one_in(8) ? 30 : 3)};
  }

  void check_redirect() {
    if (redirect_valid_.get() == 0) return;
    const auto actual = units::get<sm_pins::Redirect>(redirect_);
    Branch* branch = oldest(actual.warp, [](const Branch& each) { return bool(each.redirect); });
    if (branch == nullptr) harness_.fail("a redirect for warp {}, which is owed none", actual.warp);
    const sm_pins::Redirect expected = *branch->redirect;
    if (actual.active != expected.active || (expected.active != 0 && actual.pc != expected.pc)) {
      harness_.fail(
          "redirect_o sends lanes {:08x} to {:#x}, and the golden model {:08x} to {:#x}\n  for {}",
          actual.active, actual.pc, expected.active, expected.pc, branch->execution.describe());
    }
    branch->redirect.reset();
    warps_[actual.warp].is_fetching = expected.active != 0;
    retire_finished(actual.warp);
  }

  std::string describe_outstanding() const {
    std::string text;
    for (const Warp& warp : warps_) {
      for (const Branch& branch : warp.in_unit) {
        text += fmt::format("\n  the {} of {}",
                            !branch.transfers.empty() ? "spill or fill"
                            : branch.redirect         ? "redirect"
                            : branch.owes_exit        ? "exit"
                                                      : "result",
                            branch.execution.describe());
      }
    }
    if (harness_.is_offering()) text += "\n  not yet taken: " + offered_.execution.describe();
    return text;
  }

  const Plan& plan_;
  Result& result_;
  Random random_;
  Harness harness_;
  BranchCoverage bins_;
  CoverPoint& order_bins_;

  units::OutputChannel<Exit> exit_;
  units::OutputChannel<sm_pins::Spill> spill_;
  units::Port redirect_valid_, redirect_, spill_data_, spill_done_, overflow_, fill_data_;
  std::optional<Exit> waiting_exit_;
  std::optional<sm_pins::Spill> waiting_spill_;

  std::vector<std::unique_ptr<simt::Program>> programs_;
  std::vector<Warp> warps_;
  Branch offered_;
  std::optional<Answer> answer_;  // that memory is working on
  std::uint64_t issued_ = 0, taken_in_ = 0;
  unsigned last_slot_ = 0, outstanding_ = 0, slow_ = 0;
};

}  // namespace
}  // namespace control

extern const SmBench kBranchUnitBench = {
    "branch_unit", "instructions", 200'000,
    [](const sm_pins::Shape& shape) { return shape.design("branch_unit", {"Warps"}); },
    [](const SmDut& dut, const Plan& plan, Result& result) {
      const std::unique_ptr<units::Module> module = dut.power_up(plan.seed);
      control::BranchBench(*module, dut.shape.warps, plan, result).run();
    }};

}  // namespace warpglass::benches
