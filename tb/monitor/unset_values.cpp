#include "tb/monitor/unset_values.h"

#include <utility>

#include "tb/monitor/warnings.h"

namespace warpglass::simt {
namespace {

using isa::Opcode;

// These are what the copy of a structure may turn into.
bool packs_bits(const Decoded& instruction) {
  const Opcode opcode = instruction.opcode;
  return opcode == Opcode::BFI || opcode == Opcode::PRMT || opcode == Opcode::SHF ||
         (opcode == Opcode::LOP &&
          instruction.mods.mode_as<isa::LogicMode>() == isa::LogicMode::kOr);
}
bool moves_bits(const Decoded& instruction) {
  const Opcode opcode = instruction.opcode;
  return opcode == Opcode::MOV || opcode == Opcode::SEL || opcode == Opcode::BFE ||
         opcode == Opcode::SHL || opcode == Opcode::SHR || opcode == Opcode::LOP ||
         opcode == Opcode::I2I || packs_bits(instruction);
}

// The lanes in which one side of an AND or OR of predicates decides the result by itself.
LaneMask decided_by(const Decoded& instruction, LaneMask side) {
  const Opcode opcode = instruction.opcode;
  if (opcode != Opcode::ISETP && opcode != Opcode::PSETP && opcode != Opcode::FSETP &&
      opcode != Opcode::DSETP && opcode != Opcode::HSETP2) {
    return 0;
  }
  if (instruction.mods.combine == isa::Combine::kAnd) return ~side;
  return instruction.mods.combine == isa::Combine::kOr ? side : 0;
}

}  // namespace

void UnsetValues::warn(const Warp& warp, unsigned lane, const Origin& origin, Warnings& warnings) {
  const Decoded& instruction = *origin.instruction;
  warnings.raise(warp, instruction, lane, [&] {
    if (instruction.opcode == Opcode::SHFL) {
      return fmt::format(
          "divergent shuffle: it reads lane {}, which its mask names but which is not there",
          origin.address);
    }
    const bool is_shared = origin.space == isa::Space::kShared;
    return fmt::format("uninitialised {} of {} bytes of {} memory at {:#x}: nothing has written it",
                       verb_of(instruction), isa::bytes_of(instruction.mods.type),
                       is_shared ? "shared" : "global",
                       origin.address + (is_shared ? 0 : isa::kGlobalWindow));
  });
}

void UnsetValues::clear() {
  pending_ = store_ = nullptr;
  if (std::exchange(held_, 0) == 0) return;
  for (Cell& cell : cells_) cell.unset = cell.may_be_copied = 0;
}

void UnsetValues::add(const Warp& warp, unsigned lane, unsigned word, const Origin& origin,
                      bool may_be_copied, Warnings& warnings) {
  const isa::Footprint::Range result = origin.instruction->footprint.write;
  if (word >= result.count) return;
  warnings_ = &warnings;
  cells_.resize(std::max(cells_.size(), predicates_.size() + warp.registers().size()));
  Cell& cell = reg(result.first + word);
  held_ += cell.unset == 0 ? 1 : 0;
  cell.unset |= isa::lane_bit(lane);
  if (may_be_copied) cell.may_be_copied |= isa::lane_bit(lane);
  cell.origins[lane] = origin;
}

std::array<LaneMask, 4> UnsetValues::copied_by(const Decoded& store) const {
  return any() && store_ == &store ? copied_ : std::array<LaneMask, 4>{};
}

template <typename Visitor>
void UnsetValues::for_each_result(const Decoded& instruction, Visitor visit) {
  const isa::Footprint& footprint = instruction.footprint;
  for (unsigned i = 0; i < footprint.write.count; ++i) visit(reg(footprint.write.first + i));
  for (const unsigned index : isa::each_bit(footprint.predicates_written)) visit(predicate(index));
}

void UnsetValues::assign(Cell& to, LaneMask lanes, const Cell& from) {
  held_ -= to.unset != 0 ? 1 : 0;
  to.unset = (to.unset & ~lanes) | (from.unset & lanes);
  to.may_be_copied = (to.may_be_copied & ~lanes) | (from.may_be_copied & from.unset & lanes);
  for (const unsigned lane : isa::each_bit(from.unset & lanes)) {
    to.origins[lane] = from.origins[lane];
  }
  held_ += to.unset != 0 ? 1 : 0;
}

void UnsetValues::use(const Warp& warp, const Cell& cell, LaneMask lanes) {
  const Decoded* last = nullptr;
  for (const unsigned lane : isa::each_bit(cell.unset & lanes)) {
    const Origin& origin = cell.origins[lane];
    if (origin.instruction != std::exchange(last, origin.instruction)) {
      warn(warp, lane, origin, *warnings_);
    }
  }
}

void UnsetValues::note_issue(const Warp& warp) {
  if (pending_ != nullptr) compute(*std::exchange(pending_, nullptr), pending_lanes_);
  if (!any()) return;
  const Decoded& instruction = warp.next();
  if (instruction.kind == Decoded::Kind::kArithmetic) {
    pending_ = &instruction;
    pending_lanes_ = warp.flow().active();
  } else if (instruction.opcode == Opcode::CALL) {
    clear();  // the callee saves registers, whether or not they are in use
  } else {
    consume(warp, instruction, warp.flow().active());
  }
}

void UnsetValues::keep_operands(const isa::Operands& operands, const Predicates& predicates) {
  predicates_ = predicates;
  compared_ = 0;
  if (pending_->opcode != Opcode::ISETP) return;
  const std::uint32_t sign = pending_->mods.is_signed != 0 ? 1U << 31 : 0;
  for (unsigned lane = 0; lane < isa::kWarpSize; ++lane) {
    const std::uint32_t a = operands.sources[0][0][lane] ^ sign,
                        b = operands.sources[1][0][lane] ^ sign;
    const isa::Compare relation = a < b    ? isa::Compare::kLt
                                  : a == b ? isa::Compare::kEq
                                           : isa::Compare::kGt;
    if ((isa::mode(pending_->mods.compare) & isa::mode(relation)) != 0)
      compared_ |= isa::lane_bit(lane);
  }
}

// A result is unset where anything that it depends on is.
void UnsetValues::compute(const Decoded& instruction, LaneMask active) {
  const auto value_of = [this](isa::Predicate which) {
    return which.negated ? ~predicates_[which.index] : predicates_[which.index];
  };
  const Cell &guard = predicate(instruction.guard.index),
             &p_cell = predicate(instruction.predicate_in.index);
  const LaneMask lanes = active & (value_of(instruction.guard) | guard.unset);
  const LaneMask p = value_of(instruction.predicate_in);

  Cell result;
  LaneMask needed = 0, partly_set = 0, either_unset = 0;
  const auto depend = [&](const Cell& on, LaneMask where) {
    where &= lanes;
    for (const unsigned lane : isa::each_bit(on.unset & where & ~needed)) {
      result.origins[lane] = on.origins[lane];
    }
    result.unset |= on.unset & where;
    needed |= on.unset & ~on.may_be_copied & where;
  };
  LaneMask p_matters = isa::kAllLanes;
  for (unsigned source = 0; source < 3; ++source) {
    LaneMask matters = ~(decided_by(instruction, p) & ~p_cell.unset);
    if (instruction.opcode == Opcode::SEL) matters = source == 0 ? p : ~p;
    const isa::Footprint::Range range = instruction.footprint.reads[source];
    for (unsigned i = 0; i < range.count; ++i) {
      depend(reg(range.first + i), matters);
      partly_set |= ~reg(range.first + i).unset;
      either_unset |= reg(range.first + i).unset;
    }
    if (const auto [kind, index] = instruction.sources[source];
        kind == isa::Source::Kind::kPredicate) {
      depend(predicate(index), matters);
      const LaneMask a = value_of({index, instruction.mods.neg_a != 0});
      p_matters &= ~(decided_by(instruction, a) & ~predicate(index).unset);
    }
  }
  if (instruction.opcode == Opcode::ISETP)
    p_matters = ~decided_by(instruction, compared_) | either_unset;
  depend(p_cell, p_matters);
  depend(guard, isa::kAllLanes);

  if (moves_bits(instruction)) result.may_be_copied = result.unset & ~needed;
  // As in memory, a word is set if any part of it is.
  if (packs_bits(instruction)) result.unset &= ~(result.may_be_copied & partly_set);
  for_each_result(instruction, [&](Cell& cell) { assign(cell, lanes, result); });
}

// Anything but arithmetic uses its operands: for a branch, an address or data that leaves the lane.
void UnsetValues::consume(const Warp& warp, const Decoded& instruction, LaneMask active) {
  const LaneMask lanes = active & warp.predicate(instruction.guard);
  use(warp, predicate(instruction.guard.index), active);
  use(warp, predicate(instruction.predicate_in.index), lanes);
  if (instruction.opcode == Opcode::ST) {
    store_ = &instruction;
    copied_ = {};
  }
  // A TEX's groups of operands have gaps, which hold anything.
  for (unsigned source = 0; source < 3 && instruction.opcode != Opcode::TEX; ++source) {
    const bool is_stored = instruction.opcode == Opcode::ST && source == 1;
    const bool is_copied = is_stored || (instruction.opcode == Opcode::SHFL && source == 0);
    const isa::Footprint::Range range = instruction.footprint.reads[source];
    for (unsigned i = 0; i < range.count; ++i) {
      const Cell& cell = reg(range.first + i);
      use(warp, cell, is_copied ? lanes & ~cell.may_be_copied : lanes);
      if (is_stored) copied_[i] = cell.may_be_copied & lanes;
    }
  }
  const Cell& set = predicate(isa::kTruePredicate);
  for_each_result(instruction, [&](Cell& cell) { assign(cell, lanes, set); });
}

}  // namespace warpglass::simt
