#include "tools/synthesis/netlist.h"

#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>
#include <tuple>
#include <utility>

#include "base/support/errors.h"

namespace warpglass::synthesis {

class NetlistReader {
  using Json = nlohmann::json;

 public:
  NetlistReader(Netlist& netlist, const Yosys& yosys, const std::string& file)
      : netlist_(netlist), yosys_(yosys), design_(Json::parse(yosys.read(file))) {
    netlist_.wires_.resize(kFirstWire);
    const Json& top = design_.at("modules").at(yosys.design().top);
    Scope scope;
    add_cells(top, scope);
    for (const auto& [name, wire] : top.at("netnames").items()) add_wire(name, wire, scope);
    for (const auto& [name, port] : top.at("ports").items()) {
      const Bus bits = bus(port.at("bits"), scope);
      (port.at("direction") == "input" ? netlist_.inputs : netlist_.outputs)[name] = bits;
      if (port.at("direction") != "inout") continue;
      netlist_.floating.insert(netlist_.floating.end(), bits.begin(), bits.end());
    }
  }

 private:
  using Scope = std::vector<Net>;  // the net for each of Yosys's numbers in one module
  using Pins = std::map<std::string, Bus>;
  static constexpr Net kNew = std::numeric_limits<Net>::max();

  static Net constant(char bit) { return bit == '0' ? kZero : bit == '1' ? kOne : kUnknown; }

  Net new_net() {
    netlist_.wires_.emplace_back();
    return netlist_.wires_.size() - 1;
  }

  static Net& slot(std::size_t number, Scope& scope) {
    if (number >= scope.size()) scope.resize(number + 1, kNew);
    return scope[number];
  }

  Bus bus(const Json& bits, Scope& scope) {
    Bus nets;
    for (const Json& bit : bits) {
      if (bit.is_number() && slot(bit, scope) == kNew) slot(bit, scope) = new_net();
      nets.push_back(bit.is_number() ? slot(bit, scope) : constant(bit.get<std::string>()[0]));
    }
    return nets;
  }

  // Of a net's many names, a register's is the most telling, and then the shortest.
  void add_wire(const std::string& name, const Json& wire, Scope& scope) {
    const auto rank = [](const std::string& text) {
      return std::tuple(text.empty(), !text.ends_with("_q"), text.size());
    };
    const Bus bits = bus(wire.at("bits"), scope);
    const std::string initial = wire.at("attributes").value("init", "");
    for (std::size_t bit = 0; bit < std::min(bits.size(), initial.size()); ++bit) {
      const Net value = constant(initial[initial.size() - 1 - bit]);
      if (value != kUnknown) netlist_.initial_values[bits[bit]] = value == kOne;
    }
    if (wire.at("hide_name") != 0) return;
    netlist_.texts_.push_back(name);
    for (const Net net : bits) {
      if (net < kFirstWire || rank(netlist_.name(net)) <= rank(name)) continue;
      netlist_.wires_[net].name = netlist_.texts_.size() - 1;
    }
  }

  void add_cells(const Json& module, Scope& scope) {
    for (const Json& cell : module.at("cells")) {
      const std::string type = cell.at("type");
      Pins pins;
      for (const auto& [pin, bits] : cell.at("connections").items()) pins[pin] = bus(bits, scope);
      const std::string src = cell.at("attributes").value("src", "");
      const auto [place, is_new] = places_.try_emplace(src, netlist_.texts_.size());
      if (is_new) netlist_.texts_.push_back(yosys_.place(src));
      for (const char* const output : {"Y", "Q", "RD_DATA"}) {
        if (!pins.contains(output)) continue;
        for (const Net net : pins[output]) netlist_.wires_[net].place = place->second;
      }

      if (design_.at("modules").contains(type)) {
        add_instance(type, pins);
      } else if (type == "$mem_v2") {
        add_ram(cell.at("parameters"), pins);
      } else if (type.starts_with("$_") && pins.contains("C")) {
        add_flip_flop(type, pins);
      } else if (type != "$scopeinfo") {
        add_gate(type, pins, netlist_.texts_[place->second]);
      }
    }
  }

