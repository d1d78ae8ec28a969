// The ports that the branch unit and the barrier unit have in common, and the rules that hold for
// both: offers stand, results are the golden model's, idle_o is true to its word, and work moves.
//
// In each clock: begin_clock(), drive the inputs, settle(), look at the outputs, end_clock().
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/support/errors.h"
#include "tb/benches/bench.h"
#include "tb/benches/sm/control_golden.h"
#include "tb/pins/channel.h"

namespace warpglass::benches::control {

// The payload of the channel `exit`.
struct Exit {
  std::uint32_t warp;

  constexpr void fields(auto f) { f(warp, sm_pins::kWarpBits); }
  bool operator==(const Exit&) const = default;
};

class Harness {
 public:
  Harness(units::Module& module, Random& random, Result& result);

  // As the module's, but the output must also keep still while the unit is idle.
  units::Port output(const std::string& name, unsigned bits);

  // Traffic comes in spells: at full speed, with gaps, or against back-pressure.
  bool sender_has_work() { return random_.below(kAlways) < offer_rate_; }
  bool receiver_is_ready() { return random_.below(kAlways) < ready_rate_; }

  void begin_clock();
  void start(std::uint32_t instructions, unsigned block, unsigned slot, unsigned index, bool last,
             isa::LaneMask lanes);
  bool is_offering() const { return operation_.is_offering(); }
  void offer(const Case& test, const Execution& execution);

  void settle() { module_.settle(); }
  bool takes_operation() const { return operation_.passes(); }
  // The result that passes in this clock, if any.
  std::optional<sm_pins::Result> result();
  void check_result(const Execution& expected) const;

  // What the bench knows of this clock, beside the ports above.
  struct Activity {
    bool has_event;    // something passed at another port
    bool owes_work;    // the unit could get on with something, now or when a receiver is ready
    bool may_be_slow;  // a receiver is not ready, or the work takes several steps
  };
  // `outstanding` describes the work, for the watchdog's message.
  void end_clock(const Activity& activity, const std::function<std::string()>& outstanding);

  template <typename... Args>
  [[noreturn]] void fail(fmt::format_string<Args...> text, Args&&... args) const {
    throw RtlError("{}, in clock {}: {}", module_.name(), result_.cycles.load(),
                   fmt::format(text, std::forward<Args>(args)...));
  }

  // Call it in each clock. `waiting` is the channel's own memory of an offer that was not taken.
  template <typename Struct>
  void check_offer_stands(const char* name, const units::OutputChannel<Struct>& channel,
                          std::optional<Struct>& waiting) const {
    if (waiting && (!channel.is_offering() || channel.value() != *waiting)) {
      fail("{0}_valid_o fell, or {0}_o changed, before {0}_ready_i took it", name);
    }
    waiting.reset();
    if (channel.is_offering() && !channel.passes()) waiting = channel.value();
  }

 private:
  static constexpr unsigned kAlways = 8;

  struct Output {
    std::string name;
    units::Port port;

    std::vector<std::uint32_t> value() const;
  };

  void tick();
  void check_stillness();

  units::Module& module_;
  Random& random_;
  Result& result_;
  CoverPoint& bins_;

  std::vector<Output> outputs_;
  units::InputChannel<sm_pins::Operation> operation_;
  units::OutputChannel<sm_pins::Result> results_;
  units::Port start_valid_, start_, operands_, result_data_, idle_;

  unsigned offer_rate_ = kAlways, ready_rate_ = kAlways;
  bool was_taken_ = false, result_is_ready_ = false;
  std::optional<sm_pins::Result> waiting_result_;
  unsigned quiet_clocks_ = 0, wasted_clocks_ = 0, stuck_clocks_ = 0;
};

}  // namespace warpglass::benches::control
