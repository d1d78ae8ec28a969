// Reorders a verilated design, so that a clock costs only the logic that is at work in it.
//
// Verilator computes every wire after each change of an input and after each edge. But from outside
// a wire matters only if it reaches an output, or a flip-flop whose enable is on. So a clock
// becomes:
//
//   1. the wires that decide the enables, or that pass from one instance to another
//   2. the flip-flops, with each other wire inside the `if`, or the arm of the `?:`, that reads it
//   3. the wires that lead to the outputs
//
// Every statement is still Verilator's own, and the ports behave as before. Instances of one module
// come out as the same text, and share it.
#pragma once

#include "tb/schedule/code.h"

namespace warpglass::schedule {

// The files gain rising_edge() and after_edge(), which do the whole of a clock; eval() then only
// lets the inputs reach the outputs. Throws LeftAsItIs.
Files on_demand(const Files& verilated, const Cases& cases = {});

// The same for an SM. Its wires have readers in many blocks, so which of them a clock needs is
// found as it runs (lazy.cpp). That costs a lane too much. two_phases.h says how it must be
// verilated.
Files lazily(const Files& verilated);

}  // namespace warpglass::schedule
