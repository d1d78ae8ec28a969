#include "tools/synthesis/cost.h"

#include <algorithm>
#include <deque>
#include <map>
#include <nlohmann/json.hpp>

#include "base/support/errors.h"

namespace warpglass::synthesis {
namespace {

using Json = nlohmann::json;

// The wires of a flat netlist, by the numbers that Yosys gives them.
class Netlist {
 public:
  Netlist(const Json& module, const Yosys& yosys) {
    for (const auto& [name, net] : module["netnames"].items()) add_name(name, net);
    for (const Json& cell : module["cells"]) add_cell(cell, yosys);
    for (const auto& [name, port] : module["ports"].items()) {
      if (name == "clk_i" || name == "rst_ni") continue;  // these reach every stage at once
      for (const unsigned bit : numbers(port["bits"])) {
        (port["direction"] == "input" ? inputs_ : outputs_).push_back(bit);
      }
    }
  }

  GateCost cost() {
    count_clocks();
    count_depths();
    GateCost cost;
    for (const auto& [bit, wire] : wires_) {
      if (wire.driver == Driver::kGate) ++cost.gates;
      if (wire.driver != Driver::kFlipFlop) continue;
      ++cost.flip_flops;
      const unsigned clocks = wire.clocks == kUnreached ? 1 : wire.clocks;
      cost.stages.resize(std::max<std::size_t>(cost.stages.size(), clocks));
      Stage& stage = cost.stages[clocks - 1];
      ++stage.flip_flops;
      for (const unsigned source : wire.sources) end_path(stage, source, wire.name);
    }
    for (const unsigned bit : outputs_) end_path(cost.outputs, bit, wires_[bit].name);
    return cost;
  }

 private:
  static constexpr unsigned kUnreached = ~0U;
  enum class Driver { kNone, kGate, kFlipFlop };

  struct Wire {
    std::string name;
    Driver driver = Driver::kNone;
    std::vector<unsigned> sources, users;  // the wires into its driver, and out of what it drives
    unsigned clocks = kUnreached;          // the fewest flip-flops on a path from an input
    unsigned depth = 0;                    // the most gates on a path from an input or flip-flop
    std::size_t unsettled = 0;             // sources whose depth is not yet known
  };

  static std::vector<unsigned> numbers(const Json& bits) {
    std::vector<unsigned> wires;
    for (const Json& bit : bits) {
      if (bit.is_number()) wires.push_back(bit);  // the others are constants
    }
    return wires;
  }

  // Of a wire's many names, a register's is the most telling.
  void add_name(const std::string& name, const Json& net) {
    if (net["hide_name"] != 0) return;
    for (const unsigned bit : numbers(net["bits"])) {
      if (!wires_[bit].name.ends_with("_q")) wires_[bit].name = name;
    }
  }

  void add_cell(const Json& cell, const Yosys& yosys) {
    const std::string type = cell["type"];
    const Json& pins = cell["connections"];
    if (!pins.contains("Q") && !pins.contains("Y")) return;  // it holds no logic
    const unsigned bit = pins[pins.contains("Q") ? "Q" : "Y"][0];
    Wire& wire = wires_[bit];
    if (type.starts_with("$_DLATCH") || type.starts_with("$_SR")) {
      const std::string places = cell["attributes"].value("src", "");
      const std::string place = places.substr(places.rfind('|') + 1);
      throw RtlError("{}: {} is a latch: give it a value on every path",
                     yosys.with_paths(place.substr(0, place.find('.', place.find(':')))),
                     wire.name);
    }
    wire.driver = pins.contains("Q") ? Driver::kFlipFlop : Driver::kGate;
    for (const auto& [pin, bits] : pins.items()) {
      if (pin == "Q" || pin == "Y") continue;
      for (const unsigned source : numbers(bits)) {
        wire.sources.push_back(source);
        wires_[source].users.push_back(bit);
      }
    }
    if (wire.driver == Driver::kGate) wire.unsettled = wire.sources.size();
  }

