#include "base/support/files.h"

#include <dlfcn.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>

#include "base/support/errors.h"
#include "base/support/output_file.h"
#include "base/support/outputs.h"

extern "C" [[gnu::weak]] const char* warpglass_prefix();  // see client/prefix.cpp

namespace warpglass {
namespace {

namespace fs = std::filesystem;

fs::path make_folder_in(const fs::path& parent) {
  std::string name = parent / "warpglass-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw InputError("{}: cannot make a folder here: {}", parent.string(), std::strerror(errno));
  }
  return name;
}

}  // namespace

std::string read_file(const fs::path& path, std::size_t max_bytes) {
  note_input(path);
  std::ifstream in(path, std::ios::binary);
  std::string contents;
  std::array<char, 1 << 16> chunk;
  while (in.read(chunk.data(), chunk.size()) || in.gcount() > 0) {
    contents.append(chunk.data(), in.gcount());
    if (contents.size() > max_bytes) {
      throw InputError("{}: the file is over the limit of {} bytes", path.string(), max_bytes);
    }
  }
  if (!in.eof()) throw InputError("{}: cannot read: {}", path.string(), std::strerror(errno));
  return contents;
}

std::string read_text(const fs::path& path, std::size_t max_bytes) {
  std::string text = read_file(path, max_bytes);
  if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
  return text;
}

void write_file(const fs::path& path, std::string_view contents) {
  OutputFile file(path);
  file.write(contents);
  file.finish();
}

TemporaryDir::TemporaryDir(const fs::path& parent) : Scratch(make_folder_in(parent)) {}

fs::path install_dir() {
  // This code is linked into bin/warpglass, and into lib/libcudart.so inside a user's program.
  static const fs::path dir = [] {
    if (warpglass_prefix != nullptr) return fs::path(warpglass_prefix());
    static const char anchor = 0;
    Dl_info info;
    dladdr(&anchor, &info);
    const bool in_library = fs::path(info.dli_fname).filename().string().starts_with("libcudart");
    return fs::canonical(in_library ? info.dli_fname : "/proc/self/exe")
        .parent_path()
        .parent_path();
  }();
  return dir;
}

fs::path cache_dir() {
  const char* cache = std::getenv("XDG_CACHE_HOME");
  if (cache != nullptr && *cache == '\0') cache = nullptr;  // empty means unset
  const char* home = std::getenv("HOME");
  if (cache == nullptr && home == nullptr) throw InputError("set HOME or XDG_CACHE_HOME");
  const fs::path dir =
      (cache != nullptr ? fs::path(cache) : fs::path(home) / ".cache") / "warpglass";
  std::error_code error;
  fs::create_directories(dir, error);
  if (error) throw InputError("{}: cannot make the cache: {}", dir.string(), error.message());
  return fs::absolute(dir);
}

}  // namespace warpglass
