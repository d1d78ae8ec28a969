// Executables that `run` has compiled before, so that running a program again starts at once.
#pragma once

#include "tools/cli/toolchain.h"

namespace warpglass::cli {

// Compiles the sources unless the cache has what that would make. Either way, the compiler's
// warnings are shown, and every file that it read is noted as an input.
std::filesystem::path cached_executable(const Strings& sources, const Flags& flags);

}  // namespace warpglass::cli
