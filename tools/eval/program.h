// One PTX instruction as machine code. The instruction is wrapped in a kernel and given to the
// project's compiler, so it becomes just what it would become in a program.
#pragma once

#include <optional>
#include <vector>

#include "base/isa/instruction.h"
#include "base/isa/target.h"
#include "tools/eval/form.h"

namespace warpglass::eval {

// The kernel loads operand i from 8-byte slot i of shared memory, and stores to these.
inline constexpr unsigned kResultSlot = 9, kCarrySlot = 10, kSlots = 11;

struct Program {
  struct Step {
    isa::Instruction instruction;
    bool wrapper;  // it only moves operands in or results out
  };

  Form form;
  std::vector<Step> code;  // none for dot4, which is not PTX

  bool is_dot_product() const { return form.mnemonic() == "dot4"; }

  // What it asks of the execution units, in order.
  std::vector<isa::Operation> operations() const;
};

// Throws InputError if the compiler does not support the instruction.
Program compile(const Form& form, const isa::Target& target);

}  // namespace warpglass::eval
