// What the integer and floating-point comparisons have in common.
#pragma once

#include "base/isa/lanes.h"
#include "base/isa/operation.h"

namespace warpglass::golden {

// The lanes in which a and b stand in each relation.
struct Relations {
  isa::LaneMask less = 0, equal = 0, greater = 0, unordered = 0;

  isa::LaneMask satisfying(isa::Compare compare) const {
    const auto wanted = [compare](isa::Compare relation, isa::LaneMask lanes) {
      return (isa::mode(compare) & isa::mode(relation)) != 0 ? lanes : 0;
    };
    return wanted(isa::Compare::kLt, less) | wanted(isa::Compare::kEq, equal) |
           wanted(isa::Compare::kGt, greater) | wanted(isa::Compare::kNan, unordered);
  }
};

// For .AND, .OR and .XOR.
inline isa::LaneMask combine(isa::Combine how, isa::LaneMask result, isa::LaneMask p) {
  if (how == isa::Combine::kAnd) return result & p;
  return how == isa::Combine::kOr ? result | p : result ^ p;
}

}  // namespace warpglass::golden
