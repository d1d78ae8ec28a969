// Preloaded into a sweep's runs, to list what they open for reading on its way to the C library.
#include "tools/sweep/preload/opens.h"

#include <dlfcn.h>
#include <linux/fcntl.h>  // the flags, without declarations of what is defined here
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdarg>
#include <cstdlib>
#include <cstring>

namespace warpglass::sweep {
namespace {

iovec field_of(const char* text) { return {const_cast<char*>(text), std::strlen(text) + 1}; }

void note_open(int folder, const char* name, bool reads) {
  const char* const list = std::getenv(kOpensVariable);
  if (!reads || name == nullptr || list == nullptr) return;
  const int saved_errno = errno;
  std::array<char, 32> link = {"/proc/self/cwd"};
  if (folder != AT_FDCWD) std::snprintf(link.data(), link.size(), "/proc/self/fd/%d", folder);
  std::array<char, PATH_MAX> place{};
  std::array<char, PATH_MAX> path;
  const bool is_relative = name[0] != '/' && readlink(link.data(), place.data(), PATH_MAX - 1) > 0;
  std::snprintf(path.data(), path.size(), "%s/%s", is_relative ? link.data() : "", name);
  const auto stamp = stamp_text(path.data());

  // One write for each entry, since several threads and processes may share the list.
  const std::array entry = {field_of(stamp.data()), field_of(place.data()), field_of(name)};
  const int file = int(syscall(SYS_openat, AT_FDCWD, list, O_WRONLY | O_APPEND | O_CLOEXEC));
  if (file >= 0) {
    if (writev(file, entry.data(), entry.size()) < 0) unlink(list);  // so that none trusts it
    close(file);
  }
  errno = saved_errno;
}

bool reads(int flags) { return (flags & O_ACCMODE) != O_WRONLY && (flags & O_TRUNC) == 0; }
bool reads(const char* mode) {
  return mode[0] == 'r' || (mode[0] == 'a' && std::strchr(mode, '+'));
}

template <typename Result, typename... Arguments>
Result call_next(const char* function, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(dlsym(RTLD_NEXT, function))(arguments...);
}

int open_at(int folder, const char* name, int flags, std::va_list rest) {
  note_open(folder, name, reads(flags));
  const bool has_mode = (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE;
  return call_next<int>("openat", folder, name, flags, has_mode ? va_arg(rest, mode_t) : 0);
}

}  // namespace

extern "C" {

int open(const char* name, int flags, ...) {
  std::va_list rest;
  va_start(rest, flags);
  const int file = open_at(AT_FDCWD, name, flags, rest);
  va_end(rest);
  return file;
}

int openat(int folder, const char* name, int flags, ...) {
  std::va_list rest;
  va_start(rest, flags);
  const int file = open_at(folder, name, flags, rest);
  va_end(rest);
  return file;
}

FILE* fopen(const char* name, const char* mode) {
  note_open(AT_FDCWD, name, reads(mode));
  return call_next<FILE*>("fopen", name, mode);
}

FILE* freopen(const char* name, const char* mode, FILE* stream) {
  note_open(AT_FDCWD, name, reads(mode));
  return call_next<FILE*>("freopen", name, mode, stream);
}

void* opendir(const char* name) {
  note_open(AT_FDCWD, name, true);
  return call_next<void*>("opendir", name);
}

}  // extern "C"

}  // namespace warpglass::sweep
