#include "tools/synthesis/flow.h"

#include <algorithm>
#include <cstdio>
#include <functional>
#include <utility>

#include "base/support/errors.h"
#include "base/support/parallel.h"
#include "tb/benches/operations.h"
#include "tb/pins/rtl_unit.h"
#include "tools/synthesis/flaws.h"
#include "tools/synthesis/gates.h"
#include "tools/synthesis/tools.h"

namespace warpglass::synthesis {
namespace {

// Those of the first unit that the module is part of.
std::vector<isa::Operation> operations_of(const std::string& module,
                                          const units::SourceTree& tree) {
  for (const std::string_view name : isa::kUnitNames) {
    const isa::Unit unit = benches::unit_named(name);
    const auto declares = [&](const units::Source* source) { return source->declares(module); };
    if (std::ranges::any_of(tree.used_by(units::unit_design(unit, 1).top), declares)) {
      return benches::legal_operations(unit);
    }
  }
  return {};
}

CellCost cost_of_cells(const Yosys& yosys, const Cells& cells, const Netlist& elaborated,
                       const Stimulus& busy) {
  const Analysis analysis = analyse(yosys, cells.netlist);
  const std::vector<Activity> activity = record_activity(cells.netlist, busy);
  CellCost cost = {analysis.period_ns, cells.area_um2,
                   picojoules(cells.netlist, activity, analysis), busy.has_operations(),
                   path_in_source(analysis.critical_path, cells.netlist, activity, elaborated,
                                  record_activity(elaborated, busy))};
  const auto lanes = elaborated.inputs.find("active_i");
  if (cost.is_per_operation && lanes != elaborated.inputs.end()) {
    cost.picojoules /= double(lanes->second.size());
  }
  for (PathStep& step : cost.critical_path) {
    const bool is_port =
        elaborated.inputs.contains(step.name) || elaborated.outputs.contains(step.name);
    if (!is_port || !step.place.empty()) continue;
    step.place = yosys.sources().back()->place_of(yosys.design().top, step.name);
  }
  return cost;
}

// Steps that need not wait for each other. Of their errors, the first step's is thrown.
class Steps {
 public:
  explicit Steps(std::string label) : label_(std::move(label)) {}

  void add(std::string what, std::function<void()> work) {
    steps_.emplace_back(std::move(what), std::move(work));
  }

  void run() {
    for_each_in_parallel(steps_.size(), [&](std::size_t at) {
      fmt::print(stderr, "warpglass: {}: {}\n", label_, steps_[at].first);
      steps_[at].second();
    });
    steps_.clear();
  }

 private:
  std::string label_;
  std::vector<std::pair<std::string, std::function<void()>>> steps_;
};

}  // namespace

std::map<std::string, std::string> tool_versions(const Options& options) {
  std::map<std::string, std::string> versions = {{"yosys", version_of("yosys", "--version")}};
  if (!options.liberty.empty()) versions["opensta"] = version_of("sta", "-version");
  if (options.check) versions["verilator"] = version_of(WARPGLASS_VERILATOR, "--version");
  if (options.route) {
    const std::string& router = options.fpga->router.front();
    versions[router] = version_of(router, "--version");
  }
  return versions;
}

Figures measure(units::ModuleFactory& rtl, const units::Design& design, const Options& options,
                const std::string& label) {
  const Yosys yosys(rtl.sources(), rtl.sources_of(design, design), design, false, options.cut_at);
  fmt::print(stderr, "{}", yosys.warnings());
  const std::vector<isa::Operation> operations = operations_of(design.top, rtl.sources());

  Figures figures;
  const bool checks = options.check && yosys.parts().empty();
  std::optional<Netlist> elaborated;
  std::optional<Mappings> gates;
  std::optional<Cells> cells;
  std::optional<SourceModel> source;
  Steps steps(label);

  steps.add("elaborating",
            [&] { refuse_bad_drivers(elaborated.emplace(elaborate(yosys)), yosys); });
  steps.add("optimizing", [&] { optimize(yosys); });
  steps.run();

  steps.add("mapping to gates", [&] {
    gates = map_to_gates(yosys, options.cut_at.empty());
    refuse_feedback(gates->fast, *elaborated, yosys);
    figures.resets = resets_of(*elaborated);
    figures.fast = count_stages(gates->fast, figures.resets);
    if (gates->small) figures.small = count_stages(*gates->small, figures.resets);
    if (!options.cut_at.empty()) figures.part = {path_graph_of(gates->fast), yosys.parts()};
    figures.verilog = std::move(gates->verilog);
  });
  if (options.fpga != nullptr) {
    steps.add("mapping to " + options.fpga->name,
              [&] { figures.fpga = map_to_fpga(yosys, *options.fpga); });
  }
  if (!options.liberty.empty()) {
    steps.add("mapping to cells, for timing and energy", [&] {
      cells = map_to_cells(yosys, options.liberty);
      figures.cells =
          cost_of_cells(yosys, *cells, *elaborated, {*elaborated, Stimulus::kBusy, operations});
    });
  }
  if (checks) {
    steps.add("building the source, to check the netlists against",
              [&] { source.emplace(rtl.sources(), yosys, *elaborated); });
  }
  steps.run();

  if (checks) {
    steps.add("checking the netlists", [&] {
      std::vector<const Netlist*> netlists = {&gates->fast};
      if (gates->small) netlists.push_back(&*gates->small);
      if (cells) netlists.push_back(&cells->netlist);
      figures.agreement = check_equal(*source, *elaborated, netlists,
                                      {*elaborated, Stimulus::kCorners, operations}, yosys);
    });
    steps.run();
  }
  if (options.route) {
    steps.add("placing and routing, which can take many minutes", [&] {
      try {
        figures.routing = route(yosys, *options.fpga, *elaborated);
      } catch (const InputError& error) {
        figures.routing_error = error.what();
      }
    });
    steps.run();
  }
  return figures;
}

}  // namespace warpglass::synthesis
