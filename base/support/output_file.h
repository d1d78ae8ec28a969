// Files that appear whole or not at all.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <fstream>
#include <optional>
#include <string_view>

#include "base/support/scratch.h"

namespace warpglass {

// The absolute path of the file that `file` leads to, which need not exist.
std::filesystem::path link_target(const std::filesystem::path& file);

// False for a device, a pipe, or this process's standard output or error: those are written
// through.
bool is_replaced_whole(const std::filesystem::path& file);

// Removes what the process `writer`, which has ended, had written of `file`. False if nothing.
bool discard_draft(const std::filesystem::path& file, pid_t writer);

// Where a file is written until it is whole. It is discarded unless it is committed.
class Draft {
 public:
  explicit Draft(const std::filesystem::path& file);

  const std::filesystem::path& path() const { return path_; }

  // A standard stream keeps what it has been sent.
  bool appends() const;

  // Each throws InputError, naming the file: the first if it fails, and the second for `errno`.
  void commit();
  [[noreturn]] void fail() const;

  void discard() { folder_.reset(); }

 private:
  std::filesystem::path file_, target_, path_;
  std::optional<Scratch> folder_;  // beside the file; a library may put more of its own there
};

// A file that is written piece by piece. The constructor and finish() throw InputError.
class OutputFile {
 public:
  explicit OutputFile(const std::filesystem::path& file);

  void write(std::string_view text);
  void finish();

 private:
  Draft draft_;
  std::ofstream out_;
  int error_ = 0;
};

}  // namespace warpglass
