#include "tools/synthesis/cells.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "base/support/errors.h"
#include "base/support/text.h"
#include "tools/synthesis/gates.h"
#include "tools/synthesis/tools.h"

namespace warpglass::synthesis {
namespace {

// The library's smallest inverter, which stands for whatever drives the logic: ABC buffers a
// flip-flop's output only if it knows of a driver.
std::string driving_cell(const Yosys& yosys, const std::filesystem::path& liberty) {
  write_file(yosys.folder() / "inverter.il",
             "module \\m\nwire input 1 \\a\nwire output 2 \\y\n"
             "cell $_NOT_ \\u\nconnect \\A \\a\nconnect \\Y \\y\nend\nend\n");
  try {
    yosys.run("abc -liberty cells.lib -script +strash;amap; write_json inverter.json",
              "inverter.il");
  } catch (const InputError&) {
    throw InputError("{}: ABC cannot use this as a Liberty library of logic cells",
                     liberty.string());
  }
  return nlohmann::json::parse(yosys.read("inverter.json"))["modules"]["m"]["cells"]
      .front()["type"];
}

// Instances and nets go by number, since OpenSTA reads little of Verilog. A RAM's pins are ports.
std::string verilog_of(const Netlist& netlist) {
  std::set<Net> inputs, driven, ends;
  std::string instances, ports, declarations;
  for (std::size_t at = 0; const Instance& instance : netlist.instances) {
    std::string pins;
    for (const auto& [pin, net] : instance.inputs) {
      pins += net < kFirstWire ? fmt::format(", .{}(1'b{:d})", pin, net == kOne)
                               : fmt::format(", .{}(n{})", pin, net);
      if (net >= kFirstWire) inputs.insert(net);
    }
    for (const auto& [pin, net] : instance.outputs) {
      pins += fmt::format(", .{}(n{})", pin, net);
      driven.insert(net);
    }
    instances += fmt::format("{} u{} ({});\n", instance.type, at++, pins.erase(0, 2));
  }
  for (const auto& [name, bits] : netlist.outputs) ends.insert(bits.begin(), bits.end());
  netlist.for_each_ram_state(
      [&](const Bus& sources, Net) { ends.insert(sources.begin(), sources.end()); });
  const auto add_port = [&](const char* direction, Net net) {
    ports += fmt::format(", n{}", net);
    declarations += fmt::format("{} n{};\n", direction, net);
  };
  for (const Net net : inputs) {
    if (!driven.contains(net)) add_port("input", net);
  }
  for (const Net net : ends) {
    if (driven.contains(net)) add_port("output", net);
  }
  return fmt::format("module top ({});\n{}{}endmodule\n", ports.erase(0, 2), declarations,
                     instances);
}

}  // namespace

std::filesystem::path default_liberty() {
  std::filesystem::path file = "/usr/share/qflow/tech/osu018/osu018_stdcells.lib";
  if (!exists(file)) refuse_without("the package qflow-tech-osu018, or --liberty");
  return file;
}

// ABC's script keeps the design's structure, so that a change to that shows. With `dch`, periods
// are a tenth shorter, and it takes three times as long.
Cells map_to_cells(const Yosys& yosys, const std::filesystem::path& liberty) {
  write_file(yosys.folder() / "cells.lib", read_text(liberty));
  write_file(yosys.folder() / "cells.constr",
             fmt::format("set_driving_cell {}\nset_load 10\n", driving_cell(yosys, liberty)));
  yosys.run(
      "dfflibmap -liberty cells.lib\n"
      "abc -liberty cells.lib -constr cells.constr "
      "-script +strash;map,-G,250;topo;buffer,-p,-N,10;upsize;dnsize\n"
      "opt_clean; read_liberty -ignore_miss_func cells.lib; hierarchy -top " +
          yosys.design().top +
          "\ntee -q -o area.json stat -json -liberty cells.lib A:top; write_json cells.json",
      kLogic);
  const auto statistics = nlohmann::json::parse(yosys.read("area.json"));
  Cells cells = {{yosys, "cells.json"}, statistics.at("modules").front().value("area", 0.0)};
  if (cells.area_um2 == 0 && !cells.netlist.instances.empty()) {
    throw InputError("{}: the library's cells have no area", liberty.string());
  }
  return cells;
}

Analysis analyse(const Yosys& yosys, const Netlist& cells) {
  Analysis analysis;
  if (cells.instances.empty()) return analysis;
  write_file(yosys.folder() / "cells.v", verilog_of(cells));
  const ProcessResult result =
      run_tool({"sta", "-no_splash", "-exit", "analyse.tcl"}, yosys.folder());

  // It carries on after an error.
  const std::string log = result.out + result.err;
  const std::size_t error = std::min(log.find("Error"), log.find("black box"));
  if (result.status != 0 || error != std::string::npos) {
    throw InputError("OpenSTA failed: {:.500}", log.substr(error == std::string::npos ? 0 : error));
  }
  analysis.energies.resize(cells.instances.size());
  bool has_period = false;
  std::size_t energies = 0;
  for (const std::string_view line : split(result.out, '\n')) {
    std::istringstream words{std::string(line)};
    std::string kind, pin;
    std::size_t number = 0;
    double ns = 0;
    words >> kind;
    if (kind == "period" && words >> analysis.period_ns) has_period = true;
    if (kind == "input" && words >> number >> ns)
      analysis.critical_path.push_back({Net(number), ns});
    if (kind == "pin" && words >> number >> pin >> ns &&
        cells.instances.at(number).outputs.contains(pin)) {
      analysis.critical_path.push_back({cells.instances[number].outputs.at(pin), ns});
    }
    if (kind == "end" && words >> number) {
      analysis.critical_path.push_back(
          {cells.instances.at(number).outputs.begin()->second, analysis.period_ns});
    }
    if (kind == "energy" && words >> number) {
      CellEnergy& energy = analysis.energies.at(number);
      if (words >> energy.idle >> energy.toggle) ++energies;
    }
  }
  if (!has_period || energies != cells.instances.size()) {
    throw InputError("OpenSTA gave no {}: {:.500}",
                     has_period ? "energy for some cells" : "clock period", log);
  }
  return analysis;
}

}  // namespace warpglass::synthesis
