// Follows values that have no meaning through one warp's registers, and warns when one is used.
//
// To read such a value is not yet a mistake. A compiler moves loads above the test that guards
// them, and a shuffle is often followed by a test of where it read from.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/isa/lanes.h"
#include "base/simt/program.h"

namespace warpglass::simt {

class Warp;
struct Warnings;

class UnsetValues {
 public:
  using Predicates = std::array<isa::LaneMask, 8>;

  struct Origin {
    const Decoded* instruction;  // a load, an atomic or a shuffle
    isa::Space space;
    std::uint64_t address;  // from the start of the space; for a shuffle, the lane that it read
  };
  static void warn(const Warp& warp, unsigned lane, const Origin& origin, Warnings& warnings);

  // While this is false, the warp need not call the note_ functions.
  bool any() const { return held_ != 0; }
  void clear();

  // One word of the origin's result is unset. `may_be_copied`: it came with others that are set, as
  // a structure's padding does.
  void add(const Warp& warp, unsigned lane, unsigned word, const Origin& origin, bool may_be_copied,
           Warnings& warnings);

  void note_issue(const Warp& warp);
  // With a bypass, an instruction has its last lanes' operands only a clock after it issues.
  void note_operands(const Decoded& instruction, const isa::Operands& operands,
                     const Predicates& predicates) {
    if (&instruction == pending_) keep_operands(operands, predicates);
  }

  // For each word of a store that has issued, the lanes in which it copies an unset value.
  std::array<isa::LaneMask, 4> copied_by(const Decoded& store) const;

 private:
  // A register or a predicate.
  struct Cell {
    isa::LaneMask unset = 0;
    isa::LaneMask may_be_copied = 0;
    std::array<Origin, isa::kWarpSize> origins;
  };

  Cell& predicate(unsigned index) { return cells_[index]; }
  Cell& reg(unsigned index) { return cells_[Predicates().size() + index]; }
  template <typename Visitor>
  void for_each_result(const Decoded& instruction, Visitor visit);

  void assign(Cell& to, isa::LaneMask lanes, const Cell& from);
  void use(const Warp& warp, const Cell& cell, isa::LaneMask lanes);
  void keep_operands(const isa::Operands& operands, const Predicates& predicates);
  void compute(const Decoded& instruction, isa::LaneMask active);
  void consume(const Warp& warp, const Decoded& instruction, isa::LaneMask active);

  unsigned held_ = 0;  // cells with a lane unset
  std::vector<Cell> cells_;
  Warnings* warnings_ = nullptr;
  const Decoded* pending_ = nullptr;  // arithmetic that has issued, for compute()
  isa::LaneMask pending_lanes_ = 0;
  Predicates predicates_{};
  isa::LaneMask compared_ = 0;  // where its comparison holds, if it is an ISETP
  const Decoded* store_ = nullptr;
  std::array<isa::LaneMask, 4> copied_{};
};

}  // namespace warpglass::simt
