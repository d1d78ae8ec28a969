#include "tools/cli/program_cache.h"

#include <fmt/ranges.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <ctime>
#include <map>
#include <set>
#include <utility>

#include "base/support/cache.h"
#include "base/support/errors.h"
#include "base/support/text.h"

namespace warpglass::cli {
namespace {

namespace fs = std::filesystem;

using FileNames = std::set<std::string>;
using ChangeTime = std::pair<std::time_t, long>;

constexpr std::array kIncludeVariables = {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"};
constexpr std::array kOtherCompilerVariables = {"LIBRARY_PATH", "COMPILER_PATH", "LD_RUN_PATH",
                                                "CCC_OVERRIDE_OPTIONS", "SOURCE_DATE_EPOCH"};

std::string value_of_variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

// Unlike the time of modification, no copy or package can set it back.
ChangeTime change_time(const fs::path& file) {
  struct stat status{};
  stat(file.c_str(), &status);
  return {status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
}

// Names the request and the tools, whatever the files hold.
std::string request_key(const Strings& sources, const Flags& flags) {
  Strings parts = {fs::current_path(), install_dir()};
  for (const fs::path& tool :
       {fs::path("/proc/self/exe"), Toolchain::clang(), Toolchain::runtime_library()}) {
    parts.push_back(fmt::format("{}", change_time(tool)));
  }
  for (const char* name : kIncludeVariables) parts.push_back(value_of_variable(name));
  for (const char* name : kOtherCompilerVariables) parts.push_back(value_of_variable(name));
  return digest(fmt::format("{} {} {}", parts, sources, flags.common));
}

// Where an #include may look: on the paths, and beside each file that was read.
FileNames header_folders(const FileNames& read, const Flags& flags) {
  FileNames folders = {".", "/usr/local/include"};
  for (const std::string& option : flags.common) {
    if (option.starts_with("-I")) folders.insert(option.substr(2));
  }
  for (const char* name : kIncludeVariables) {
    const std::string path = value_of_variable(name);
    for (const std::string_view dir : split(path, ':')) folders.emplace(dir);
  }
  for (const fs::path file : read) folders.insert(file.parent_path());
  return folders;
}

// The names that a file asks about, whether or not they were found.
void add_probed_names(const std::string& text, FileNames& names) {
  for (std::size_t at = 0; (at = text.find("__has_include", at)) != std::string::npos; ++at) {
    const std::size_t open = text.find_first_of("<\"\n", at);
    if (open == std::string::npos || text[open] == '\n') continue;
    names.insert(text.substr(open + 1, text.find_first_of(">\"\n", open + 1) - open - 1));
  }
}

// The files that have one of these names in one of the folders. Listing each folder once is far
// quicker than trying every pair.
FileNames files_named(const FileNames& names, const FileNames& folders) {
  std::map<std::string, Strings> by_first_part;
  for (const std::string& name : names) {
    by_first_part[name.substr(0, name.find('/'))].push_back(name);
  }
  FileNames found;
  std::error_code absent;
  for (const std::string& folder : folders) {
    Strings entries = {".", ".."};
    for (fs::directory_iterator next(folder, absent), end; next != end; next.increment(absent)) {
      entries.push_back(next->path().filename());
    }
    for (const std::string& entry : entries) {
      const auto candidates = by_first_part.find(entry);
      if (candidates == by_first_part.end()) continue;
      for (const std::string& name : candidates->second) {
        const std::string file = folder + '/' + name;
        if (fs::is_regular_file(file, absent)) found.insert(file);
      }
    }
  }
  return found;
}

// All that decides what the compiler would read now, given what it read before.
struct SourceState {
  std::string key;
  FileNames files;
};

// A new file can hide a header only if it has the name that the header was included by, which is
// some tail of the header's path.
SourceState state_of(const FileNames& read, const Flags& flags) {
  std::string text;
  FileNames names;
  for (const std::string& file : read) {
    const bool exists = fs::is_regular_file(file);
    const std::string contents = exists ? read_file(file) : "";
    text += file + (exists ? digest(contents) : "absent");
    add_probed_names(contents, names);
    // clang reaches the C++ library by way of `..`, which would lead somewhere from every folder.
    const std::string path =
        file.starts_with("/usr/lib/") ? fs::path(file).lexically_normal().string() : file;
    names.insert(path);
    for (std::size_t at = 0; (at = path.find('/', at)) != std::string::npos;) {
      names.insert(path.substr(++at));
    }
  }
  FileNames files = files_named(names, header_folders(read, flags));
  text += fmt::format("{}", fmt::join(files, "\n"));
  files.insert(read.begin(), read.end());
  return {digest(text), files};
}

bool changed_since(const FileNames& files, const ChangeTime& start, const ChangeTime& now) {
  return std::ranges::any_of(files, [&](const std::string& file) {
    const ChangeTime changed = change_time(file);
    return changed == ChangeTime() || (changed > start && changed <= now);
  });
}

}  // namespace

fs::path cached_executable(const Strings& sources, const Flags& flags) {
  const fs::path cache = cache_dir() / "programs";
  const std::string request = request_key(sources, flags);
  const fs::path list_file = cache / (request + ".files");
  const std::string name = fs::path(sources.front()).stem(), messages = name + ".messages";
  if (fs::exists(list_file)) {
    const std::string names = read_file(list_file);
    const std::vector<std::string_view> list = split(names, '\0');
    const fs::path entry =
        cache / digest(request + state_of(FileNames(list.begin(), list.end()), flags).key);
    note_cache_use(list_file);
    note_cache_use(entry);
    if (fs::exists(entry / name)) {
      show_compiler_messages(read_file(entry / messages));
      return entry / name;
    }
  }

  fs::create_directories(cache);
  const TemporaryDir draft(cache);
  const ChangeTime started = change_time(draft.path());
  Toolchain toolchain(flags);
  toolchain.executable(sources, draft.path() / name);

  const FileNames read(toolchain.dependencies().begin(), toolchain.dependencies().end());
  const SourceState state = state_of(read, flags);
  write_file(draft.path() / messages, toolchain.messages());
  // If a file changed under the compiler, no later run may find this executable.
  const bool edited = changed_since(state.files, started, change_time(draft.path()));
  const fs::path entry = cache / digest((edited ? draft.path().string() : request) + state.key);
  fs::create_directories(entry);
  fs::rename(draft.path() / messages, entry / messages);
  fs::rename(draft.path() / name, entry / name);
  write_file(list_file, fmt::format("{}", fmt::join(read, std::string(1, '\0'))));
  trim_cache();
  return entry / name;
}

}  // namespace warpglass::cli
