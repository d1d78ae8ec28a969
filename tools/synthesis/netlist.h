// A flat circuit of single-bit gates, flip-flops and RAMs, as Yosys leaves it.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "tools/synthesis/yosys.h"

namespace warpglass::synthesis {

using Net = std::uint32_t;
using Bus = std::vector<Net>;  // lowest bit first
inline constexpr Net kZero = 0, kOne = 1, kUnknown = 2, kFirstWire = 3;

// A pin that acts when it is high, or when it is low.
struct Control {
  Net net = kZero;
  bool high = true;
};

struct Gate {
  enum Kind : std::uint8_t {
    kBuffer,
    kNot,
    kAnd,
    kNand,
    kOr,
    kNor,
    kXor,
    kXnor,
    kAndNot,
    kOrNot,
    kMux,  // s ? b : a
    kRead  // port b of RAM a, if no clock times it; it drives that port's data, not y
  };
  Kind kind;
  Net a, b, s, y;
};

struct FlipFlop {
  Net d, q;
  Control clock, enable = {kOne}, reset, set;
  Net reset_value = kZero;
  bool resets_at_once = false;  // and not at the clock's edge
  bool reset_needs_enable = false;

  Bus sources() const { return {d, enable.net, reset.net, set.net, reset_value}; }
};

struct Ram {
  struct Write {
    Control clock;
    Bus address, data, enable;
  };
  // With a clock, its data is the output of flip-flops whose inputs are `word`.
  struct Read {
    Bus address, word;
    std::vector<bool> sees_write;  // of each write port: in the very clock of the write
    bool is_clocked;
  };
  std::uint64_t first, words, width;
  std::string contents;  // at the start; the last character is bit 0 of the first word
  std::vector<Write> writes;
  std::vector<Read> reads;
  std::vector<FlipFlop> registers;
};

// A cell of a Liberty library. The gates that model it are in the netlist too.
struct Instance {
  std::string type;
  std::map<std::string, Net> inputs, outputs;
};

struct Netlist {
  // Of a file that `write_json` wrote.
  Netlist(const Yosys& yosys, const std::string& file);

  // What a gate reads, and what it drives.
  Bus inputs_of(const Gate& gate) const;
  Bus outputs_of(const Gate& gate) const;

  // Calls `visit(sources, result)` for each bit of state. A RAM's writes have kZero as their
  // result.
  template <typename Visit>
  void for_each_state(Visit visit) const {
    for (const FlipFlop& bit : flip_flops) visit(bit.sources(), bit.q);
    for_each_ram_state(visit);
  }

  template <typename Visit>
  void for_each_ram_state(Visit visit) const {
    for (const Ram& ram : rams) {
      std::size_t next = 0;
      for (const Ram::Read& read : ram.reads) {
        for (std::size_t bit = 0; read.is_clocked && bit < ram.width; ++bit) {
          const FlipFlop& held = ram.registers[next++];
          Bus sources = held.sources();
          sources.insert(sources.end(), read.address.begin(), read.address.end());
          visit(sources, held.q);
        }
      }
      for (const Ram::Write& write : ram.writes) {
        for (const Bus& pins : {write.address, write.data, write.enable}) visit(pins, kZero);
      }
    }
  }

  // The clock pins of its flip-flops and RAMs.
  Bus clock_pins() const;

  // "u_fma.s1_q", and "PATH:LINE" of the net's driver. Either may be empty.
  const std::string& name(Net net) const { return texts_[wires_[net].name]; }
  const std::string& place(Net net) const { return texts_[wires_[net].place]; }
  std::size_t size() const { return wires_.size(); }

  std::map<std::string, Bus> inputs, outputs;  // an inout is among the outputs
  std::vector<Gate> gates;                     // each after those that it reads, but in a loop
  std::vector<FlipFlop> flip_flops;
  std::vector<Ram> rams;
  std::vector<Instance> instances;
  std::map<Net, bool> initial_values;
  Bus floating;  // the inouts, which need no driver

  std::vector<Bus> loops;  // the nets around each of the first few; a latch is a loop too

 private:
  friend class NetlistReader;
  struct Wire {
    std::uint32_t name = 0, place = 0;
  };

  void sort_gates();

  std::vector<Wire> wires_;
  std::vector<std::string> texts_ = {""};
};

}  // namespace warpglass::synthesis
