// The bench of an arithmetic block. It is the smallest one, and has all the parts of the others.
//
//     stimulus ---> driver --->   DUT    ---> scoreboard ---> coverage
//        ^                                        ^              ^
//     BlockRules                             BlockRules      BlockRules
//
// BlockRules (block_rules.cpp) hold all that is particular to one block.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "tb/benches/bench.h"
#include "tb/pins/blocks.h"
#include "tb/waves/waves.h"

namespace warpglass::benches {

// As those of dut.h. `power_up` gives the block's harness.
struct BlockDut {
  const units::ArithmeticBlock& block;
  std::function<std::unique_ptr<units::Module>(std::uint64_t seed)> power_up;
  bool has_unknowns = false;
  units::Waves* waves = nullptr;
};

// Enough to try every input of the small shapes. A case is one shape's result.
inline constexpr std::uint64_t kBlockCases = 500'000;

// Throws RtlError.
void run_block_bench(const BlockDut& dut, const Plan& plan, Result& result);

}  // namespace warpglass::benches
