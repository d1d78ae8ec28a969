#include "sw/cli/program_cache.h"

#include <cstdlib>
#include <set>
#include <sstream>

#include "sw/support/cache.h"
#include "sw/support/errors.h"
#include "sw/support/text.h"

namespace warpglass::cli {
namespace {

namespace fs = std::filesystem;

std::string version_of(const fs::path& file) {
  std::error_code absent;
  return std::to_string(fs::last_write_time(file, absent).time_since_epoch().count());
}

// Names the request, whatever its files hold.
std::string request_key(const Strings& sources, const Flags& flags) {
  Strings parts = {fs::current_path(), install_dir(), version_of("/proc/self/exe"),
                   version_of(Toolchain::clang())};
  for (const char* name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"}) {
    const char* value = std::getenv(name);
    parts.emplace_back(value != nullptr ? value : "");
  }
  parts.insert(parts.end(), sources.begin(), sources.end());
  parts.insert(parts.end(), flags.common.begin(), flags.common.end());
  std::string text;
  for (const std::string& part : parts) text += part + '\0';
  return digest(text);
}

// Names the request together with what the files of `list`, one a line, hold now.
std::string contents_key(const std::string& request, const std::string& list) {
  std::string text = request;
  std::istringstream lines(list);
  for (std::string file; std::getline(lines, file);) {
    text += file + (fs::is_regular_file(file) ? digest(read_file(file)) : "");
  }
  return digest(text);
}

}  // namespace

fs::path cached_executable(const Strings& sources, const Flags& flags) {
  const fs::path cache = cache_dir() / "programs";
  const std::string request = request_key(sources, flags);
  const fs::path list_file = cache / (request + ".files");
  const fs::path name = fs::path(sources.front()).stem();
  if (fs::exists(list_file)) {
    fs::path executable = cache / contents_key(request, read_file(list_file)) / name;
    note_cache_use(list_file);
    note_cache_use(executable.parent_path());
    if (fs::exists(executable)) return executable;
  }

  fs::create_directories(cache);
  const TemporaryDir draft(cache);
  const auto started = fs::last_write_time(draft.path());
  Toolchain toolchain(flags);
  toolchain.executable(sources, draft.path() / name);

  std::string list;
  bool edited = false;
  const Strings& read = toolchain.dependencies();
  for (const std::string& file : std::set(read.begin(), read.end())) {
    list += file + '\n';
    std::error_code absent;
    const auto written = fs::last_write_time(file, absent);
    edited |= absent || (written > started && written <= fs::file_time_type::clock::now());
  }
  // If a file changed under the compiler, no later run may find this executable.
  const fs::path entry = cache / contents_key(edited ? draft.path().string() : request, list);
  fs::create_directories(entry);
  fs::rename(draft.path() / name, entry / name);
  write_file(list_file, list);
  trim_cache();
  return entry / name;
}

}  // namespace warpglass::cli