  void add_gate(const std::string& type, const Pins& pins, const std::string& place) {
    static const std::map<std::string, Gate::Kind> kKinds = {
        {"$_BUF_", Gate::kBuffer},    {"$_NOT_", Gate::kNot},     {"$_AND_", Gate::kAnd},
        {"$_NAND_", Gate::kNand},     {"$_OR_", Gate::kOr},       {"$_NOR_", Gate::kNor},
        {"$_XOR_", Gate::kXor},       {"$_XNOR_", Gate::kXnor},   {"$_MUX_", Gate::kMux},
        {"$_ANDNOT_", Gate::kAndNot}, {"$_ORNOT_", Gate::kOrNot},
    };
    const auto pin = [&](const char* name) {
      return pins.contains(name) ? pins.at(name)[0] : kZero;
    };
    if (kKinds.contains(type)) {
      netlist_.gates.push_back({kKinds.at(type), pin("A"), pin("B"), pin("S"), pin("Y")});
    } else if (type == "$_TBUF_") {
      netlist_.gates.push_back({Gate::kMux, kUnknown, pin("A"), pin("E"), pin("Y")});
    } else if (type.starts_with("$_DLATCH") || type.starts_with("$_SR_")) {
      Gate latch = {Gate::kMux, pin("Q"), pin("D"), pin("E"), pin("Q")};
      if (type == "$_DLATCH_N_") std::swap(latch.a, latch.b);
      netlist_.gates.push_back(latch);
    } else {
      throw InputError("{}: Yosys cannot make gates of this {}",
                       place.empty() ? yosys_.design().top : place, type);
    }
  }

  // A type ends in the polarity of each pin, and in a reset's value: $_SDFFE_PN0P_.
  void add_flip_flop(const std::string& type, const Pins& pins) {
    FlipFlop bit = {.d = pins.at("D")[0], .q = pins.at("Q")[0]};
    std::size_t letter = type.find('_', 2) + 1;
    for (const auto& [pin, control] :
         {std::pair("C", &bit.clock), std::pair("L", &bit.reset), std::pair("S", &bit.set),
          std::pair("R", &bit.reset), std::pair("E", &bit.enable)}) {
      if (!pins.contains(pin)) continue;
      *control = {pins.at(pin)[0], type[letter++] == 'P'};
      if (constant(type[letter]) != kUnknown) bit.reset_value = constant(type[letter++]);
    }
    if (pins.contains("AD")) bit.reset_value = pins.at("AD")[0];
    bit.resets_at_once = !type.starts_with("$_SDFF");
    bit.reset_needs_enable = type.starts_with("$_SDFFCE");
    netlist_.flip_flops.push_back(bit);
  }

  void add_ram(const Json& parameters, Pins& pins) {
    const auto text = [&](const char* name) { return parameters.at(name).get<std::string>(); };
    const auto number = [&](const char* name) { return std::stoull(text(name), nullptr, 2); };
    const auto digit = [&](const char* name, std::size_t bit) {
      const auto& digits = parameters.at(name).get_ref<const std::string&>();
      return constant(digits[digits.size() - 1 - bit]);
    };
    const auto part = [&](const char* pin, std::size_t port, std::size_t width) {
      const auto first = pins[pin].begin() + std::ptrdiff_t(port * width);
      return Bus(first, first + std::ptrdiff_t(width));
    };
    Ram ram = {number("OFFSET"), number("SIZE"), number("WIDTH"), text("INIT")};
    const std::size_t address_bits = number("ABITS"), writes = number("WR_PORTS");
    for (std::size_t port = 0; port < writes; ++port) {
      ram.writes.push_back({{pins["WR_CLK"][port], digit("WR_CLK_POLARITY", port) == kOne},
                            part("WR_ADDR", port, address_bits),
                            part("WR_DATA", port, ram.width),
                            part("WR_EN", port, ram.width)});
    }
    for (Net port = 0; port < number("RD_PORTS"); ++port) {
      Ram::Read& read = ram.reads.emplace_back(Ram::Read{part("RD_ADDR", port, address_bits),
                                                         part("RD_DATA", port, ram.width),
                                                         {},
                                                         digit("RD_CLK_ENABLE", port) == kOne});
      for (std::size_t write = 0; write < writes; ++write) {
        read.sees_write.push_back(digit("RD_TRANSPARENCY_MASK", port * writes + write) == kOne);
      }
      if (!read.is_clocked) {
        netlist_.gates.push_back({Gate::kRead, Net(netlist_.rams.size()), port, kZero, kZero});
        continue;
      }
      const bool at_once = pins["RD_ARST"][port] != kZero;
      for (std::size_t bit = 0; bit < ram.width; ++bit) {
        const std::size_t at = port * ram.width + bit;
        const Net data = std::exchange(read.word[bit], new_net());
        ram.registers.push_back(
            {.d = read.word[bit],
             .q = data,
             .clock = {pins["RD_CLK"][port], digit("RD_CLK_POLARITY", port) == kOne},
             .enable = {pins["RD_EN"][port]},
             .reset = {pins[at_once ? "RD_ARST" : "RD_SRST"][port]},
             .reset_value = digit(at_once ? "RD_ARST_VALUE" : "RD_SRST_VALUE", at),
             .resets_at_once = at_once,
             .reset_needs_enable = digit("RD_CE_OVER_SRST", port) == kOne});
        const Net initial = digit("RD_INIT_VALUE", at);
        if (initial != kUnknown) netlist_.initial_values[data] = initial == kOne;
      }
    }
    netlist_.rams.push_back(std::move(ram));
  }

