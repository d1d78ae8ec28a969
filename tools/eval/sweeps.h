// Runs one PTX instruction on many operands, for a Machine that checks in lockstep.
#pragma once

#include <cstdint>
#include <vector>

#include "tb/benches/bench.h"
#include "tools/eval/machine.h"

namespace warpglass::eval {

// For an instruction that is expanded, and so belongs to no one unit's bench.
void sweep_random(Machine& machine, const Program& program, const benches::Plan& plan);

// How many sets of operands there are. Throws InputError past 2^32.
std::uint64_t case_count(const Form& form);

void sweep_all(Machine& machine, const Program& program);

// The one-operand FP32 and two-operand FP16 instructions, less the variants of each: those that
// clamp, that flush an exact result, or that turn a predicate into a number.
std::vector<Form> exhaustive_forms();

}  // namespace warpglass::eval
