#include "sw/ptx/optimise.h"

#include "sw/ptx/occupancy.h"
#include "sw/ptx/passes.h"

namespace warpglass::ptx {
namespace {

void clean_up(Routine& routine, ConstantBank& bank) {
  simplify(routine, bank);
  remove_dead_code(routine);
  tidy_blocks(routine);
}

// While each value has one name.
void improve(Routine& routine, const isa::Target& target, ConstantBank& bank) {
  tidy_blocks(routine);
  remove_dead_code(routine);
  move_loop_exits(routine);
  make_single_assignment(routine);
  find_shared_arrays(routine);
  clean_up(routine, bank);
  fuse_products(routine);
  // The second round sees which values the first has left with one reader.
  clean_up(routine, bank);
  if (!routine.reads_clock()) {
    hoist_invariants(routine);
    for (unsigned round = 0; round < 2 && unroll_loops(routine); ++round) {
      make_single_assignment(routine);
      clean_up(routine, bank);
      clean_up(routine, bank);
    }
  }
  bypass_constant_edges(routine);
  share_addresses(routine);
  // On Fermi, 16 bytes take a pass more than four words do.
  const unsigned widest = target.compute_capability < 20   ? 0
                          : target.compute_capability < 30 ? 8
                                                           : 16;
  if (widen_accesses(routine, widest)) simplify(routine, bank);
  remove_dead_code(routine);
  sink_to_uses(routine);
}

unsigned registers_used(const AllocatedRoutine& allocated) {
  unsigned used = 0;
  for (Register r = 0; r < allocated.colours.size(); ++r) {
    if (allocated.colours[r] == isa::kZeroRegister) continue;
    if (!allocated.routine.registers[r].is_predicate)
      used = std::max(used, allocated.colours[r] + 1U);
  }
  return used;
}

// Aligned groups leave gaps between the live registers. If those make the allocation overstep what
// the scheduler meant to use, the scheduler tries again with more slack.
AllocatedRoutine fit(const Routine& routine, const isa::Target& target, unsigned first,
                     unsigned limit) {
  const auto cost = [&](const AllocatedRoutine& each, unsigned used) {
    return std::pair(each.routine.frame_bytes,
                     free_registers(target, used + target.reserved_registers));
  };
  AllocatedRoutine best;
  unsigned best_used = 0, meant = 0;
  for (const unsigned slack : {0, 2, 5, 10, 20}) {
    if (4 * slack > meant) break;
    AllocatedRoutine trial = {routine};
    meant = schedule(trial.routine, target, first, limit, slack);
    trial.colours = allocate(trial.routine, first, limit);
    const unsigned used = registers_used(trial);
    if (slack == 0 || cost(trial, used) < cost(best, best_used)) {
      best = std::move(trial);
      best_used = used;
    }
    const bool spills = best.routine.frame_bytes != routine.frame_bytes;
    // Gaps do not explain spills of a quarter of the registers.
    if (spills ? best.routine.frame_bytes > routine.frame_bytes + limit : best_used <= meant) break;
  }
  if (target.register_banks > 1) {
    // Worth one more register in each bank, but no warp.
    const unsigned room = std::max(best_used, std::min(best_used + target.register_banks, meant));
    spread_over_banks(best.routine, target.register_banks, first, room, best.colours);
  }
  return best;
}

}  // namespace

AllocatedRoutine optimise(Routine routine, const isa::Target& target, ConstantBank& bank,
                          unsigned first, unsigned limit) {
  improve(routine, target, bank);
  split_wide(routine);
  legalise(routine, bank);
  coalesce(routine);
  tidy_blocks(routine);
  if_convert(routine);
  tidy_blocks(routine);
  return fit(routine, target, first, limit);
}

}  // namespace warpglass::ptx
