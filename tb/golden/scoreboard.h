// The registers and predicates of one warp that instructions in flight have yet to write.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/isa/instruction.h"

namespace warpglass::golden {

inline bool reads_the_same(const isa::Footprint& one, const isa::Footprint& other) {
  return std::ranges::equal(one.reads, other.reads, [](auto x, auto y) {
    return x.first == y.first && x.count == y.count;
  });
}

class Scoreboard {
 public:
  using Range = isa::Footprint::Range;

  void reserve(const isa::Footprint& footprint) {
    registers_[footprint.write.first / 64] |= bits(footprint.write);
    predicates_ |= footprint.predicates_written;
  }

  void release(const isa::Footprint& footprint) {
    registers_[footprint.write.first / 64] &= ~bits(footprint.write);
    predicates_ &= ~footprint.predicates_written;
  }

  // Bit i stands for register range.first + i.
  unsigned pending(Range range) const { return overlap(range) >> range.first % 64; }
  unsigned pending_predicates() const { return predicates_; }

  // Read after write, or write after write.
  bool blocks(const isa::Footprint& footprint) const {
    std::uint64_t hazards = overlap(footprint.write);
    for (const Range range : footprint.reads) hazards |= overlap(range);
    hazards |= predicates_ & (footprint.predicates_read | footprint.predicates_written);
    return hazards != 0;
  }

 private:
  // A range is aligned to its size, so it lies within one word.
  static std::uint64_t bits(Range range) {
    return ((std::uint64_t{1} << range.count) - 1) << range.first % 64;
  }
  std::uint64_t overlap(Range range) const { return registers_[range.first / 64] & bits(range); }

  std::array<std::uint64_t, 4> registers_{};
  unsigned predicates_ = 0;
};

}  // namespace warpglass::golden
