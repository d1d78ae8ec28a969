// Plays the rest of the SM around operand_stage: the block manager, which starts warps; the
// dispatch unit, which issues random instructions as soon as its scoreboard allows; and the units,
// which take them and send back random results.
#pragma once

#include <array>
#include <deque>
#include <optional>
#include <vector>

#include "tb/benches/random.h"
#include "tb/benches/sm/operand_pins.h"
#include "tb/pins/sm_shape.h"

namespace warpglass::benches::operands {

// Clocks from retired_o to the first in which a dependent instruction can be at issued_i.
inline constexpr unsigned kReleaseToIssue = 3;

// The character of a stretch of the run. Chances are in percent.
struct Traffic {
  unsigned warps;      // that may issue
  unsigned issue;      // the chance in each clock
  unsigned service;    // the share of instructions that no datapath takes
  unsigned registers;  // of its own that a warp uses: with few, there are many hazards
  std::array<unsigned, kExits> ready;
  unsigned burst;          // results become due only every so many clocks, and so collide
  bool is_stream = false;  // only independent instructions that read three neighbouring registers

  static Traffic random(Random& random);
  static Traffic stream();
};

class Stimulus {
 public:
  Stimulus(const Shape& shape, std::uint64_t seed);

  void set_traffic(const Traffic& traffic) { traffic_ = traffic; }
  const Inputs& next();
  void observe(const Outputs& out);

 private:
  static constexpr unsigned kTags = 1U << kTagBits;

  struct Warp {
    unsigned number;
    bool is_live = false;
    unsigned base = 0, registers = 0;
    unsigned to_issue = 0, in_flight = 0;
    std::uint32_t order = 0;
    std::optional<Issued> next;
    std::array<std::optional<Ticket>, kTags> writers;
    std::array<std::uint64_t, kPt + 1> predicate_ready_at{};
  };

  struct Finished {
    ResultRow result;
    std::uint64_t due;
  };

  // The block manager
  void start_a_warp();
  void end_if_done(Warp& warp);

  // The dispatch unit
  void issue();
  Issued random_instruction(const Warp& warp);
  Operand random_source(const Warp& warp, unsigned words);
  std::optional<unsigned> random_register(const Warp& warp, unsigned words);
  bool has_hazard(const Warp& warp, const Issued& issued) const;
  void set_ready_at(Warp& warp, const Ticket& ticket, std::uint64_t clock);
  void retire(const Retired& retired);

  // The units
  void execute(const Operation& operation);

  bool chance(unsigned percent) { return random_.below(100) < percent; }
  isa::LaneMask random_lanes();

  Random random_;
  unsigned schedulers_;
  Traffic traffic_ = Traffic::stream();
  std::uint64_t clock_ = 0;
  Inputs inputs_;
  std::vector<Warp> warps_;  // of one scheduler
  std::vector<bool> is_allocated_;
  std::vector<std::uint64_t> register_ready_at_;
  std::array<std::deque<Finished>, kSources> finished_;
};

}  // namespace warpglass::benches::operands
