// What the branch unit's stimulus hands to its checks and to its coverage.
#pragma once

#include <array>
#include <deque>
#include <optional>

#include "tb/benches/sm/control_golden.h"

namespace warpglass::benches::control {

inline constexpr std::array kBranchOpcodes = {
    isa::Opcode::BRA, isa::Opcode::BRDIV, isa::Opcode::CALL, isa::Opcode::RET, isa::Opcode::EXIT,
    isa::Opcode::SSY, isa::Opcode::PBK,   isa::Opcode::SYNC, isa::Opcode::BRK, isa::Opcode::TRAP};

using SpillData = decltype(simt::TokenTransfer::words);

struct Transfer {
  sm_pins::Spill request;
  SpillData data;  // that is stored, or that memory answers
  bool overflows;
};

// An instruction, and all that the branch unit owes for it. The bench strikes each off as it comes.
struct Branch {
  Execution execution;
  std::deque<Transfer> transfers;
  std::optional<sm_pins::Redirect> redirect;
  bool owes_exit = false;
  bool owes_result = true;
  bool is_simple = true;  // it pops one token at most, and moves none
};

// A warp's stack. Tokens are counted from the bottom, from 1.
struct StackView {
  unsigned depth = 0, innermost_ssy = 0, innermost_pbk = 0;
  unsigned spilled = 0;
  bool has_filled = false;

  bool may_sync() const { return innermost_ssy > innermost_pbk; }
  bool may_break() const { return innermost_pbk != 0; }
};

}  // namespace warpglass::benches::control
