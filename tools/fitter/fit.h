// Chooses the coefficients of the SFU's ROM.
#pragma once

#include "tb/golden/sfu_tables.h"

namespace warpglass::fitter {

// The row whose worst error, over every argument that selects it, is least.
golden::SfuRow fit_row(golden::SfuTable table, unsigned index);

}  // namespace warpglass::fitter