  // In the model of a buffer or a tie, an output is the same net as an input or a constant.
  void add_instance(const std::string& type, const Pins& pins) {
    const Json& model = design_.at("modules").at(type);
    Instance instance = {type};
    Scope scope;
    for (const bool are_inputs : {true, false}) {
      for (const auto& [pin, port] : model.at("ports").items()) {
        if (!pins.contains(pin) || (port.at("direction") == "input") != are_inputs) continue;
        const Net net = (are_inputs ? instance.inputs : instance.outputs)[pin] = pins.at(pin)[0];
        const Json& bit = port.at("bits")[0];
        if (bit.is_number() && slot(bit, scope) == kNew) {
          slot(bit, scope) = net;
        } else {
          netlist_.gates.push_back(
              {Gate::kBuffer, bus(port.at("bits"), scope)[0], kZero, kZero, net});
        }
      }
    }
    add_cells(model, scope);
    netlist_.instances.push_back(std::move(instance));
  }

  Netlist& netlist_;
  const Yosys& yosys_;
  Json design_;
  std::map<std::string, std::uint32_t> places_;
};

Netlist::Netlist(const Yosys& yosys, const std::string& file) {
  const NetlistReader reader(*this, yosys, file);
  sort_gates();
}

Bus Netlist::inputs_of(const Gate& gate) const {
  return gate.kind == Gate::kRead ? rams[gate.a].reads[gate.b].address
                                  : Bus{gate.a, gate.b, gate.s};
}

Bus Netlist::outputs_of(const Gate& gate) const {
  return gate.kind == Gate::kRead ? rams[gate.a].reads[gate.b].word : Bus{gate.y};
}

Bus Netlist::clock_pins() const {
  Bus pins;
  for (const FlipFlop& bit : flip_flops) pins.push_back(bit.clock.net);
  for (const Ram& ram : rams) {
    for (const FlipFlop& bit : ram.registers) pins.push_back(bit.clock.net);
    for (const Ram::Write& write : ram.writes) pins.push_back(write.clock.net);
  }
  std::ranges::sort(pins);
  pins.erase(std::ranges::unique(pins).begin(), pins.end());
  return pins;
}

// Depth first, without recursion, since a chain can be long.
void Netlist::sort_gates() {
  constexpr std::size_t kNone = ~std::size_t{0}, kMostLoops = 64;
  std::vector<std::size_t> drivers(size(), kNone);
  for (std::size_t gate = 0; gate < gates.size(); ++gate) {
    for (const Net net : outputs_of(gates[gate])) drivers[net] = gate;
  }
  enum State : std::uint8_t { kUnseen, kOpen, kSorted };
  struct Visit {
    std::size_t gate;
    Bus waits_for;
  };
  std::vector<State> states(gates.size());
  std::vector<Visit> path;
  std::vector<Gate> sorted;
  const auto open = [&](std::size_t gate) {
    states[gate] = kOpen;
    path.push_back({gate, inputs_of(gates[gate])});
  };
  for (std::size_t root = 0; root < gates.size(); ++root) {
    if (states[root] == kUnseen) open(root);
    while (!path.empty()) {
      Visit& visit = path.back();
      if (visit.waits_for.empty()) {
        states[visit.gate] = kSorted;
        sorted.push_back(gates[visit.gate]);
        path.pop_back();
        continue;
      }
      const std::size_t driver = drivers[visit.waits_for.back()];
      visit.waits_for.pop_back();
      if (driver != kNone && states[driver] == kUnseen) {
        open(driver);
      } else if (driver != kNone && states[driver] == kOpen && loops.size() < kMostLoops) {
        Bus& loop = loops.emplace_back();
        for (auto at = std::ranges::find(path, driver, &Visit::gate); at != path.end(); ++at) {
          loop.push_back(outputs_of(gates[at->gate])[0]);
        }
      }
    }
  }
  gates = std::move(sorted);
}

}  // namespace warpglass::synthesis
