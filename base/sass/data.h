// A directed test's data: the kernel's arguments, what they hold at first, and what they must
// after.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/isa/operation.h"

namespace warpglass::sass {

class Tokens;

// The values of some consecutive elements.
struct Fill {
  enum class Kind { kRepeat, kRamp, kRandom, kAddress };

  unsigned line = 0;
  std::uint32_t first = 0, count = 0;
  Kind kind = Kind::kRepeat;
  std::vector<std::uint64_t> numbers;  // the values; or a start and a step; or a seed
  std::string buffer;    // whose address it is; the assembler puts its index in `numbers`
  double tolerance = 0;  // of an expected float; with 0 its bits are compared

  // The bits of element `first + i`. Not for an address, which only load() knows.
  std::uint64_t at(std::uint32_t i, isa::Type type) const;
};

struct Variable {
  std::string name;
  unsigned line = 0;
  // A parameter is passed by value. A buffer is kGlobal or kConstant, and its address is passed.
  isa::Space space = isa::Space::kParam;
  isa::Type type = isa::Type::kU32;
  std::uint32_t count = 1;
  std::vector<Fill> fills;  // later ones lie on top
  std::vector<Fill> expected;

  bool is_buffer() const { return space != isa::Space::kParam; }
  std::size_t offset_of(std::uint32_t index) const {
    return std::size_t{index} * isa::bytes_of(type);
  }
  std::size_t bytes() const { return offset_of(count); }
  std::vector<std::uint8_t> bytes_of(const Fill& fill) const;
};

// Reads `= VALUES` for `count` elements from `first`. With `may_end_sooner`, a plain list sets the
// count. Throws Mistake.
Fill read_fill(Tokens& tokens, isa::Type type, std::uint32_t first, std::uint32_t count,
               bool may_end_sooner);

struct Comparison {
  std::uint64_t checked = 0, wrong = 0;
  std::vector<std::string> messages;  // about the first few that are wrong

  // Holds a buffer's bytes after the kernel against all that is expected of it.
  void add(const Variable& buffer, std::span<const std::uint8_t> bytes, const std::string& file);
};

}  // namespace warpglass::sass
