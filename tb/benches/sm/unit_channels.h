// The two channels of a unit on the control bus, with random gaps and back-pressure.
#pragma once

#include <cstdint>
#include <optional>

#include "tb/benches/sm/result_scoreboard.h"
#include "tb/pins/channel.h"

namespace warpglass::benches {

class UnitChannels {
 public:
  UnitChannels(ClockedBlock& block, Random& random)
      : block_(block),
        random_(random),
        operation_(block, "operation"),
        result_(block, "result"),
        result_data_(block.output("result_data_o", units::kRowBits)) {
    block.watch_offers("result");
  }

  ResultScoreboard& scoreboard() { return scoreboard_; }
  bool is_quiet() const { return !offer_ && scoreboard_.is_empty(); }
  bool wants_operation() { return !offer_ && random_.below(100) >= gaps_; }

  void offer(const UnitCase& unit_case) {
    offer_ = unit_case;
    offered_ = block_.now();
    operation_.offer(unit_case.pins);
  }

  // Returns the case that retires in this clock, if any, for the bench to check.
  std::optional<UnitCase> clock() {
    if (block_.now() % 256 == 0) {
      gaps_ = random_.pick({0U, 0U, 50U, 95U});
      stall_percent_ = random_.pick({0U, 30U, 85U});
    }
    result_.set_ready(stalls_.ready(random_, stall_percent_, result_.is_offering()));
    block_.settle();

    if (offer_ && operation_.passes()) {
      scoreboard_.add(*offer_, block_.now());
      offer_.reset();
    }
    std::optional<UnitCase> retired;
    if (result_.is_offering()) {
      retired = scoreboard_.observe(result_.value(), units::get_row(result_data_), result_.passes(),
                                    block_.now());
    }
    block_.tick();

    if (offer_) block_.check_progress(offered_, "operation_ready_o");
    if (!offer_) operation_.withdraw();
    scoreboard_.check_progress(block_);
    return retired;
  }

 private:
  ClockedBlock& block_;
  Random& random_;
  units::InputChannel<sm_pins::Operation> operation_;
  units::OutputChannel<sm_pins::Result> result_;
  units::Port result_data_;
  ResultScoreboard scoreboard_;
  Stalls stalls_;
  std::optional<UnitCase> offer_;
  std::uint64_t offered_ = 0;
  unsigned gaps_ = 0, stall_percent_ = 0;  // of all clocks
};

}  // namespace warpglass::benches
