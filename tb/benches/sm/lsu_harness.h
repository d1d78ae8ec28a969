// The load/store unit in its surroundings. It moves the pins a clock at a time, plays the L1,
// write-back and the host, and tells the checker all that passes.
#pragma once

#include <cstdint>
#include <optional>

#include "tb/benches/sm/clocked_block.h"
#include "tb/benches/sm/lsu_checker.h"
#include "tb/benches/sm/lsu_coverage.h"
#include "tb/benches/sm/lsu_memories.h"
#include "tb/benches/sm/sm_bench.h"
#include "tb/pins/channel.h"

namespace warpglass::benches::lsu {

// How the unit's neighbours behave. The defaults never hold it up.
struct Conditions {
  unsigned line_stalls = 0, bank_stalls = 0, result_stalls = 0, host_stalls = 0;  // percent
  unsigned misses = 0;                                                            // percent
  unsigned least_miss_clocks = 4, most_miss_clocks = 60;
};

class Harness {
 public:
  static constexpr unsigned kHitClocks = 3;

  Harness(const SmDut& dut, const Plan& plan, Result& result, Model& model, Bins& bins);

  Conditions conditions;

  // These take effect at the next clock().
  void start(const sm_pins::Start& start);
  void offer(const Instruction& instruction);
  void offer(const Transfer& transfer);
  void clock();

  bool is_offering() const { return operations_.is_offering(); }
  bool is_full() const { return full_.get() != 0; }
  const Checker& checker() const { return checker_; }
  std::uint64_t now() const { return block_.now(); }
  std::size_t unanswered() const { return memories_.unanswered(); }
  // Of the instruction that retired last, from when it was taken.
  std::uint64_t latency() const { return latency_; }

 private:
  void drive();
  void watch_queue();
  void watch_memories();
  void watch_results();

  Result& result_;
  Model& model_;
  Bins& bins_;
  unsigned queue_entries_;
  Random random_;
  ClockedBlock block_;
  Memories memories_;
  Checker checker_;

  units::InputChannel<sm_pins::Operation> operations_;
  units::InputChannel<sm_pins::Spill> spills_;
  units::InputChannel<sm_pins::Cookie> answers_;
  units::OutputChannel<sm_pins::Result> results_, early_;
  units::OutputChannel<sm_pins::LineRequest> lines_;
  units::OutputChannel<sm_pins::BankRequest> banks_;
  units::OutputChannel<sm_pins::Mailbox> mailboxes_;
  units::Port start_valid_, start_, operands_, full_, result_data_, early_data_, spilled_,
      spill_done_, spill_overflow_, filled_, line_data_, answer_data_, bank_data_, bank_words_,
      access_valid_, access_, access_addresses_, access_data_, events_;

  Stalls line_stalls_, bank_stalls_, result_stalls_, early_stalls_, host_stalls_;
  InFlight* offered_ = nullptr;
  sm_pins::LineRequest answered_{};  // by what is on `answers_`
  std::optional<isa::Row> bank_words_next_;
  bool bank_words_are_fresh_ = false;
  unsigned taken_while_full_ = 0;
  std::uint64_t latency_ = 0, last_progress_ = 0;
};

}  // namespace warpglass::benches::lsu
