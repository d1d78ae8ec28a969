#include "sw/ptx/regions.h"

namespace warpglass::ptx {
namespace {

bool is_the_same_in_all_lanes(isa::SpecialRegister which) {
  using enum isa::SpecialRegister;
  return which > kTidZ && which != kLane && (which < kLaneMaskEq || which > kLaneMaskGe);
}

// Whatever its operands are.
bool always_varies(const Instruction& in) {
  switch (in.opcode) {
    case Opcode::S2R: return !is_the_same_in_all_lanes(isa::SpecialRegister{in.immediate});
    case Opcode::LD:
      return in.mods.space == isa::Space::kLocal || in.mods.space == isa::Space::kGeneric;
    case Opcode::ATOM:
    case Opcode::HMMA:
    case Opcode::MATCH:
    case Opcode::SHFL: return true;
    default: return false;
  }
}

}  // namespace

Regions::Regions(const Routine& routine)
    : routine_(routine),
      flow_(routine),
      joins_(routine),
      liveness_(routine, flow_),
      varies_(routine.registers.size()),
      at_start_(routine.blocks.size(), kNoBlock),
      at_end_(at_start_) {
  std::vector<std::vector<Reader>> readers(routine.registers.size());
  for (const BlockId id : flow_.order()) {
    for (const Instruction& in : routine.blocks[id].code) {
      if (always_varies(in)) mark_results(in);
      for_each_read(in, [&](Word word) {
        const bool is_ballot = in.opcode == Opcode::VOTE && routine.is_predicate(word);
        if (!is_ballot) readers[word.bits].push_back({id, &in});
      });
    }
  }
  while (!newly_varying_.empty()) {
    const Register r = newly_varying_.back();
    newly_varying_.pop_back();
    for (const auto [block, instruction] : readers[r]) {
      instruction->opcode == Opcode::BRA ? open_join(block) : mark_results(*instruction);
    }
  }
}

bool Regions::parts_lanes(BlockId block) const {
  const Block& ending = routine_.blocks[block];
  return ending.successors.size() == 2 && varies(ending.code.back().guard);
}

bool Regions::parts_lanes() const {
  return std::ranges::any_of(flow_.order(), [this](BlockId id) { return parts_lanes(id); });
}

void Regions::mark_results(const Instruction& instruction) {
  for_each_write(instruction, [this](Word word) { mark(word.bits); });
}

void Regions::mark(Register r) {
  if (!varies_[r]) newly_varying_.push_back(r);
  varies_[r] = true;
}

void Regions::open_join(BlockId branch) {
  const BlockId join = joins_.after(branch);
  const auto leads_out = [&](BlockId next) { return is_way_out(branch, next); };
  if (join == kNoBlock || routine_.blocks[join].only_exits() ||
      std::ranges::any_of(routine_.blocks[branch].successors, leads_out)) {
    return;
  }
  std::vector<BlockId> pending;
  // Returns true if the join is new there. Where an inner one is open, the walk goes on from that.
  const auto open_in = [&](BlockId& innermost) {
    if (innermost == join) return false;
    if (innermost != kNoBlock && joins_.is_before(innermost, join)) {
      pending.push_back(innermost);
      return false;
    }
    innermost = join;
    return true;
  };
  const auto go_past = [&](BlockId block) {
    if (!open_in(at_end_[block])) return;
    for (const BlockId next : routine_.blocks[block].successors) {
      if (!is_way_out(block, next)) pending.push_back(next);
    }
  };
  for (go_past(branch); !pending.empty();) {
    const BlockId block = pending.back();
    pending.pop_back();
    if (block == join || !open_in(at_start_[block])) continue;
    for (const Instruction& in : routine_.blocks[block].code) {
      for_each_write(in, [&](Word word) {
        if (liveness_.is_live_into(join, word.bits)) mark(word.bits);
      });
    }
    go_past(block);
  }
}

}  // namespace warpglass::ptx
