// What makes a command valid. The stages rely on it, and check nothing again.
#pragma once

#include "base/simt/allocations.h"
#include "sc_models/graphics/commands.h"

namespace warpglass::graphics {

// Each throws InputError, saying what is wrong.
void check(const Clear& clear, const simt::Allocations& allocations);
void check(const Resolve& resolve, const simt::Allocations& allocations);
void check(const Draw& draw, const simt::Allocations& allocations);

}  // namespace warpglass::graphics
