// The programs that the front end's bench runs. An instruction is a function of the kernel's seed
// and its pc, and so is a parameter. So a kernel may be as long as a pc allows, and takes no room.
#pragma once

#include <cstdint>
#include <optional>

#include "base/isa/instruction.h"
#include "base/isa/lanes.h"
#include "tb/benches/random.h"
#include "tb/pins/sm_types.h"

namespace warpglass::benches::front_end {

inline constexpr unsigned kLineInstructions = sm_pins::kLineBytes / sizeof(isa::Word);

// A kernel ends with an EXIT. What comes before is random, or the same instruction throughout.
struct Kernel {
  // The last two have no hazards: all else is RZ or PT.
  enum class Operands { kRandom, kNone, kResultsInTurn };

  std::uint64_t seed = 0;
  std::uint64_t code = 0, parameters = 0;  // lines
  std::uint32_t instructions = 1, parameter_bytes = 8;
  unsigned registers = isa::kZeroRegister;  // few make for many hazards
  unsigned control_one_in = 8;              // of its instructions may stop fetch
  std::optional<isa::Opcode> only;          // in place of a random opcode
  Operands operands = Operands::kRandom;
  bool is_all_near_misses = false;  // each instruction is one bit from a legal one

  // Its size and its mix; the caller gives it its place.
  static Kernel draw(Random& random);

  isa::Instruction at(std::uint32_t pc) const;
  std::uint32_t parameter(std::uint32_t byte) const;

  // Nothing, if that line is not of this client's part of the kernel.
  std::optional<isa::Row> line(sm_pins::Client client, std::uint64_t line) const;
};

}  // namespace warpglass::benches::front_end
