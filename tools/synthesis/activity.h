// What each net of a netlist does while the design is kept busy.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tools/synthesis/cells.h"
#include "tools/synthesis/stimulus.h"

namespace warpglass::synthesis {

struct Activity {
  double toggles = 0;  // in a clock; a glitch is none
  // The same for two nets, of any netlists of a design, that are always equal or always opposite.
  std::uint64_t signature = 0;
};

// By net.
std::vector<Activity> record_activity(const Netlist& netlist, Stimulus stimulus);

// In one clock: each cell's energy, by how often its output toggles.
double picojoules(const Netlist& cells, const std::vector<Activity>& activity,
                  const Analysis& analysis);

struct PathStep {
  std::optional<double> ns;  // when the path leaves this line, if a net of it is left
  std::string place, name;
};

// Mapping loses lines and names. A net gets them back from one that behaves alike in the source.
std::vector<PathStep> path_in_source(const std::vector<Arrival>& path, const Netlist& cells,
                                     const std::vector<Activity>& of_cells,
                                     const Netlist& elaborated,
                                     const std::vector<Activity>& of_elaborated);

}  // namespace warpglass::synthesis
