// A design in the cells of a Liberty library: its area, and OpenSTA's timing and power.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tools/synthesis/netlist.h"

namespace warpglass::synthesis {

// Debian's osu018. Throws InputError if it is not installed.
std::filesystem::path default_liberty();

struct Cells {
  Netlist netlist;
  double area_um2;  // without the RAMs
};

// Starts from optimize()'s logic. Throws InputError for a library that will not do.
Cells map_to_cells(const Yosys& yosys, const std::filesystem::path& liberty);

struct Arrival {
  Net net;
  double ns;
};

// Joules in one clock of the shortest period.
struct CellEnergy {
  double idle;    // leakage, and a flip-flop's clock pin
  double toggle;  // more, if its output changes
};

struct Analysis {
  double period_ns = 0;
  std::vector<Arrival> critical_path;
  std::vector<CellEnergy> energies;  // of each instance
};

// No wires, and one ideal clock. Inputs and RAMs give their values at its edge, and outputs and
// RAMs need theirs at the next.
Analysis analyse(const Yosys& yosys, const Netlist& cells);

}  // namespace warpglass::synthesis
