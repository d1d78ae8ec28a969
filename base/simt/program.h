// A kernel's machine code, decoded once for execution.
#pragma once

#include <memory>
#include <vector>

#include "base/isa/kernel.h"

namespace warpglass::simt {

struct Decoded : isa::Instruction {
  // What executes it. All but kFlow simply go on to the next instruction.
  enum class Kind : std::uint8_t { kArithmetic, kAccess, kTexture, kCollective, kSpecial, kFlow };

  explicit Decoded(const isa::Instruction& instruction);

  Kind kind;
  isa::OpClass op_class;
  isa::Unit unit;
  isa::Widths widths;
  isa::Footprint footprint;
};

struct Program {
  // Throws InputError if the code names a register, a parameter or a target that does not exist.
  explicit Program(std::shared_ptr<const isa::Kernel> compiled);

  std::shared_ptr<const isa::Kernel> kernel;
  std::vector<Decoded> code;
  std::uint32_t parameter_bytes = isa::kArgumentsOffset;
  std::uint64_t address = 0;  // in device memory

  std::uint32_t pc_of(const Decoded& instruction) const { return &instruction - code.data(); }
  std::string place(const Decoded& instruction) const { return kernel->place(pc_of(instruction)); }
};

}  // namespace warpglass::simt
