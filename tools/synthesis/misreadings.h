// SystemVerilog that Yosys 0.23 takes for another circuit, without a word.
#pragma once

#include "tb/loader/sources.h"

namespace warpglass::synthesis {

// Throws InputError at the first such place, with what to write instead.
void refuse_misreadings(const units::Source& source);

}  // namespace warpglass::synthesis
