#include "tools/synthesis/route.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <vector>

#include "base/support/errors.h"
#include "tools/synthesis/stimulus.h"
#include "tools/synthesis/tools.h"

namespace warpglass::synthesis {
namespace {

// A lane has more ports than a package has pins. So its inputs come from a shift register, and its
// outputs end in flip-flops, which also puts every path between two edges of one clock. Only an
// inout keeps its pins.
std::string harness_of(const Yosys& yosys, const FpgaFamily& family, const Netlist& netlist) {
  Bus clocks;
  for (const auto& [name, bit] : clock_inputs(netlist))
    clocks.push_back(netlist.inputs.at(name)[bit]);
  std::string pads, body, pins, chain = "serial";
  std::size_t count = 0;
  const auto add_flip_flop = [&](const std::string& kind, const std::string& d) {
    std::string q = fmt::format("{}{}", kind, count++);
    body += fmt::format("wire {};\n(* keep *) ", q) +
            fmt::format(fmt::runtime(family.flip_flop), fmt::arg("name", q + "_register"),
                        fmt::arg("clock", "clock"), fmt::arg("d", d), fmt::arg("q", q)) +
            '\n';
    return q;
  };
  for (const auto& [name, nets] : netlist.inputs) {
    std::string bits;
    for (const Net net : nets) {
      const bool is_clock = std::ranges::count(clocks, net) != 0;
      if (!is_clock) chain = add_flip_flop("input", chain);
      bits.insert(0, ", " + (is_clock ? "clock" : chain));
    }
    pins += fmt::format(", .\\{} ({{{}}})", name, bits.erase(0, 2));
  }
  for (const auto& [name, nets] : netlist.outputs) {
    const std::string wire = fmt::format("port{}", count);
    const bool is_inout = std::ranges::count(netlist.floating, nets.front()) != 0;
    if (is_inout) pads += fmt::format(", inout [{}:0] {}", nets.size() - 1, wire);
    if (!is_inout) body += fmt::format("wire [{}:0] {};\n", nets.size() - 1, wire);
    for (std::size_t bit = 0; bit < nets.size(); ++bit) {
      add_flip_flop("output", fmt::format("{}[{}]", wire, bit));
    }
    pins += fmt::format(", .\\{} ({})", name, wire);
  }
  return fmt::format("module wg_harness(input clock, serial{});\n{}{} top({});\nendmodule\n", pads,
                     body, yosys.design().top, pins.erase(0, 2));
}

}  // namespace

Routing route(const Yosys& yosys, const FpgaFamily& family, const Netlist& elaborated) {
  write_file(yosys.folder() / "harness.v", harness_of(yosys, family, elaborated));
  yosys.run(
      "read_verilog harness.v; hierarchy -top wg_harness; flatten -noscopeinfo; delete "
      "t:$scopeinfo\n"
      "opt_clean; write_json route.json",
      kFpgaCells);
  std::vector<std::string> command = family.router;
  command.insert(command.end(), {"--json", "route.json", "--report", "routed.json", "--log",
                                 "route.log", "--quiet", "--timing-allow-fail"});
  const ProcessResult result = run_tool(command, yosys.folder());
  if (result.status != 0) {
    const std::size_t error = result.err.find("ERROR");
    throw InputError("{} cannot be placed and routed on an {}: {:.500}", yosys.design().top,
                     family.device, result.err.substr(error == std::string::npos ? 0 : error));
  }

  const auto report = nlohmann::json::parse(yosys.read("routed.json"));
  if (report.at("fmax").empty()) {
    throw InputError("{} has no path from one flip-flop to another, and so no clock rate",
                     yosys.design().top);
  }
  Routing routing = {report.at("fmax").front().at("achieved")};
  for (const auto& clock : report.at("fmax"))
    routing.mhz = std::min<double>(routing.mhz, clock.at("achieved"));
  double longest = 0;
  for (const auto& path : report.at("critical_paths")) {
    if (path.at("from") == "<async>" || path.at("to") == "<async>") continue;
    double delay = 0;
    for (const auto& step : path.at("path")) delay += step.at("delay").get<double>();
    if (delay <= longest) continue;
    longest = delay;
    routing.from = path.at("path").front().at("to").at("cell");
    routing.to = path.at("path").back().at("to").at("cell");
  }
  return routing;
}

}  // namespace warpglass::synthesis
