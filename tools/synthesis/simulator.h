// Runs a netlist, 64 times side by side, with three values: 0, 1 and unknown.
#pragma once

#include <cstdint>
#include <vector>

#include "tools/synthesis/netlist.h"

namespace warpglass::synthesis {

inline constexpr unsigned kRuns = 64;
using Runs = std::uint64_t;  // one bit for each
inline constexpr Runs kAllRuns = ~Runs{0};

// The runs in which a net is 1, and those in which it is 0. In the others it is unknown.
struct Level {
  Runs one = 0, zero = 0;

  static Level of(Runs ones) { return {ones, ~ones}; }
  Runs known() const { return one | zero; }
  bool operator==(const Level&) const = default;
};

class Simulator {
 public:
  // State without an initial value starts at zero in `zeroed` runs, and otherwise unknown. An x of
  // the netlist's own is `x`.
  Simulator(const Netlist& netlist, Runs zeroed, Level x);

  // With state that starts at zero, and no unknown value.
  explicit Simulator(const Netlist& netlist) : Simulator(netlist, kAllRuns, Level::of(0)) {}

  const Netlist& netlist() const { return netlist_; }
  Level operator[](Net net) const { return levels_[net]; }

  void set(Net net, Level level);

  // Lets what was set take effect, also as the edge of a clock. Gates take no time.
  void settle();

 private:
  void evaluate();
  Level active(Control control) const;
  Level edge(Control clock) const;
  Level next_state(const FlipFlop& bit) const;
  void read(std::size_t ram, const Ram::Read& port);
  void read_at_edge(std::size_t ram, const Ram::Read& port);
  bool write(std::size_t ram, const Ram::Write& port);

  const Netlist& netlist_;
  Level x_;
  std::vector<Level> levels_;
  std::vector<std::vector<Level>> contents_;  // of each RAM
  std::vector<bool> feeds_gates_;
  Bus clock_pins_;
  std::vector<Level> clocks_before_;  // by net
  bool has_started_ = false, is_stale_ = true;
};

}  // namespace warpglass::synthesis
