// Every operation that a unit must get right: each of its opcodes with each legal set of modifiers.
#pragma once

#include <string>
#include <vector>

#include "base/isa/operation.h"

namespace warpglass::benches {

// The execution unit of that name, or else kNone.
isa::Unit unit_named(std::string_view name);

// In the order of opcodes.def, from which they are derived.
std::vector<isa::Operation> legal_operations(isa::Unit unit);

// With what it does to its sources: "FFMA.RZ -|a|, b, c".
std::string describe(isa::Operation operation);

}  // namespace warpglass::benches
