// Stimulus for the dispatch unit: it plays the rest of an SM. Warps are launched, offer
// instructions, get their results back after a while, and exit. Directed traffic comes first, then
// random.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <span>
#include <vector>

#include "base/isa/issue.h"
#include "tb/benches/random.h"

namespace warpglass::benches {

// All that the unit is told before one clock.
struct DispatchInputs {
  struct Offer {
    unsigned warp;
    std::vector<isa::Offer> window;
    bool is_new;
  };
  struct Release {
    unsigned warp;
    isa::Footprint footprint;
  };
  std::vector<Offer> offers;
  std::vector<Release> releases;
  unsigned stalled_ports = 0;

  // Tells a unit, or a model of one, all but the stalled ports, which go with its clock.
  void apply_to(auto& unit) const {
    for (const Offer& offer : offers) unit.offer(offer.warp, offer.window, offer.is_new);
    for (const Release& release : releases) unit.release(release.warp, release.footprint);
  }
};

class DispatchStimulus {
 public:
  DispatchStimulus(const isa::DispatchShape& shape, std::uint64_t seed);

  // Call these in turn, once a clock. The issues must be legal.
  DispatchInputs next();
  void observe(std::span<const isa::Issue> issues);

 private:
  // The constraints on a stretch of traffic. A chance of n is one in n, and 0 is never.
  struct Traffic {
    unsigned clocks = 100;
    unsigned warps = isa::DispatchShape::kMaxWarps;  // the others make no new offer
    unsigned first_register = 0;
    unsigned registers = 0;  // operands come from this many; the fewer, the more hazards
    unsigned ports = 0xff;   // that instructions ask for
    unsigned min_hold = 1, max_hold = 1;
    unsigned max_latency = 1;  // from issue to release
    unsigned max_pause = 0;    // from issue to the warp's next offer
    unsigned exclusive_chance = 0, two_port_chance = 0, stall_chance = 0;
    unsigned exit_chance = 0, replace_chance = 0;
  };

  struct Warp {
    std::deque<isa::Offer> program;  // its next instructions, the offered ones first
    bool offered = false;
    bool is_new = true;
    std::uint64_t wakes_at = 0;
  };

  void plan_directed_traffic();
  void plan_register_sweep(unsigned warp);
  Traffic random_traffic();
  isa::Footprint::Range random_operand();
  isa::Offer random_instruction();
  std::uint8_t random_port();
  bool happens(unsigned chance) { return chance != 0 && random_.one_in(chance); }
  void add_offers(unsigned scheduler, DispatchInputs& inputs);
  void add_releases(unsigned scheduler, DispatchInputs& inputs);

  isa::DispatchShape shape_;
  Random random_;
  std::uint64_t now_ = 0;
  std::deque<Traffic> traffic_;  // the first is in force
  unsigned stalled_ports_ = 0;
  std::vector<Warp> warps_;
  std::vector<std::multimap<std::uint64_t, DispatchInputs::Release>> in_flight_;  // by scheduler
};

}  // namespace warpglass::benches
