// An SM's banked shared memory: what an access does, and how many passes over the banks it takes.
#pragma once

#include <cstdint>

#include "base/simt/access.h"
#include "sc_models/memory/config.h"

namespace warpglass::memory {

unsigned shared_passes(const simt::Access& access, const Config::Shared& config);

// Does the access's shared lanes, lowest first. True if a byte of `memory` changed.
bool access_shared(simt::Access& access, std::uint8_t* memory);

}  // namespace warpglass::memory
