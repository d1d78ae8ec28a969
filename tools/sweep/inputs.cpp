#include "tools/sweep/inputs.h"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <set>

#include "base/support/errors.h"
#include "base/support/files.h"
#include "base/support/lines.h"
#include "base/support/outputs.h"
#include "base/support/process.h"
#include "base/support/text.h"
#include "tools/sweep/preload/opens.h"

namespace warpglass::sweep {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t kMaxDigestedBytes = 64 << 20;  // a larger file goes by its stamp
constexpr std::size_t kMaxFolderFiles = 20000;

std::string stamp_of(const fs::path& file) { return stamp_text(file.c_str()).data(); }

// Each of them whole, with a separator that none can hold.
std::string digest_of_parts(const std::set<std::string>& parts) {
  std::string text;
  for (const std::string& part : parts) text += part + '\0';
  return digest(text);
}

std::set<std::string> split_at(std::string_view text, std::string_view separators) {
  std::set<std::string> parts;
  while (!text.empty()) {
    const std::string_view part = text.substr(0, text.find_first_of(separators));
    if (!part.empty()) parts.emplace(part);
    text.remove_prefix(std::min(text.size(), part.size() + 1));
  }
  return parts;
}

// As in FILE, --input=FILE, -iFILE, @FILE and FILE,FILE.
std::set<std::string> names_in(const std::string& argument) {
  std::set<std::string> names = split_at(argument, "=,:@");
  names.insert({argument, argument.substr(argument.find('=') + 1)});
  if (argument.starts_with('-') && argument.size() > 2) names.insert(argument.substr(2));
  return names;
}

std::string library_search_setting() {
  const char* const others = std::getenv("LD_LIBRARY_PATH");
  return fmt::format("LD_LIBRARY_PATH={}{}", (install_dir() / "lib").string(),
                     others != nullptr && *others != '\0' ? std::string(":") + others : "");
}

std::string version_of_tool(const std::string& tool) try {
  return run_process({{tool, "--version"}}).out;
} catch (const InputError&) {
  return "absent";
}

}  // namespace

std::optional<std::string> first_changed(const Stamps& stamps, const fs::path& directory) {
  for (const auto& [file, stamp] : stamps) {
    if (stamp_of(directory / file) != stamp) return file;
  }
  return std::nullopt;
}

// By its bare name, since a space in a path would end it.
std::vector<std::string> settings_to_list_opens(const fs::path& list) {
  write_file(list, "");
  const char* const others = std::getenv("LD_PRELOAD");
  return {library_search_setting(), fmt::format("{}={}", kOpensVariable, list.string()),
          fmt::format("LD_PRELOAD={} libwarpglass_opens.so", others != nullptr ? others : "")};
}

Stamps opened_files(const fs::path& list, const fs::path& directory,
                    const std::function<bool(const std::string&)>& matters) {
  std::ifstream in(list);
  if (!in) return {{list, "lost"}};
  Stamps stamps;
  for (std::string stamp, folder, name; std::getline(in, stamp, '\0') &&
                                        std::getline(in, folder, '\0') &&
                                        std::getline(in, name, '\0');) {
    const fs::path file = fs::path(folder) / name;
    if (!matters(file.lexically_normal())) continue;
    stamps.emplace(folder.empty() ? file : file.lexically_proximate(directory), stamp);
  }
  return stamps;
}

fs::path Inputs::keep(Copies files) {
  std::set<std::string> parts;
  for (const auto& [name, copy] : files) {
    parts.insert(fmt::format("{}{} {}", digest(copy.bytes), copy.is_program, name.string()));
  }
  return folders_.emplace(store() / digest_of_parts(parts), std::move(files)).first->first;
}

// Hidden, in case the records lie in a folder of RTL.
fs::path Inputs::store() const { return fs::absolute(outputs_.front()) / ".inputs"; }

// Another sweep's runs may be reading them, so one that is right is left as it is.
void Inputs::write_copies() const {
  for (const auto& [folder, files] : folders_) {
    create_directories(folder);
    for (const auto& [name, copy] : files) {
      const fs::path file = folder / name;
      create_directories(file.parent_path());
      if (!exists(file) || read_file(file) != copy.bytes) write_file(file, copy.bytes);
      if (copy.is_program) {
        permissions(file, fs::perms::owner_exec, fs::perm_options::add);
      }
    }
  }
}

std::string Inputs::watch(const fs::path& file, Stamps& stamps) {
  const fs::path path = fs::absolute(file);
  note_input(path);
  const std::string& stamp = stamps.try_emplace(path, stamp_of(path)).first->second;
  const auto [entry, is_new] = digests_.try_emplace(path, stamp);
  std::error_code absent;
  if (is_new && file_size(path, absent) <= kMaxDigestedBytes && access(path.c_str(), R_OK) == 0) {
    entry->second = digest(read_file(path));
  }
  return entry->second;
}

