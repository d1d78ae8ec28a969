// Stimulus for the dispatch unit: it plays the rest of an SM. Warps are launched, have
// instructions decoded, get their results back after a while, and exit. Directed traffic comes
// first, then random.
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
  struct Decode {
    unsigned warp;
    std::vector<isa::Predecoded> instructions;
    bool is_new;
    bool is_taken = false;  // the unit's answer
  };
  struct Release {
    unsigned warp;
    isa::Footprint footprint;
    isa::Released what;
  };
  struct Barrier {
    unsigned warp;
    bool is_waiting;
  };
  std::vector<Decode> decodes;
  std::vector<Release> releases;
  std::vector<Barrier> barriers;
  unsigned stalled_ports = 0;

  // Tells a unit, or a model of one, all but the stalled ports, which go with its clock.
  void apply_to(auto& unit) {
    for (Decode& each : decodes)
      each.is_taken = unit.decode(each.warp, each.instructions, each.is_new);
    for (const Release& each : releases) unit.release(each.warp, each.footprint, each.what);
    for (const Barrier& each : barriers) unit.set_at_barrier(each.warp, each.is_waiting);
  }
};

class DispatchStimulus {
 public:
  DispatchStimulus(const isa::DispatchShape& shape, std::uint64_t seed);

  // Call these in turn, once a clock. The inputs must have been applied, and the issues be legal.
  DispatchInputs next();
  void observe(const DispatchInputs& inputs, std::span<const isa::Issue> issues);

 private:
  // The constraints on a stretch of traffic. A chance of n is one in n, and 0 is never.
  struct Traffic {
    unsigned clocks = 100;
    unsigned warps = isa::DispatchShape::kMaxWarps;  // nothing is decoded for the others
    unsigned first_register = 0;
    unsigned registers = 0;  // operands come from this many; the fewer, the more hazards
    bool streams = false;    // each result goes to the next register, and few are read
    unsigned ports = 0xff;   // that instructions ask for
    unsigned min_hold = 1, max_hold = 1;
    unsigned max_latency = 1;  // from issue to release
    unsigned max_pause = 0;    // from one decode for a warp to the next
    unsigned exclusive_chance = 0, two_port_chance = 0, stall_chance = 0;
    unsigned late_read_chance = 0, exit_chance = 0;
  };

  struct Warp {
    std::deque<isa::Predecoded> program;  // its next instructions, the buffered ones first
    std::size_t buffered = 0;
    bool is_new = true;  // its next instruction starts a new warp, once the buffer is empty
    unsigned next_register = 0;
    std::uint64_t wakes_at = 0;
  };

  void plan_directed_traffic();
  void plan_register_sweep(unsigned warp);
  Traffic random_traffic();
  isa::Footprint::Range random_operand();
  isa::Predecoded random_instruction(Warp& warp);
  std::uint8_t random_port();
  bool happens(unsigned chance) { return chance != 0 && random_.one_in(chance); }
  void add_decode(unsigned scheduler, DispatchInputs& inputs);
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
