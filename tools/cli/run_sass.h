// `warpglass run FILE.sass`: runs hand-written kernels, and checks what they leave in their
// buffers.
#pragma once

#include <filesystem>

#include "tools/cli/run.h"

namespace warpglass::cli {

bool is_sass(const std::filesystem::path& file);

int run_sass(const RunRequest& request);

}  // namespace warpglass::cli
