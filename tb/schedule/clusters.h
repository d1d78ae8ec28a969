// Combinational logic, in pieces that can each be computed alone.
#pragma once

#include <vector>

#include "tb/schedule/code.h"

namespace warpglass::schedule {

// All the statements that assign some wires, in their order.
struct Cluster {
  std::vector<Statement> statements;
  Variables writes, reads;  // no variable is in both
};

// Each comes after those whose wires it reads.
std::vector<Cluster> clusters_of(std::vector<Statement> logic);

}  // namespace warpglass::schedule
