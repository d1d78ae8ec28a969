// All the steps, from a design's source to its figures.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tb/loader/module_factory.h"
#include "tools/synthesis/activity.h"
#include "tools/synthesis/equivalence.h"
#include "tools/synthesis/joined_paths.h"
#include "tools/synthesis/route.h"
#include "tools/synthesis/stages.h"

namespace warpglass::synthesis {

struct Options {
  std::filesystem::path liberty;     // empty: no cells
  const FpgaFamily* fpga = nullptr;  // null: none
  bool route = false;
  bool check = true;
  std::vector<std::string> cut_at;  // modules to leave out; then there is no mapping for area, and
                                    // what had any is not checked
};

// By name, of those that the options need. Throws InputError if one is not installed.
std::map<std::string, std::string> tool_versions(const Options& options);

struct CellCost {
  double ns, area_um2;
  double picojoules;
  bool is_per_operation;  // in one lane; otherwise the energy is that of a clock
  std::vector<PathStep> critical_path;
};

struct Figures {
  Resets resets;
  GateCost fast;
  std::optional<GateCost> small;
  std::string verilog;  // of the small one
  std::optional<CellCost> cells;
  std::optional<FpgaCost> fpga;
  std::optional<Routing> routing;
  std::string routing_error;  // why there is none, though it was asked for
  std::optional<Agreement> agreement;
  std::optional<Part> part;  // with Options::cut_at
};

// Names each step on standard error, after `label`. Throws InputError for source that cannot be
// synthesized, and RtlError for a latch, a loop, or a netlist that differs from its source.
Figures measure(units::ModuleFactory& rtl, const units::Design& design, const Options& options,
                const std::string& label);

}  // namespace warpglass::synthesis
