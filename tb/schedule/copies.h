// Verilator copies an element of an array into a temporary before each use. For a row of a warp
// that costs more than the use does.
#pragma once

#include <vector>

#include "tb/schedule/code.h"

namespace warpglass::schedule {

// Lets the statements read such an element where it is. A row that is copied word by word is then
// copied at once, and a choice between rows becomes an `if`.
void drop_copies(const Code& code, std::vector<Statement>& statements);

}  // namespace warpglass::schedule
