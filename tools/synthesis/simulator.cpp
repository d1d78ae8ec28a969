#include "tools/synthesis/simulator.h"

#include <bit>
#include <utility>

namespace warpglass::synthesis {
namespace {

Level operator~(Level a) { return {a.zero, a.one}; }
Level operator&(Level a, Level b) { return {a.one & b.one, a.zero | b.zero}; }
Level operator|(Level a, Level b) { return ~(~a & ~b); }
Level operator^(Level a, Level b) { return (a & ~b) | (~a & b); }

// Where both choices agree, it need not be known which is chosen.
Level choose(Level select, Level high, Level low) {
  return {(select.one & high.one) | (select.zero & low.one) | (high.one & low.one),
          (select.one & high.zero) | (select.zero & low.zero) | (high.zero & low.zero)};
}

// Calls `visit(run, first bit of its word)` for those of `runs` whose address is in the RAM.
// Returns those whose address is unknown.
Runs for_each_address(const Simulator& levels, const Ram& ram, const Bus& address, Runs runs,
                      auto visit) {
  Runs known = kAllRuns;
  for (const Net net : address) known &= levels[net].known();
  for (Runs left = runs & known; left != 0; left &= left - 1) {
    const int run = std::countr_zero(left);
    std::uint64_t word = 0;
    for (std::size_t bit = 0; bit < address.size(); ++bit) {
      word |= (levels[address[bit]].one >> run & 1) << bit;
    }
    if (word - ram.first < ram.words) visit(Runs{1} << run, (word - ram.first) * ram.width);
  }
  return runs & ~known;
}

}  // namespace

Simulator::Simulator(const Netlist& netlist, Runs zeroed, Level x)
    : netlist_(netlist),
      x_(x),
      levels_(netlist.size(), x),
      feeds_gates_(netlist.size()),
      clock_pins_(netlist.clock_pins()),
      clocks_before_(netlist.size()) {
  const Level start = {0, zeroed};
  netlist.for_each_state([&](const Bus&, Net state) { levels_[state] = start; });
  for (const auto& [net, value] : netlist.initial_values) {
    levels_[net] = Level::of(value ? kAllRuns : 0);
  }
  levels_[kZero] = Level::of(0);
  levels_[kOne] = Level::of(kAllRuns);
  for (const Ram& ram : netlist.rams) {
    std::vector<Level>& bits = contents_.emplace_back();
    for (auto digit = ram.contents.rbegin(); digit != ram.contents.rend(); ++digit) {
      bits.push_back(*digit == '1' ? levels_[kOne] : *digit == '0' ? levels_[kZero] : start);
    }
    bits.resize(ram.words * ram.width, start);
  }
  for (const Gate& gate : netlist.gates) {
    for (const Net net : netlist.inputs_of(gate)) feeds_gates_[net] = true;
  }
}

void Simulator::set(Net net, Level level) {
  if (std::exchange(levels_[net], level) != level && feeds_gates_[net]) is_stale_ = true;
}

// A clock that comes from a flip-flop has its edge a round later, as in a simulator of RTL.
void Simulator::settle() {
  constexpr int kMostRounds = 64;
  const auto note_clocks = [&] {
    for (const Net net : clock_pins_) clocks_before_[net] = levels_[net];
  };
  for (int round = 0; round < kMostRounds; ++round) {
    if (std::exchange(is_stale_, false)) evaluate();
    if (!std::exchange(has_started_, true)) note_clocks();

    std::vector<std::pair<Net, Level>> changes;
    const auto update = [&](const FlipFlop& bit) {
      const Level next = next_state(bit);
      if (next != levels_[bit.q]) changes.emplace_back(bit.q, next);
    };
    for (const FlipFlop& bit : netlist_.flip_flops) update(bit);
    for (std::size_t at = 0; at < netlist_.rams.size(); ++at) {
      const Ram& ram = netlist_.rams[at];
      for (const Ram::Read& port : ram.reads) {
        if (port.is_clocked) read_at_edge(at, port);
      }
      for (const FlipFlop& bit : ram.registers) update(bit);
      for (const Ram::Write& port : ram.writes) is_stale_ |= write(at, port);
    }
    note_clocks();
    for (const auto& [net, level] : changes) set(net, level);
    if (changes.empty() && !is_stale_) return;
  }
}

void Simulator::evaluate() {
  for (const Gate& gate : netlist_.gates) {
    if (gate.kind == Gate::kRead) {
      read(gate.a, netlist_.rams[gate.a].reads[gate.b]);
      continue;
    }
    const Level a = levels_[gate.a], b = levels_[gate.b];
    Level& y = levels_[gate.y];
    switch (gate.kind) {
      case Gate::kNot: y = ~a; break;
      case Gate::kAnd: y = a & b; break;
      case Gate::kNand: y = ~(a & b); break;
      case Gate::kOr: y = a | b; break;
      case Gate::kNor: y = ~(a | b); break;
      case Gate::kXor: y = a ^ b; break;
      case Gate::kXnor: y = ~(a ^ b); break;
      case Gate::kAndNot: y = a & ~b; break;
      case Gate::kOrNot: y = a | ~b; break;
      case Gate::kMux: y = choose(levels_[gate.s], b, a); break;
      default: y = a;
    }
  }
}

Level Simulator::active(Control control) const {
  return control.high ? levels_[control.net] : ~levels_[control.net];
}

Level Simulator::edge(Control clock) const {
  const Level before = clocks_before_[clock.net];
  return active(clock) & (clock.high ? ~before : before);
}

Level Simulator::next_state(const FlipFlop& bit) const {
  const Level held = levels_[bit.q], reset = active(bit.reset), value = levels_[bit.reset_value];
  const Level loaded = choose(active(bit.enable), levels_[bit.d], held);
  if (bit.resets_at_once) {
    return choose(reset, value, active(bit.set) | choose(edge(bit.clock), loaded, held));
  }
  const Level resets = bit.reset_needs_enable ? reset & active(bit.enable) : reset;
  return choose(edge(bit.clock), choose(resets, value, loaded), held);
}

void Simulator::read(std::size_t ram, const Ram::Read& port) {
  for (const Net net : port.word) levels_[net] = x_;
  for_each_address(*this, netlist_.rams[ram], port.address, kAllRuns,
                   [&](Runs run, std::size_t first) {
                     for (const Net net : port.word) {
                       levels_[net] = choose(Level::of(run), contents_[ram][first++], levels_[net]);
                     }
                   });
}

void Simulator::read_at_edge(std::size_t ram, const Ram::Read& port) {
  read(ram, port);
  for (std::size_t at = 0; at < port.sees_write.size(); ++at) {
    if (!port.sees_write[at]) continue;
    const Ram::Write& write = netlist_.rams[ram].writes[at];
    Level same_word = levels_[kOne];
    for (std::size_t bit = 0; bit < port.address.size(); ++bit) {
      same_word = same_word & ~(levels_[port.address[bit]] ^ levels_[write.address[bit]]);
    }
    for (std::size_t bit = 0; bit < port.word.size(); ++bit) {
      Level& level = levels_[port.word[bit]];
      level = choose(same_word & levels_[write.enable[bit]], levels_[write.data[bit]], level);
    }
  }
}

// Returns whether it may have written.
bool Simulator::write(std::size_t ram, const Ram::Write& port) {
  const Level clock = edge(port.clock);
  Runs enabled = 0;
  for (const Net net : port.enable) enabled |= ~(clock & levels_[net]).zero;
  const Runs lost = for_each_address(
      *this, netlist_.rams[ram], port.address, enabled, [&](Runs run, std::size_t first) {
        for (std::size_t bit = 0; bit < port.data.size(); ++bit) {
          Level& level = contents_[ram][first + bit];
          level = choose(Level::of(run) & clock & levels_[port.enable[bit]],
                         levels_[port.data[bit]], level);
        }
      });
  if (lost == 0) return enabled != 0;
  for (Level& level : contents_[ram]) level = choose(Level::of(lost), {}, level);
  return true;
}

}  // namespace warpglass::synthesis
