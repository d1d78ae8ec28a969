// The programs that synthesis and proofs run: those of scripts/install-tools.sh, or else the
// path's.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/support/process.h"

namespace warpglass::synthesis {

// Throws InputError, with the command that installs it.
[[noreturn]] void refuse_without(std::string_view what);

// The first argument is the tool's name. Throws InputError if there is no such tool.
ProcessResult run_tool(std::vector<std::string> arguments, const std::filesystem::path& folder);

// The first number with a dot in it that the tool prints when it is given `option`.
std::string version_of(const std::string& tool, const std::string& option);

}  // namespace warpglass::synthesis
