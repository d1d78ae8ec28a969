// The life of one warp, as the branch unit sees it: a random walk of the golden model, which climbs
// to some depth of its stack and comes down again, until its threads have exited or it faults.
#pragma once

#include <map>

#include "tb/benches/sm/branch_case.h"
#include "tb/benches/sm/branch_coverage.h"

namespace warpglass::benches::control {

class WarpWalk {
 public:
  WarpWalk(simt::Program& program, unsigned slot, Random& random, BranchCoverage& coverage);

  isa::LaneMask lanes() { return flow().live(); }
  bool has_ended() const { return has_ended_; }

  // Chooses the next instruction, and has the golden model execute it.
  Case choose();
  Branch execute(const Case& test);

 private:
  simt::Reconvergence& flow() { return golden_.warp(0).flow(); }

  isa::Opcode choose_opcode();
  std::uint32_t choose_pc();
  void choose_addresses(Case& test);
  void choose_partners(Case& test);
  void move_tokens(Branch& branch);
  void look_at_stack();

  Random& random_;
  BranchCoverage& coverage_;
  unsigned slot_, instructions_;
  bool is_reckless_;   // it breaks a rule now and then
  bool loses_tokens_;  // memory clears the masks of its divergence tokens
  unsigned summit_;    // the depth that it climbs to,
  unsigned climbs_;    // and how many times more
  unsigned room_;      // groups of tokens that fit in its local memory
  GoldenBlock golden_;
  StackView view_;
  std::map<unsigned, SpillData> memory_;
  bool is_climbing_ = true, has_ended_ = false;
};

}  // namespace warpglass::benches::control
