// The list of the files that a run opens for reading, which libwarpglass_opens.so keeps.
#pragma once

#include <sys/stat.h>

#include <array>
#include <cstdio>

namespace warpglass::sweep {

// Names the list. An entry is a stamp, a folder and a name from there, each ending in a zero byte.
inline constexpr const char* kOpensVariable = "WARPGLASS_OPENS";

// A file's size and time, as text. It does not allocate, since an allocator may open files.
inline std::array<char, 64> stamp_text(const char* file) {
  std::array<char, 64> text = {"absent"};
  if (struct stat status{}; stat(file, &status) == 0) {
    std::snprintf(text.data(), text.size(), "%ld %ld.%ld", status.st_size, status.st_mtim.tv_sec,
                  status.st_mtim.tv_nsec);
  }
  return text;
}

}  // namespace warpglass::sweep
