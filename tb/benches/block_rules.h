// What is particular to the bench of one arithmetic block.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "tb/benches/random.h"
#include "tb/pins/blocks.h"

namespace warpglass::benches {

using units::BlockShape;
using units::BlockValues;
using units::Wide;

// The low `count` bits, for a count below 128.
constexpr Wide wide_ones(unsigned count) { return (Wide{1} << count) - 1; }

struct BlockRules {
  // Inputs that are likely to find a fault. The bench cuts each to its width.
  BlockValues (*stimulus)(const BlockShape&, Random&);

  BlockValues (*golden)(const BlockShape&, const BlockValues& inputs);

  // For each of the `bins`, whether this case hits it.
  std::vector<bool> (*sample)(const BlockShape&, const BlockValues& inputs,
                              const BlockValues& outputs);
  std::vector<std::string> bins;

  std::array<unsigned, 3> zero_top_bits{};  // of each input, by the block's contract
};

const BlockRules& rules_of(const units::ArithmeticBlock& block);

}  // namespace warpglass::benches
