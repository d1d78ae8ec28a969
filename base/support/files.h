// Reading and writing whole files, and where the product keeps its own.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "base/support/scratch.h"

namespace warpglass {

inline constexpr std::size_t kMaxFileBytes = std::size_t{1} << 30;

// Throws InputError, naming the file, if it cannot be read, is longer than `max_bytes`, or is one
// of the command's outputs.
std::string read_file(const std::filesystem::path& path, std::size_t max_bytes = kMaxFileBytes);

// The same, without a leading UTF-8 byte-order mark.
std::string read_text(const std::filesystem::path& path, std::size_t max_bytes = kMaxFileBytes);

// Writes the file whole or not at all.
void write_file(const std::filesystem::path& path, std::string_view contents);

// A new, empty folder that is removed with this object.
struct TemporaryDir : Scratch {
  explicit TemporaryDir(
      const std::filesystem::path& parent = std::filesystem::temp_directory_path());
};

// The folder that holds bin/, lib/ and share/: the build tree, or an installation.
std::filesystem::path install_dir();

// The RTL, presets and CUDA headers.
inline std::filesystem::path share_dir() { return install_dir() / "share" / "warpglass"; }

// The user's cache of verilated units and compiled programs, created if it is missing.
std::filesystem::path cache_dir();

}  // namespace warpglass
