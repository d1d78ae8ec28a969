#include "tb/benches/sm/branch_coverage.h"

#include <algorithm>
#include <bit>
#include <string>
#include <vector>

namespace warpglass::benches::control {
namespace {

using isa::LaneMask;
using isa::Opcode;

std::vector<std::string> opcode_names() {
  std::vector<std::string> names;
  names.reserve(kBranchOpcodes.size());
  for (const Opcode opcode : kBranchOpcodes)
    names.push_back(isa::to_string(isa::Operation{opcode, {}}));
  return names;
}

enum MemoryBin {
  kSpillByJump,
  kSpillByJoin,
  kDeepSpill,
  kFill,
  kTwoFills,
  kSsyInMemory,
  kPbkInMemory
};
enum FaultBin {
  kSyncWithoutSsy,
  kSyncUnderPbk,
  kSyncAfterFill,
  kBrkWithoutPbk,
  kBrkAfterFill,
  kOverflowByJump,
  kOverflowByJoin,
  kNoToken
};
enum AddressBin { kZero, kFirst, kLast, kJustPast, kHighBits, kDiffer, kBadInAnotherLane };

}  // namespace

BranchCoverage::BranchCoverage(Coverage& coverage)
    : opcodes_(coverage.add("guard", opcode_names(), {"no lane", "some", "all"})),
      pops_(coverage.add("tokens popped", {"EXIT", "BRK"}, {"0", "1", "2", "3 or more"})),
      memory_(coverage.add(
          "memory", {"a jump spills", "an SSY or PBK spills", "a fifth group spills", "a fill",
                     "two fills at once", "a SYNC's token is there", "a BRK's token is there"})),
      faults_(coverage.add(
          "stack fault",
          {"SYNC with no SSY", "SYNC under a PBK", "SYNC after a fill", "BRK with no PBK",
           "BRK after a fill", "a jump overflows", "an SSY or PBK overflows", "no token is left"})),
      addresses_(coverage.add("address",
                              {"0", "1", "the last", "just past it", "only high bits wrong",
                               "lanes differ", "bad in another lane"},
                              {"CALL", "RET"})),
      partners_(coverage.add("BRDIV", {"goes on", "jumps"}, {"c", "~c"})) {}

void BranchCoverage::sample(const Case& test, const Branch& branch, unsigned instructions,
                            const StackView& before, const StackView& after) {
  const Opcode opcode = test.operation.opcode;
  const LaneMask lanes = branch.execution.operation.ticket.lanes;
  const LaneMask active = branch.execution.operation.action.active;
  opcodes_.hit(std::ranges::find(kBranchOpcodes, opcode) - kBranchOpcodes.begin(),
               bucket(std::popcount(lanes), {1, std::popcount(active)}));
  if (lanes == 0) return;

  const bool faults = branch.execution.result.fault == sm_pins::Fault::kStack;
  const bool is_sync = opcode == Opcode::SYNC, is_brk = opcode == Opcode::BRK;
  const bool is_join = opcode == Opcode::SSY || opcode == Opcode::PBK;
  if (is_brk || opcode == Opcode::EXIT) {
    pops_.hit(is_brk, bucket(before.depth - after.depth, {1, 2, 3}));
  }

  for (const auto& [request, data, overflows] : branch.transfers) {
    memory_.hit(request.is_fill ? kFill : is_join ? kSpillByJoin : kSpillByJump);
    memory_.hit_if(!request.is_fill && request.group >= 4, kDeepSpill);
    faults_.hit_if(overflows, is_join ? kOverflowByJoin : kOverflowByJump);
  }
  memory_.hit_if(branch.transfers.size() >= 2, kTwoFills);
  memory_.hit_if(is_sync && !faults && before.innermost_ssy <= before.spilled, kSsyInMemory);
  memory_.hit_if(is_brk && !faults && before.innermost_pbk <= before.spilled, kPbkInMemory);

  if (faults) {
    faults_.hit_if(is_sync, before.innermost_ssy == 0 ? kSyncWithoutSsy : kSyncUnderPbk);
    faults_.hit_if(is_brk, kBrkWithoutPbk);
    faults_.hit_if((is_sync || is_brk) && before.has_filled,
                   is_sync ? kSyncAfterFill : kBrkAfterFill);
    faults_.hit_if(opcode == Opcode::EXIT, kNoToken);
  }

  if (opcode == Opcode::BRDIV) {
    partners_.hit(branch.redirect->pc == test.immediate, test.operation.mods.neg_c);
  }
  if (opcode == Opcode::CALL || opcode == Opcode::RET) sample_addresses(test, lanes, instructions);
}

void BranchCoverage::sample_addresses(const Case& test, LaneMask lanes, unsigned instructions) {
  const bool is_ret = test.operation.opcode == Opcode::RET;
  const auto is_good = [=](std::uint64_t at) { return at != 0 && at < instructions; };
  const std::uint32_t address = test.a[std::countr_zero(lanes)];
  const std::uint32_t highest = test.a[std::bit_width(lanes) - 1];
  addresses_.hit_if(address == 0, kZero, is_ret);
  addresses_.hit_if(address == 1, kFirst, is_ret);
  addresses_.hit_if(address == instructions - 1, kLast, is_ret);
  addresses_.hit_if(address == instructions, kJustPast, is_ret);
  addresses_.hit_if(!is_good(address) && is_good(address & ones(sm_pins::kPcBits)), kHighBits,
                    is_ret);
  addresses_.hit_if(highest != address, kDiffer, is_ret);
  addresses_.hit_if(is_good(address) && !is_good(highest), kBadInAnotherLane, is_ret);
}

}  // namespace warpglass::benches::control
