// Dispatch units shaped like those of the four chips, and instructions to give them.
#pragma once

#include "base/isa/issue.h"

namespace warpglass::testing {

inline constexpr isa::DispatchShape kFermi{2, 48, 64, 4, 0b1100, 1, 0b0010, 40};
inline constexpr isa::DispatchShape kVolta{4, 64, 256, 7, 0b1000000, 1};
inline constexpr isa::DispatchShape kPascal{2, 64, 256, 5, 0b10000, 2};
inline constexpr isa::DispatchShape kTesla{1, 32, 128, 5, 0, 1};

// Fermi's ports. All four shapes have the first two for each scheduler.
inline constexpr std::uint8_t kBranch = 0, kCore = 1, kSfu = 2, kMemory = 3;

inline isa::Predecoded to(unsigned port, std::uint8_t hold = 1,
                          const isa::Footprint& footprint = {}) {
  return {footprint, static_cast<std::uint8_t>(1U << port), hold};
}

inline isa::Predecoded fp64(std::uint8_t hold = 1) { return {{}, 1U << kCore, hold, true}; }

inline isa::Footprint reads(std::uint8_t first, std::uint8_t count = 1) {
  return {.reads = {{{first, count}}}};
}

inline isa::Footprint writes(std::uint8_t first, std::uint8_t count = 1) {
  return {.write = {first, count}};
}

}  // namespace warpglass::testing
