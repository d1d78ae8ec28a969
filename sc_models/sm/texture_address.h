// The front half of a texture unit: turns coordinates into the addresses and weights of texels.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "tb/golden/texture.h"

namespace warpglass::memory {

// A descriptor as the unit keeps it, with the places of its levels worked out.
struct TextureHeader {
  TextureHeader() = default;
  explicit TextureHeader(const isa::TextureDescriptor& from);

  isa::TextureDescriptor descriptor;
  std::array<isa::TextureLevel, isa::kMaxTextureLevels> levels;
};

// One texel that a lane needs.
struct Tap {
  enum Source : std::uint8_t { kMemory, kBorder, kZeros };

  std::uint64_t address;  // from the start of device memory
  std::uint32_t weight;   // 0 for a texel that is passed on unfiltered
  Source source;
  bool ends_level;
};

// A lane takes `probes` samples along its footprint, and each from one level or two.
struct LanePlan {
  unsigned probes = 1;
  unsigned far_weight = 0;  // of the second level, in 256ths; 0 if there is none
  unsigned passes = 0;      // through a bilinear filter
};

struct TexturePlan {
  std::array<LanePlan, isa::kWarpSize> lanes;
  std::vector<Tap> taps;  // by lane, then by probe, then by level
};

void plan_taps(const simt::TextureAccess& access, isa::LaneMask lanes, const TextureHeader& header,
               TexturePlan& plan);

}  // namespace warpglass::memory
