#include "tb/loader/used_files.h"

#include <mutex>
#include <set>

#include "base/support/errors.h"

namespace warpglass::units {
namespace {

struct FilesInUse {
  std::mutex mutex;
  std::set<std::string> paths;
};

// It is never destroyed, since a CUDA program's run is concluded as the program exits.
FilesInUse& files_in_use() {
  static auto* const files = new FilesInUse;
  return *files;
}

}  // namespace

void note_used_file(const std::string& path) {
  const std::lock_guard lock(files_in_use().mutex);
  files_in_use().paths.insert(path);
}

std::vector<std::string> used_files() {
  const std::lock_guard lock(files_in_use().mutex);
  return {files_in_use().paths.begin(), files_in_use().paths.end()};
}

void require_users_rtl(const std::filesystem::path& rtl_dir, std::uint64_t cycles) {
  if (rtl_dir.empty() || (cycles != 0 && !used_files().empty())) return;
  throw InputError(
      "{}: none of the folder's files took part in this run, which says nothing of them",
      rtl_dir.string());
}

}  // namespace warpglass::units
