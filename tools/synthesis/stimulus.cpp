#include "tools/synthesis/stimulus.h"

#include <algorithm>

#include "base/support/text.h"

namespace warpglass::synthesis {
namespace {

constexpr unsigned kResetClocks = 4, kClocksOfAPattern = 16;

// Like rst_ni, reset or aresetn.
bool is_named_like_reset(const std::string& port) {
  const std::string name = lower_case(port);
  return std::ranges::any_of(split(name, '_'), [](std::string_view part) {
    return part.find("rst") <= 1 || part.find("reset") <= 1;
  });
}

// How many flip-flops an input gives a value, with all state and all other inputs unknown.
std::size_t bits_set_by(const Netlist& netlist, Net input, bool level) {
  constexpr unsigned kHeldClocks = 8;  // enough to pass a synchronizer
  const auto clocks = clock_inputs(netlist);
  Simulator simulator(netlist, 0, {});
  for (const FlipFlop& bit : netlist.flip_flops) simulator.set(bit.q, {});
  simulator.set(input, Level::of(level ? kAllRuns : 0));
  for (unsigned half = 0; half <= 2 * kHeldClocks; ++half) {
    for (const auto& [name, bit] : clocks) {
      simulator.set(netlist.inputs.at(name)[bit], Level::of(half % 2 != 0 ? kAllRuns : 0));
    }
    simulator.settle();
  }
  return std::ranges::count_if(netlist.flip_flops,
                               [&](const FlipFlop& bit) { return simulator[bit.q].known() != 0; });
}

}  // namespace

Resets resets_of(const Netlist& netlist) {
  Resets resets;
  for (const auto& [name, bits] : netlist.inputs) {
    if (bits.size() != 1 || !is_named_like_reset(name)) continue;
    const std::size_t low = bits_set_by(netlist, bits[0], false),
                      high = bits_set_by(netlist, bits[0], true);
    if (low != high) resets[name] = high > low;
  }
  return resets;
}

// Back from the clock pins, through gates. Where a clock is gated by another input, its name tells.
std::vector<std::pair<std::string, std::size_t>> clock_inputs(const Netlist& netlist) {
  const Bus pins = netlist.clock_pins();
  std::vector<bool> reaches(netlist.size());
  for (const Net net : pins) reaches[net] = true;
  for (auto gate = netlist.gates.rbegin(); gate != netlist.gates.rend(); ++gate) {
    if (!reaches[gate->y]) continue;
    for (const Net net : netlist.inputs_of(*gate)) reaches[net] = true;
  }
  std::vector<std::pair<std::string, std::size_t>> clocks;
  for (const auto& [name, bits] : netlist.inputs) {
    const std::string lower = lower_case(name);
    const bool is_named =
        lower.find("clk") != std::string::npos || lower.find("clock") != std::string::npos;
    for (std::size_t bit = 0; bit < bits.size(); ++bit) {
      if (std::ranges::binary_search(pins, bits[bit]) || (is_named && reaches[bits[bit]])) {
        clocks.emplace_back(name, bit);
      }
    }
  }
  return clocks;
}

Stimulus::Stimulus(const Netlist& elaborated, Kind kind,
                   const std::vector<isa::Operation>& operations)
    : kind_(kind), clocks_(clock_inputs(elaborated)), resets_(resets_of(elaborated)) {
  for (const auto& [name, bits] : elaborated.inputs) values_[name].resize(bits.size());
  const auto has = [&](const char* port, std::size_t bits) {
    return values_.contains(port) && values_[port].size() == bits;
  };
  if (!has("op_i", 8) || !has("mods_i", 32)) return;
  std::map<isa::Opcode, std::vector<isa::Operation>> sorted;
  for (const isa::Operation operation : operations) sorted[operation.opcode].push_back(operation);
  for (const auto& [opcode, variants] : sorted) by_opcode_.push_back(variants);
}

Runs Stimulus::rarely(unsigned halvings) {
  Runs runs = kAllRuns;
  while (halvings-- != 0) runs &= random_();
  return runs;
}

void Stimulus::run_clock(const std::function<void()>& step) {
  draw();
  step();
  if (clocks_.empty()) return;
  for (const bool high : {true, false}) {
    set_clocks(high);
    step();
  }
}

void Stimulus::draw() {
  for (auto& [name, bits] : values_) {
    if (const auto reset = resets_.find(name); reset != resets_.end()) {
      const Runs resets = clock_ < kResetClocks ? kAllRuns : kind_ == kCorners ? rarely(8) : 0;
      bits[0] = reset->second ? resets : ~resets;
    } else if (kind_ == kCorners) {
      if (clock_ % kClocksOfAPattern == 0) patterns_[name] = {random_(), random_(), random_()};
      draw_corners(bits, patterns_[name]);
    } else {
      for (Runs& bit : bits) bit = name == "valid_i" || name == "active_i" ? kAllRuns : random_();
    }
  }
  if (has_operations()) draw_operations();
  set_clocks(false);
  ++clock_;
}

// Three of the eight patterns are even odds.
void Stimulus::draw_corners(std::vector<Runs>& bits, const std::vector<Runs>& choices) {
  const auto runs_with = [&](unsigned pattern) {
    Runs runs = kAllRuns;
    for (unsigned at = 0; at < 3; ++at)
      runs &= (pattern >> at & 1) != 0 ? choices[at] : ~choices[at];
    return runs;
  };
  const Runs held = runs_with(0) & ~rarely(3), sparse = runs_with(1), dense = runs_with(2);
  const Runs streaky = runs_with(3);
  Runs below = random_(), ended = 0;  // a small number has ended
  for (Runs& bit : bits) {
    const Runs repeats = streaky & ~rarely(3);
    ended |= runs_with(4) & rarely(2);
    Runs value = (random_() & ~(sparse & ~rarely(3)) & ~ended) | (dense & ~rarely(3));
    value = (value & ~repeats) | (below & repeats);
    below = bit = (value & ~held) | (bit & held);
  }
}

// Each opcode is as likely as another, however many modifiers it has.
void Stimulus::draw_operations() {
  const auto put = [](std::vector<Runs>& bits, unsigned run, Runs value) {
    for (Runs& bit : bits) {
      bit = (bit & ~(Runs{1} << run)) | (value & 1) << run;
      value >>= 1;
    }
  };
  for (unsigned run = 0; run < kRuns; ++run) {
    const std::vector<isa::Operation>& variants = by_opcode_[random_() % by_opcode_.size()];
    const isa::Operation operation = variants[random_() % variants.size()];
    put(values_["op_i"], run, static_cast<Runs>(operation.opcode));
    put(values_["mods_i"], run, operation.mods.bits());
  }
}

void Stimulus::set_clocks(bool high) {
  for (const auto& [name, bit] : clocks_) values_[name][bit] = high ? kAllRuns : 0;
}

void Stimulus::drive(Simulator& simulator) const {
  for (const auto& [name, nets] : simulator.netlist().inputs) {
    const std::vector<Runs>& bits = values_.at(name);
    for (std::size_t bit = 0; bit < nets.size(); ++bit)
      simulator.set(nets[bit], Level::of(bits[bit]));
  }
  simulator.settle();
}

}  // namespace warpglass::synthesis
