// What a thread's registers cost in warps.
#pragma once

#include "base/isa/lanes.h"
#include "base/isa/target.h"
#include "sw/ptx/ir.h"

namespace warpglass::ptx {

// The most registers with which an SM holds as many warps as with `needed`. Like ptxas, the
// compiler spends those freely, and never gives up a warp to hide latency.
inline unsigned free_registers(const isa::Target& target, unsigned needed) {
  constexpr unsigned kGranule = 8, kQuarters = 4, kMostWarps = 16;  // in a quarter of the SM
  constexpr unsigned kFewest = 20;  // which let Fermi fill its SM too
  const auto warps = [&](unsigned registers) {
    return std::min(target.sm_registers / (kQuarters * isa::kWarpSize * registers), kMostWarps);
  };
  if (needed <= kFewest && warps(kFewest) < kMostWarps) return kFewest;
  unsigned count = align_up(needed, kGranule);
  while (count < isa::kZeroRegister && warps(count + kGranule) == warps(count)) count += kGranule;
  return count;
}

}  // namespace warpglass::ptx
