// A machine instruction, its 128-bit encoding and its text.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "base/isa/operation.h"

namespace warpglass::isa {

inline constexpr std::uint8_t kZeroRegister = 255;  // RZ: reads as zeros of any width; drops writes
inline constexpr std::uint8_t kTruePredicate = 7;   // PT: reads as true; drops writes

struct Source {
  enum class Kind : std::uint8_t {
    kRegister,
    kImmediate,  // Instruction::immediate. As a pair: the high word for FP64, else zero-extended.
    kParam,      // the parameter bank, at byte Instruction::immediate
    kPredicate,  // 1 where predicate `index` is true, else 0
  };
  Kind kind = Kind::kRegister;
  std::uint8_t index = kZeroRegister;

  bool operator==(const Source&) const = default;
};

struct Predicate {
  std::uint8_t index = kTruePredicate;
  bool negated = false;

  bool operator==(const Predicate&) const = default;
};

struct Instruction : Operation {
  Predicate guard;  // lanes where it is false do nothing
  std::uint8_t d = kZeroRegister;
  std::uint8_t predicate_out = kTruePredicate;
  std::array<Source, 3> sources;
  Predicate predicate_in;
  // One of: an immediate or parameter operand, an address offset, a branch target (an index into
  // the kernel's code), a special register, or the index of a TRAP's message.
  std::uint32_t immediate = 0;

  bool operator==(const Instruction&) const = default;
};

// Whether its immediate is the index of an instruction.
bool has_target(const Instruction& instruction);

// The registers and predicates that an instruction touches, as the scoreboard sees them.
struct Footprint {
  struct Range {
    std::uint8_t first = 0;  // a multiple of count
    std::uint8_t count = 0;  // 0, 1, 2 or 4
  };
  std::array<Range, 3> reads;
  Range write;
  std::uint8_t predicates_read = 0;  // one bit a predicate, the guard included; never PT
  std::uint8_t predicates_written = 0;

  bool writes_anything() const { return write.count != 0 || predicates_written != 0; }
};
Footprint footprint(const Instruction& instruction);

using Word = std::array<std::uint64_t, 2>;
Word encode(const Instruction& instruction);
Instruction decode(const Word& word);

std::string to_string(const Operation& operation);      // "FFMA.RZ.FTZ"
std::string to_string(const Instruction& instruction);  // "@!P0 FFMA.RZ.FTZ R2, -R0, R1, c[0x24]"

}  // namespace warpglass::isa
