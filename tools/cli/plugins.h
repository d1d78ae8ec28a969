// What `--plugin` is given: a shared library, or one C++ file, which is compiled and then cached.
#pragma once

#include <filesystem>

namespace warpglass::cli {

// An absolute path. Throws InputError with the compiler's messages.
std::filesystem::path plugin_library(const std::filesystem::path& file);

}  // namespace warpglass::cli
