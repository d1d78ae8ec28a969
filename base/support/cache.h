// The size of the user's cache. An entry is a file or folder in one of the folders of cache_dir().
#pragma once

#include <filesystem>

namespace warpglass {

void note_cache_use(const std::filesystem::path& entry);

// Removes the entries that have gone unused the longest, until the rest fit in WARPGLASS_CACHE_MB
// (1024 unless it is set). Those of the last ten minutes stay, since another run may be using them.
void trim_cache();

}  // namespace warpglass
