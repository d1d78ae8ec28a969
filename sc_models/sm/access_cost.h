// What a profile says of one warp's access.
#pragma once

#include "base/simt/access.h"
#include "sc_models/memory/config.h"
#include "sc_models/trace/log.h"

namespace warpglass::sm {

// All but `busy_clocks`. `passes` are those that it took over the banks.
trace::AccessCost cost_of(const simt::Access& access, unsigned passes,
                          const memory::Config::Shared& banks);

}  // namespace warpglass::sm
