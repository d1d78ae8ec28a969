// Holds the front end to the contract of its ports, clock by clock. It follows each warp's program,
// and leaves the design free to choose which warp issues when. Every check throws RtlError.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "tb/benches/sm/front_end_coverage.h"
#include "tb/benches/sm/front_end_model.h"
#include "tb/benches/sm/front_end_pins.h"

namespace warpglass::benches::front_end {

class Checker {
 public:
  Checker(const sm_pins::Shape& shape, Coverage& coverage);

  // In each clock: the outputs, then each instruction that is taken, and then the inputs. So an
  // output cannot count as the answer to an input of the same clock.
  void check_outputs(const Inputs& inputs, const Outputs& outputs);
  Awaits check_issue(unsigned scheduler, const sm_pins::Issued& issued);
  void start(const sm_pins::Start& start, const Kernel& kernel);
  void follow_inputs(const Inputs& inputs);

  std::size_t reads_in_flight() const { return reads_.size(); }

 private:
  struct InFlight {
    std::uint32_t pc, tag;
    isa::Footprint footprint;
  };
  struct Warp {
    WarpContext context;  // with no kernel while the slot is free
    Awaits awaits = Awaits::kNothing;
    std::vector<InFlight> writers;
    unsigned in_flight = 0;  // those, and the ones that write nothing
    isa::Footprint last_retired;
    std::uint64_t last_retired_at = 0;

    bool is_live() const { return context.kernel != nullptr; }
    bool has_exited() const { return context.active == 0; }
  };

  void check_offers(const Outputs& outputs) const;
  void check_idle(const Inputs& inputs, const Outputs& outputs);
  void check_done(WarpMask done);
  void check_progress() const;
  void check_read(const sm_pins::LineRead& read);
  void check_hazards(Warp& warp, const Expected& expected, const sm_pins::Ticket& ticket);
  void retire(const sm_pins::Retired& retired);
  void redirect(const sm_pins::Redirect& redirect);
  std::string where(const Warp& warp) const;

  sm_pins::Shape shape_;
  Bins bins_;
  std::vector<Warp> warps_;
  std::vector<sm_pins::LineRead> reads_;  // in flight, oldest first
  std::set<std::uint64_t> code_read_;     // lines, since the last new code
  Inputs last_inputs_;
  Outputs last_outputs_;
  std::uint64_t now_ = 0, last_progress_ = 0, last_change_ = 0;
  std::uint64_t last_taken_ = 0, last_memory_free_ = 0;
  std::vector<unsigned> issued_to_full_memory_;  // by scheduler
};

}  // namespace warpglass::benches::front_end
