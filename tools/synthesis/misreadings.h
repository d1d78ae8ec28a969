// SystemVerilog that Yosys 0.23 takes for another circuit, without a word.
#pragma once

#include <string_view>

#include "tb/loader/sources.h"

namespace warpglass::synthesis {

// Throws InputError at the first such place in a file of the user's, with what to write instead.
// `expansion` is the preprocessed text of `sources`.
void refuse_misreadings(std::string_view expansion, const units::SourceList& sources);

}  // namespace warpglass::synthesis
