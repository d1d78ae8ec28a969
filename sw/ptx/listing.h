// Machine instructions in their final order, before they are encoded.
#pragma once

#include "sw/ptx/ir.h"

namespace warpglass::ptx {

// In a kernel that makes real calls, R0 holds the local address of the running routine's frame, and
// R1 where that routine returns to. Frames grow upwards, and a function saves what it writes.
inline constexpr std::uint8_t kFrameRegister = 0, kLinkRegister = 1;

// A place in the code. The first ones are the routines, by number.
using Label = std::uint32_t;

class Listing {
 public:
  explicit Listing(std::size_t routines) : labels_(routines), makes_calls_(routines > 1) {}

  bool makes_calls() const { return makes_calls_; }

  Label new_labels(std::size_t count = 1);
  void bind(Label label) { labels_[label] = code_.size(); }

  // The reference holds until the next is added.
  isa::Instruction& add(Opcode opcode, Modifiers mods = Modifiers{});
  isa::Instruction& jump(Opcode opcode, Label target, isa::Predicate guard = {});

  // A word of local memory, at `offset` from the register `base`.
  struct Slot {
    std::uint8_t base;
    std::uint32_t offset;
  };
  void store(Slot slot, std::uint8_t from);
  void load(std::uint8_t to, Slot slot);
  void store_predicate(Slot slot, isa::Predicate from, std::uint8_t scratch = kLinkRegister);
  void load_predicate(std::uint8_t to, Slot slot, std::uint8_t scratch = kLinkRegister);

  unsigned count(Opcode opcode) const {
    return std::ranges::count(code_, opcode, &isa::Instruction::opcode);
  }

  // Fills in the kernel's code, lines and registers.
  void encode(isa::Kernel& kernel);

  isa::Kernel::Line line;  // of the instructions that are added next

 private:
  std::vector<isa::Instruction> code_;
  std::vector<isa::Kernel::Line> lines_;
  std::vector<std::uint32_t> labels_;  // the index in `code_` of each
  const bool makes_calls_;
};

}  // namespace warpglass::ptx
