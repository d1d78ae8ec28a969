#include "tb/benches/sm/branch_stimulus.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <vector>

namespace warpglass::benches::control {
namespace {

using isa::LaneMask;
using isa::Opcode;
using simt::TokenTransfer;

// The room for spills comes in rows of local memory, each a word of a thread's share.
constexpr unsigned kGroupsInRow = isa::kWarpSize / TokenTransfer::kWords;
constexpr std::uint32_t kKindMask = 3;  // in a token's first word there

}  // namespace

WarpWalk::WarpWalk(simt::Program& program, unsigned slot, Random& random, BranchCoverage& coverage)
    : random_(random),
      coverage_(coverage),
      slot_(slot),
      instructions_(program.code.size()),
      is_reckless_(random.one_in(2)),
      loses_tokens_(random.one_in(6)),
      summit_(random.pick({2, 5, 15, 17, 24, 37, 40})),
      climbs_(random.below(3)),
      room_(random.pick({0, 1, 100, 100, 100}) * kGroupsInRow),
      golden_(program, random.one_in(4) ? random.between(1, isa::kWarpSize) : isa::kWarpSize,
              room_ / kGroupsInRow * sizeof(std::uint32_t)) {}

// ---- Stimulus ----

Opcode WarpWalk::choose_opcode() {
  if (view_.depth >= summit_) is_climbing_ = false;
  if (!is_climbing_ && climbs_ != 0 && random_.one_in(view_.depth + 1)) {
    is_climbing_ = true;
    --climbs_;
  }
  if (random_.one_in(is_climbing_ ? 32 : 8)) {
    const Opcode any = random_.pick(kBranchOpcodes);
    const bool is_legal = (any != Opcode::SYNC || view_.may_sync()) &&
                          (any != Opcode::BRK || view_.may_break()) && any != Opcode::TRAP;
    if (is_legal || (is_reckless_ && random_.one_in(4))) return any;
  }
  if (is_climbing_) {
    // Some stretches have only divergence tokens, so that a join lies far below the top.
    const bool only_parts = summit_ % 2 == 0 && view_.depth % 16 < 8;
    if (only_parts && std::popcount(flow().active()) > 1) return Opcode::BRA;
    return random_.pick({Opcode::SSY, Opcode::SSY, Opcode::PBK, Opcode::BRA, Opcode::BRA,
                         Opcode::BRDIV, Opcode::CALL, Opcode::RET});
  }
  if (is_reckless_ && random_.one_in(8)) return random_.pick({Opcode::SYNC, Opcode::BRK});
  if (view_.may_sync() && !(view_.may_break() && random_.one_in(6))) return Opcode::SYNC;
  return view_.may_break() ? Opcode::BRK : Opcode::EXIT;
}

// Far enough from the end that pc + 1 fits.
std::uint32_t WarpWalk::choose_pc() {
  const std::uint32_t pc = random_.bits(random_.between(1, sm_pins::kPcBits));
  return std::min<std::uint32_t>(pc, ones(sm_pins::kPcBits) - 1);
}

// The lowest lane's address decides. Other lanes have the same, or one that differs in one bit.
void WarpWalk::choose_addresses(Case& test) {
  const std::uint32_t good = random_.pick<std::uint32_t>(
      {1, instructions_ - 1, std::uint32_t(random_.between(1, int(instructions_) - 1))});
  const std::uint32_t high_bit = 1U << random_.between(sm_pins::kPcBits, 31);
  const std::uint32_t bad =
      random_.pick<std::uint32_t>({0, instructions_, good | high_bit, instructions_ + choose_pc()});
  const std::uint32_t address = is_reckless_ && random_.one_in(16) ? bad : good;
  const LaneMask lanes = flow().active() & test.guard;
  const LaneMask agreeing =
      is_climbing_ && !random_.one_in(8) ? ~one_of(lanes, random_) : some_of(lanes, random_);
  for (unsigned lane = 0; lane < isa::kWarpSize; ++lane) {
    const bool agrees = isa::has_lane(agreeing, lane) || int(lane) == std::countr_zero(lanes);
    test.a[lane] = agrees ? address : address ^ 1U << random_.below(32);
  }
}

// The lanes name each other and those that have exited. Often one of them names one that is
// missing.
void WarpWalk::choose_partners(Case& test) {
  const LaneMask lanes = flow().active() & test.guard;
  for (const unsigned lane : isa::each_bit(lanes)) test.c[lane] &= lanes | ~flow().live();
  if (random_.one_in(2)) {
    test.c[std::countr_zero(one_of(lanes, random_))] |= one_of(flow().live() & ~lanes, random_);
  }
  test.operation.mods.neg_c = random_.one_in(2);
  if (test.operation.mods.neg_c != 0) {
    for (std::uint32_t& mask : test.c) mask = ~mask;
  }
}

Case WarpWalk::choose() {
  // Other instructions have run since the last branch.
  flow().branch(flow().active(), choose_pc(), 0);

  const Opcode opcode = choose_opcode();
  const bool jumps = opcode == Opcode::BRA || opcode == Opcode::CALL || opcode == Opcode::RET;
  Case test(opcode, random_);
  if (jumps && is_climbing_ && !random_.one_in(16)) {
    // One lane is left behind, so that there are enough to part many times.
    if (!random_.one_in(3)) test.guard = ~one_of(flow().active(), random_);
  } else if (jumps || opcode == Opcode::TRAP || random_.one_in(3)) {
    test.guard = some_of(flow().active(), random_);
  }
  if (opcode == Opcode::CALL || opcode == Opcode::RET) choose_addresses(test);
  if (opcode == Opcode::BRDIV) choose_partners(test);
  if (isa::has_target({test.operation})) test.immediate = choose_pc();
  return test;
}

// ---- What is expected ----

void WarpWalk::move_tokens(Branch& branch) try {
  while (std::optional<TokenTransfer> transfer = flow().transfer()) {
    const unsigned group = transfer->first_word / TokenTransfer::kWords;
    if (transfer->is_fill) transfer->words = memory_.at(group);
    branch.transfers.push_back(
        {{slot_, transfer->is_fill, group}, transfer->words, group >= room_});
    if (group >= room_) throw simt::BadControlFlow("overflow");

    SpillData& stored = memory_[group] = transfer->words;
    for (unsigned word = 0; loses_tokens_ && word < stored.size(); word += 2) {
      const bool is_divergence = (stored[word] & kKindMask) == 0;
      if (is_divergence) stored[word + 1] = 0;
    }
    view_.spilled = (transfer->is_fill ? group : group + 1) * TokenTransfer::kTokens;
    view_.has_filled |= transfer->is_fill;
    flow().finish_transfer(*transfer);
  }
} catch (const simt::BadControlFlow&) {
  branch.execution.result.fault = sm_pins::Fault::kStack;
  branch.execution.result.written = 0;
}

void WarpWalk::look_at_stack() {
  const std::vector<simt::ReconvergenceEntry> tokens = flow().entries();
  const auto innermost = [&](const char* name) {
    return unsigned(tokens.end() -
                    std::ranges::find(tokens, name, &simt::ReconvergenceEntry::name));
  };
  view_.depth = tokens.size();
  view_.innermost_ssy = innermost("SSY");
  view_.innermost_pbk = innermost("PBK");
}

Branch WarpWalk::execute(const Case& test) {
  const Opcode opcode = test.operation.opcode;
  const StackView before = view_;

  Branch branch;
  branch.execution = golden_.issue(0, slot_, test, random_);
  golden_.execute(0, test, branch.execution);
  move_tokens(branch);
  look_at_stack();

  const bool faults = branch.execution.result.fault != sm_pins::Fault::kNone;
  if (!faults && opcode != Opcode::SSY && opcode != Opcode::PBK) {
    branch.redirect = {slot_, flow().pc(), flow().active()};
  }
  branch.owes_exit = !faults && flow().live() == 0;
  branch.is_simple = branch.transfers.empty() && view_.depth + 1 >= before.depth;
  has_ended_ = faults || branch.owes_exit;
  coverage_.sample(test, branch, instructions_, before, view_);
  return branch;
}

}  // namespace warpglass::benches::control
