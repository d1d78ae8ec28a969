// What the compiler must know about the chip.
#pragma once

#include <array>

#include "base/isa/opcode.h"

namespace warpglass::isa {

// How the lanes of a warp part and meet again: by a stack of tokens, or by barrier registers.
enum class Divergence { kStack, kIndependentThreads };
inline constexpr unsigned kStackTokens = 16;  // a warp, before the oldest spill to local memory
inline constexpr unsigned kConvergenceBarriers = 16;

struct Target {
  unsigned compute_capability = 70;  // ten times: 13, 20, 60, 70
  unsigned max_registers = 255;      // a thread
  unsigned sm_registers = 65536;     // limits a kernel with launch bounds
  bool fused_fp32 = true;  // false: a program's FP32 flushes, and its fma becomes FMAD (GT200)
  bool sfu_sqrt = true;    // false: sqrt.approx is rcp(rsqrt(x))
  bool sfu_fixed_angle = false;  // true: sin and cos use the kSinFixed and kCosFixed reduction
  // For the instruction scheduler: clocks until a dependent instruction, by Unit.
  std::array<unsigned, kUnitNames.size()> latency = {4, 4, 8, 6, 14, 18, 10};
  unsigned register_banks = 0;      // if not 0, three sources in one bank cost a clock
  unsigned reserved_registers = 0;  // of a thread's, for its own program counter
  unsigned guard_latency = 0;       // least clocks from a comparison to what its predicate guards
  unsigned constant_words = 0;      // how many Kernel::constants there may be
  Divergence divergence = Divergence::kIndependentThreads;
};

}  // namespace warpglass::isa
