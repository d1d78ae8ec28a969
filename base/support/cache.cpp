#include "base/support/cache.h"

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <tuple>
#include <vector>

#include "base/support/errors.h"
#include "base/support/files.h"
#include "base/support/text.h"

namespace warpglass {
namespace {

namespace fs = std::filesystem;

// Another run may be trimming too, so a file that has vanished is no error here.
std::vector<fs::path> children_of(const fs::path& folder) {
  std::error_code vanished;
  std::vector<fs::path> children;
  for (fs::directory_iterator next(folder, vanished), end; next != end; next.increment(vanished)) {
    children.push_back(*next);
  }
  return children;
}

std::uint64_t bytes_in(const fs::path& path) {
  std::error_code no_file;
  std::uint64_t bytes = fs::file_size(path, no_file);
  if (!no_file) return bytes;
  bytes = 0;
  for (const fs::path& child : children_of(path)) bytes += bytes_in(child);
  return bytes;
}

std::uint64_t cache_limit_mb() {
  const char* const text = std::getenv("WARPGLASS_CACHE_MB");
  if (text == nullptr || *text == '\0') return 1024;
  const std::optional<NumberRange> limit = parse_range(text);
  if (limit && limit->first == limit->last) return limit->first;
  throw InputError("WARPGLASS_CACHE_MB must be a whole number, not {:?}", text);
}

}  // namespace

void note_cache_use(const fs::path& entry) {
  std::error_code read_only;
  fs::last_write_time(entry, fs::file_time_type::clock::now(), read_only);
}

void trim_cache() {
  std::error_code vanished;
  std::vector<std::tuple<fs::file_time_type, fs::path, std::uint64_t>> entries;
  std::uint64_t total = 0;
  for (const fs::path& folder : children_of(cache_dir())) {
    for (const fs::path& entry : children_of(folder)) {
      const std::uint64_t bytes = bytes_in(entry);
      entries.emplace_back(fs::last_write_time(entry, vanished), entry, bytes);
      total += bytes;
    }
  }
  std::ranges::sort(entries);
  const std::uint64_t limit_mb = cache_limit_mb();
  const auto recent = fs::file_time_type::clock::now() - std::chrono::minutes(10);
  for (const auto& [used, entry, bytes] : entries) {
    if (total >> 20 < limit_mb || used > recent) break;
    fs::remove_all(entry, vanished);
    total -= bytes;
  }
}

}  // namespace warpglass