std::vector<fs::path> Inputs::files_in(const fs::path& folder) const try {
  std::vector<fs::path> files;
  std::error_code absent;
  std::size_t entries = 0;
  constexpr auto kOptions = fs::directory_options::skip_permission_denied |
                            fs::directory_options::follow_directory_symlink;
  for (fs::recursive_directory_iterator entry(folder, kOptions), end; entry != end; ++entry) {
    if (++entries > kMaxFolderFiles) {
      throw InputError("{}: the folder is over the limit of {} files", folder.string(),
                       kMaxFolderFiles);
    }
    const fs::path& path = entry->path();
    const auto is_it = [&](const fs::path& output) { return equivalent(output, path, absent); };
    const std::string name = path.filename();
    if (name.starts_with('.') || name.ends_with('~') || std::ranges::any_of(outputs_, is_it)) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file(absent)) {
      files.push_back(path);
    }
  }
  return files;
} catch (const fs::filesystem_error& error) {
  throw InputError("{}: cannot read the folder: {}", folder.string(), error.code().message());
}

// It may be large, so its files go by their stamps. One that cannot be listed is never the same.
std::string Inputs::watch_named_folder(const fs::path& folder) try {
  std::set<std::string> parts;
  for (const fs::path& file : files_in(folder)) {
    parts.insert(file.string() + named.try_emplace(absolute(file), stamp_of(file)).first->second);
  }
  return digest_of_parts(parts);
} catch (const InputError&) {
  return std::to_string(std::chrono::system_clock::now().time_since_epoch().count());
}

std::string Inputs::watch_product() {
  std::set<std::string> parts = {watch_binary(install_dir() / "bin" / "warpglass"),
                                 version_of_tool("verilator"), version_of_tool("g++")};
  for (const fs::directory_entry& entry : fs::directory_iterator(install_dir() / "lib")) {
    if (entry.path().filename().string().find(".so") == std::string::npos) continue;
    parts.insert(entry.path().filename().string() + watch(entry, fixed));
  }
  for (const char* folder : {"rtl", "shim", "presets"}) {
    for (const fs::path& file : files_in(share_dir() / folder)) {
      parts.insert(file.lexically_relative(share_dir()).string() + watch(file, fixed));
    }
  }
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable = *entry;
    const bool is_ours = variable.starts_with("WARPGLASS_") || variable.starts_with("CUDA_");
    if (is_ours && !variable.starts_with("WARPGLASS_CACHE_")) parts.emplace(variable);
  }
  return digest_of_parts(parts);
}

std::string Inputs::watch_binary(const fs::path& file) {
  const std::string own = watch(file, fixed);
  return own + (read_file(file).starts_with("#!") ? watch_script(file) : watch_libraries(file));
}

// A script most often starts the real program, so the files that its words name count too.
std::string Inputs::watch_script(const fs::path& file) {
  std::set<std::string> parts;
  std::error_code absent;
  for (const std::string& word : split_at(read_file(file), " \t\r\n\"'!;<>|&()=")) {
    for (const fs::path& path : {fs::path(word), file.parent_path() / fs::path(word).filename()}) {
      if (is_regular_file(path, absent)) parts.insert(word + watch(path, named));
    }
  }
  return digest_of_parts(parts);
}

// Each line of ldd's that matters is "NAME => PATH (ADDRESS)", or lacks the name.
std::string Inputs::watch_libraries(const fs::path& file) {
  const std::string list = run_process({{"ldd", absolute(file)}, {library_search_setting()}}).out;
  std::set<std::string> parts;
  for (std::string_view line : split_lines(list)) {
    const std::size_t arrow = line.find(" => "), address = line.rfind(" (0x");
    if (address == line.npos) continue;
    line = line.substr(0, address).substr(arrow != line.npos ? arrow + 4 : 1);
    if (line.find('/') != line.npos) parts.insert(watch(line, fixed));
  }
  return digest_of_parts(parts);
}

std::string Inputs::watch_arguments(const std::vector<std::string>& arguments) {
  std::set<std::string> parts;
  std::error_code absent;
  for (const std::string& argument : arguments) {
    for (const std::string& name : names_in(argument)) {
      if (fs::is_directory(name, absent)) {
        parts.insert(name + watch_named_folder(name));
      } else if (fs::is_regular_file(name, absent)) {
        parts.insert(name + watch(name, named));
      } else if (!name.empty() && !fs::exists(name, absent) && !absent) {
        watch(name, named);  // it may yet appear
      }
    }
  }
  return digest_of_parts(parts);
}

}  // namespace warpglass::sweep
