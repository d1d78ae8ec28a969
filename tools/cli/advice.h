// What to do instead, for what clang would otherwise report as a mistake in the program.
#pragma once

#include <string>

namespace warpglass::cli {

// Takes the messages of a step that failed. Returns the rest of a sentence, from its colon, or
// nothing. `architecture` is the one that the code was compiled for, as in sm_70.
std::string advice_on(const std::string& messages, unsigned architecture);

}  // namespace warpglass::cli
