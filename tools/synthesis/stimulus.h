// Random inputs for any module, for each of a simulator's runs.
#pragma once

#include <functional>
#include <map>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "base/isa/operation.h"
#include "tools/synthesis/simulator.h"

namespace warpglass::synthesis {

// The inputs that reach a clock pin: a port, and its bit.
std::vector<std::pair<std::string, std::size_t>> clock_inputs(const Netlist& netlist);

// Each reset, and whether it is active high. A reset has a name like rst_ni or reset, and is active
// at the level which gives more flip-flops a value.
using Resets = std::map<std::string, bool>;
Resets resets_of(const Netlist& netlist);

class Stimulus {
 public:
  enum Kind {
    kBusy,    // after the reset, valid_i and active_i are high, and other bits are even odds
    kCorners  // also held values, zeros, runs of ones, small numbers, and further resets
  };

  // If there are `operations`, op_i and mods_i take only those.
  Stimulus(const Netlist& elaborated, Kind kind, const std::vector<isa::Operation>& operations);

  // One clock, with a call of `step` after each change: new inputs, the rising edge, the falling.
  void run_clock(const std::function<void()>& step);

  // Sets the inputs of any netlist of the design, and lets them take effect.
  void drive(Simulator& simulator) const;

  // Each input's bits, lowest first.
  const std::map<std::string, std::vector<Runs>>& values() const { return values_; }

  bool has_operations() const { return !by_opcode_.empty(); }

 private:
  void draw();
  void set_clocks(bool high);
  Runs rarely(unsigned halvings);
  void draw_corners(std::vector<Runs>& bits, const std::vector<Runs>& choices);
  void draw_operations();

  Kind kind_;
  std::mt19937_64 random_;
  unsigned clock_ = 0;
  std::map<std::string, std::vector<Runs>> values_;
  std::map<std::string, std::vector<Runs>> patterns_;  // three random words choose one for each run
  std::vector<std::pair<std::string, std::size_t>> clocks_;  // a port, and its bit
  Resets resets_;
  std::vector<std::vector<isa::Operation>> by_opcode_;
};

}  // namespace warpglass::synthesis
