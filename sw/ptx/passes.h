// The passes between lowering and machine code, in the order in which they first run.
#pragma once

#include "base/isa/target.h"
#include "sw/ptx/constant_bank.h"
#include "sw/ptx/liveness.h"

namespace warpglass::ptx {

// Sets each access's `shared_array`. Until now, only the MOV of an array's address has one.
void find_shared_arrays(Routine& routine);

// Drops unreachable and empty blocks, joins straight runs of blocks, and gives every jump to a bare
// EXIT an EXIT of its own.
void tidy_blocks(Routine& routine);

// Also narrows 64-bit arithmetic whose high word is unused, and turns an unused ATOM into RED.
void remove_dead_code(Routine& routine);

// The same for blocks that only start variables at constants, as on the way round a loop.
void bypass_constant_edges(Routine& routine);

// Sends the lanes that break out of a loop from under a branch through that branch's join.
void move_loop_exits(Routine& routine);

// Gives each write its own register. The variables that remain stand for phi functions: each is
// written at the end of the predecessors of one block, and read once, at its start.
void make_single_assignment(Routine& routine);

// Propagates copies and constants, shares equal values, and fuses instructions.
void simplify(Routine& routine, ConstantBank& bank);

// Makes one FMA of a product and a sum that both allow it. The product is left as dead code.
void fuse_products(Routine& routine);

// Moves pure instructions out of the loops in which their sources do not change.
void hoist_invariants(Routine& routine);

// Returns true if it has found any to unroll; make_single_assignment() must then follow.
bool unroll_loops(Routine& routine);

// Gives addresses that differ by a constant the same registers.
void share_addresses(Routine& routine);

// Joins neighbouring accesses to shared or local memory, where the whole is known to be aligned.
// Returns true if that has added instructions to pack and unpack words.
bool widen_accesses(Routine& routine, unsigned widest_bytes = 16);

// Moves instructions down their blocks, to where their results are needed.
void sink_to_uses(Routine& routine);

// Replaces the 64-bit IADD and IMAD by machine instructions.
void split_wide(Routine& routine);

// Adds the copies that leave each instruction one constant at most, and each wide operand in a
// group.
void legalise(Routine& routine, ConstantBank& bank);

// Merges the two sides of a copy wherever they can share a register. From here on, any register may
// be written many times.
void coalesce(Routine& routine);

// Replaces a short branch by guards.
void if_convert(Routine& routine);

// Reorders each block to hide latency, with registers from `first` to below `limit`. Returns the
// lower limit that it chose for the sake of occupancy, of which it leaves `slack` unused.
unsigned schedule(Routine& routine, const isa::Target& target, unsigned first, unsigned limit,
                  unsigned slack);

// The machine register or predicate for each virtual one, using registers from `first` to below
// `limit`. Spills what does not fit.
std::vector<std::uint8_t> allocate(Routine& routine, unsigned first, unsigned limit);

// Changes allocate()'s `colours` so that fewer instructions have three sources in one register
// bank.
void spread_over_banks(const Routine& routine, unsigned banks, unsigned first, unsigned limit,
                       std::vector<std::uint8_t>& colours);

// Moves the groups of these registers to the frame, and these predicates to registers. Groups that
// do not interfere may share a place.
void spill(Routine& routine, const std::vector<Register>& victims, const Interference& graph);

// The order of the blocks, cold ones last. A branch to a bare EXIT needs no block.
std::vector<BlockId> lay_out(const Routine& routine);

}  // namespace warpglass::ptx
