// Which variables of a design are wires, and which statements are its flip-flops.
#pragma once

#include <vector>

#include "tb/schedule/code.h"

namespace warpglass::schedule {

struct Wires {
  Variables all;      // what combinational logic assigns
  Variables latches;  // those that may keep an earlier value, so that each evaluation matters
  Variables holders;  // those of them that do so in bits which anything assigns
};

Wires find_wires(const Code& code);

// The clocked logic, less the statements that only compute wires. Throws LeftAsItIs if the two
// cannot be told apart.
std::vector<Logic> flip_flops(const Code& code, const Wires& wires);

Variables written_by(const Statement& statement);
bool has_effect(const Statement& statement);  // it, or one inside it

}  // namespace warpglass::schedule
