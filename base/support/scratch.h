// A file or folder that must not outlive its use.
#pragma once

#include <sys/types.h>

#include <filesystem>

namespace warpglass {

// Whatever is at the path is removed with this object, or when a signal ends the process.
class Scratch {
 public:
  explicit Scratch(std::filesystem::path path);
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  const std::filesystem::path& path() const { return path_; }

  // For a process that ends without unwinding.
  static void remove_all();

 private:
  void remove() const;

  const std::filesystem::path path_;
  const pid_t owner_;  // a forked child leaves its parent's files alone
};

}  // namespace warpglass
