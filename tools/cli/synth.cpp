#include "tools/cli/synth.h"

#include <algorithm>
#include <cstdio>

#include "base/support/outputs.h"
#include "tb/benches/operations.h"
#include "tb/loader/module_factory.h"
#include "tb/loader/recipe.h"
#include "tb/pins/rtl_dispatch.h"
#include "tools/cli/testbed.h"
#include "tools/synthesis/cost.h"

namespace warpglass::cli {
namespace {

// Any other name is a module's, which keeps the defaults of its parameters.
units::Design design_named(const std::string& name, const Testbed& testbed, unsigned lanes) {
  if (name == kDispatch) return units::dispatch_design(testbed.dispatch);
  const isa::Unit unit = benches::unit_named(name);
  return unit == isa::Unit::kNone ? units::Design{name} : units::unit_design(unit, lanes);
}

void print_gates(const char* goal, const synthesis::GateCost& cost) {
  constexpr auto kRow = "    {:<8} {:>10} {:>6}  {}\n";
  fmt::print("  mapped for {}: {} gates, {} flip-flops\n", goal, cost.gates, cost.flip_flops);
  fmt::print(kRow, "stage", "flip-flops", "depth", "the longest path ends in");
  unsigned number = 0;
  for (const synthesis::Stage& stage : cost.stages) {
    fmt::print(kRow, fmt::format("S{}", ++number), stage.flip_flops, stage.depth, stage.deepest);
  }
  if (cost.outputs.depth != 0) {
    fmt::print(kRow, "outputs", "", cost.outputs.depth, cost.outputs.deepest);
  }
}

// With the parameters that it was made for, so that it can stand in for its source under --rtl.
void write_netlist(std::string text, const units::Design& design,
                   const std::filesystem::path& folder) {
  std::string parameters;
  for (const auto& [name, value] : design.parameters) {
    parameters +=
        fmt::format("{}parameter int {} = {}", parameters.empty() ? "" : ", ", name, value);
  }
  const std::string header = "module " + design.top;
  text.insert(text.find(header) + header.size(), " #(" + parameters + ") ");
  write_file(folder / (design.top + ".sv"), text);
}

}  // namespace

int synth(const SynthRequest& request) {
  const Testbed testbed = load_testbed(request.gpu, request.settings, request.rtl_dir);
  units::Library library(testbed.options);
  units::SourceTree& tree = library.rtl().sources();

  std::vector<units::Design> designs;
  for (const std::string& name : request.names.empty() ? named_units({}, testbed) : request.names) {
    designs.push_back(design_named(name, testbed, request.lanes));
    tree.used_by(designs.back().top);  // refuses an unknown name before any long work
    if (request.netlist_dir.empty()) continue;
    std::filesystem::create_directories(request.netlist_dir);
    claim_output(request.netlist_dir / (designs.back().top + ".sv"), "--netlist");
  }
  announce_users_files(library, designs);
  const auto* const family =
      std::ranges::find(synthesis::kFpgaFamilies, request.fpga, &synthesis::FpgaFamily::name);
  for (const units::Design& design : designs) {
    fmt::print("{}\n", units::Recipe{design}.describe());
    std::fflush(stdout);
    const synthesis::Yosys yosys(tree, library.rtl().sources_of(design, design), design);
    const synthesis::Mappings gates = map_to_gates(yosys);
    fmt::print(stderr, "{}", gates.warnings);
    print_gates("area", gates.small);
    print_gates("speed", gates.fast);
    if (!request.netlist_dir.empty()) write_netlist(gates.netlist, design, request.netlist_dir);
    if (family == synthesis::kFpgaFamilies.end()) continue;
    std::fflush(stdout);
    const synthesis::FpgaCost fpga = map_to_fpga(yosys, *family);
    fmt::print("  {}: {} LUTs, {} DSPs\n", family->name, fpga.luts, fpga.dsps);
  }
  return 0;
}

}  // namespace warpglass::cli
