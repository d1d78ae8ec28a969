// Coverage that any unit has: which operations went in, and how each followed the one before.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "tb/benches/coverage.h"
#include "tb/benches/operations.h"
#include "tb/pins/execution_unit.h"

namespace warpglass::benches {

class TrafficCoverage {
 public:
  TrafficCoverage(Coverage& coverage, std::span<const isa::Operation> operations, unsigned depth)
      : depth_(depth),
        operations_(coverage.add("opcode with modifiers", names(operations))),
        gaps_(coverage.add("issued", {"back to back", "after a bubble", "to an empty pipeline",
                                      "straight after another operation"})),
        corners_(coverage.add("directed corners", {"every combination tried"})) {
    for (const isa::Operation operation : operations) bins_.emplace(key(operation), bins_.size());
  }

  void sample(isa::Operation operation, unsigned gap) {
    operations_.hit(bins_.at(key(operation)));
    gaps_.hit(bucket(gap, {1, depth_}));
    gaps_.hit_if(gap == 0 && operation != previous_, 3);
    previous_ = operation;
  }

  void sample_corners(bool done) { corners_.hit_if(done, 0); }

 private:
  static std::uint64_t key(isa::Operation operation) {
    return std::uint64_t{operation.mods.bits()} << 8 | isa::mode(operation.opcode);
  }

  static std::vector<std::string> names(std::span<const isa::Operation> operations) {
    std::vector<std::string> all;
    for (const isa::Operation operation : operations) all.push_back(describe(operation));
    return all;
  }

  unsigned depth_;
  CoverPoint& operations_;
  CoverPoint& gaps_;
  CoverPoint& corners_;
  std::unordered_map<std::uint64_t, std::size_t> bins_;
  isa::Operation previous_;
};

}  // namespace warpglass::benches
