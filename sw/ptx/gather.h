// Shuffles, votes and matches work on the lanes that run together. With independent threads, the
// compiler must first gather the lanes that their mask names.
#pragma once

#include <map>

#include "sw/ptx/assemble.h"
#include "sw/ptx/listing.h"
#include "sw/ptx/regions.h"

namespace warpglass::ptx {

// Mostly a WARPSYNC does that. But partners may also come to like instructions on the two sides of
// a branch. Then each that finds some missing calls one shared copy of the instruction, where they
// all meet. That is rare, so its operands and the registers that it needs go through local memory.
class Gatherer {
 public:
  // It places what it needs in the kernel's frame.
  Gatherer(const std::vector<AllocatedRoutine>& routines, const Regions& kernel_regions,
           Listing& listing, std::uint32_t& frame_bytes);

  // Adds a collective. `is_gathered`: the lanes of its mask are known to run together. Returns
  // whether they are known to after it.
  bool add(const isa::Instruction& collective, bool is_gathered);

  // Adds the calls and the shared copies, after all other code.
  void finish();

 private:
  struct Detour {
    isa::Instruction collective;
    isa::Kernel::Line line;
    Label start, back;
  };

  static bool can_meet_apart(const Routine& routine, const Regions& regions, Opcode opcode);
  Listing::Slot slot(unsigned index) const;
  void store_source(const isa::Instruction& collective, unsigned source, unsigned first_slot);
  void add_call(const Detour& detour, Label copy);
  void add_copy(Opcode opcode);

  Listing& out_;
  std::map<Opcode, std::vector<Modifiers>> shared_;  // the copy executes each of these forms
  std::uint32_t area_ = 0;
  std::vector<Detour> detours_;
};

}  // namespace warpglass::ptx
