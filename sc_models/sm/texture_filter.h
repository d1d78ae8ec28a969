// The back half of a texture unit: converts the texels that have arrived, and blends them.
#pragma once

#include <span>

#include "sc_models/sm/texture_address.h"

namespace warpglass::memory {

// A texel's bytes as memory holds them, lowest first.
using RawTexel = std::array<std::uint32_t, 4>;

// Fills in the lanes' results. `texels` has one entry for each of the plan's taps from memory.
void filter_taps(const TexturePlan& plan, std::span<const RawTexel> texels,
                 const isa::TextureDescriptor& texture, isa::LaneMask lanes,
                 simt::TextureAccess& access);

}  // namespace warpglass::memory
