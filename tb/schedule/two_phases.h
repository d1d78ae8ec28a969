// A clock edge in two phases, so that the registers stand still while logic reads them.
#pragma once

#include <vector>

#include "tb/schedule/code.h"

namespace warpglass::schedule {

// Verilator gives each register a shadow, and each write to an array a flag, a place and a value.
// Here a shadow equals its register between edges, so only those that were written are copied.
struct TwoPhases {
  std::vector<Statement> start;    // once: makes each shadow equal, and clears each flag
  std::vector<Statement> compute;  // writes the shadows, and sets `loaded[N]` of what it writes
  std::vector<Statement> commit;   // copies what was written, and clears `loaded`
  unsigned groups = 0;             // the size of `loaded`
};

// Needs a design that was verilated with -fno-life -fno-life-post. Throws LeftAsItIs, as for a
// blocking assignment to anything that is `seen_outside` the clocked blocks.
TwoPhases in_two_phases(const Code& code, std::vector<Statement> flip_flops,
                        const Variables& seen_outside);

}  // namespace warpglass::schedule