  // Breadth first, with all that one clock reaches before what takes another.
  void count_clocks() {
    std::deque<std::pair<unsigned, unsigned>> reached;
    for (const unsigned bit : inputs_) reached.emplace_back(bit, 0);
    while (!reached.empty()) {
      const auto [bit, clocks] = reached.front();
      reached.pop_front();
      if (wires_[bit].clocks != kUnreached) continue;
      wires_[bit].clocks = clocks;
      for (const unsigned user : wires_[bit].users) {
        if (wires_[user].driver == Driver::kGate) {
          reached.emplace_front(user, clocks);
        } else {
          reached.emplace_back(user, clocks + 1);
        }
      }
    }
  }

  void count_depths() {
    std::vector<unsigned> settled;
    for (const auto& [bit, wire] : wires_) {
      if (wire.unsettled == 0) settled.push_back(bit);
    }
    while (!settled.empty()) {
      const Wire& wire = wires_[settled.back()];
      settled.pop_back();
      for (const unsigned bit : wire.users) {
        Wire& user = wires_[bit];
        if (user.driver != Driver::kGate) continue;
        user.depth = std::max(user.depth, wire.depth + 1);
        if (--user.unsettled == 0) settled.push_back(bit);
      }
    }
    for (const auto& [bit, wire] : wires_) {
      if (wire.unsettled == 0 || wire.name.empty()) continue;
      throw RtlError("{} is in or after a combinational loop", wire.name);
    }
  }

  void end_path(Stage& stage, unsigned bit, const std::string& name) {
    if (wires_[bit].depth <= stage.depth) return;
    stage.depth = wires_[bit].depth;
    stage.deepest = name;
  }

  std::map<unsigned, Wire> wires_;
  std::vector<unsigned> inputs_, outputs_;
};

// A scoreboard's memories have so many ports that the `share` pass, which tries them in pairs, does
// not finish. Such a design does without it, and each module is mapped once for all its instances.
bool is_mapped_by_module(const Yosys& yosys) { return yosys.has_package("dispatch_pkg"); }

}  // namespace

Mappings map_to_gates(const Yosys& yosys) {
  constexpr auto kForArea = "abc -g AND,NAND,OR,NOR,XOR,XNOR,ANDNOT,ORNOT,MUX";
  const std::string mapping =
      is_mapped_by_module(yosys)
          ? fmt::format(
                "synth -noshare; design -push-copy; flatten; opt_clean; write_json fast.json; "
                "design -pop; {}; flatten",
                kForArea)
          : fmt::format("synth -flatten; write_json fast.json; {}", kForArea);
  // Yosys would go on to remove all the logic that an undriven wire reaches.
  const std::string warnings =
      yosys.run("logger -werror has.no.driver; " + mapping +
                "; opt_clean; write_json small.json; "
                "opt_clean -purge; splitnets; write_verilog -noattr netlist.out");
  const auto cost_of = [&yosys](const std::string& file) {
    return Netlist(Json::parse(yosys.read(file))["modules"].front(), yosys).cost();
  };
  return {cost_of("fast.json"), cost_of("small.json"), yosys.read("netlist.out"),
          yosys.with_paths(warnings)};
}

FpgaCost map_to_fpga(const Yosys& yosys, const FpgaFamily& family) {
  const std::string mapping = is_mapped_by_module(yosys)
                                  ? fmt::format(
                                        "synth -noshare; setattr -mod -set keep_hierarchy 1; {}; "
                                        "setattr -mod -unset keep_hierarchy; flatten",
                                        family.command)
                                  : std::string(family.command);
  yosys.run(mapping + "; tee -q -o cells.json stat -json");
  const Json statistics = Json::parse(yosys.read("cells.json"));
  FpgaCost cost;
  for (const auto& [type, count] : statistics["design"]["num_cells_by_type"].items()) {
    if (type.starts_with(family.lut)) cost.luts += count.get<std::uint64_t>();
    if (type.starts_with(family.dsp)) cost.dsps += count.get<std::uint64_t>();
  }
  return cost;
}

}  // namespace warpglass::synthesis
