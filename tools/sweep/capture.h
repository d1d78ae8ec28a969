// Running a program that may print without end.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/support/process.h"

namespace warpglass::sweep {

// The start and the end of a stream, each of about `bytes`.
class Excerpt {
 public:
  explicit Excerpt(std::size_t bytes) : bytes_(bytes) {}

  void append(std::string_view text);
  std::string text() const;  // with a line of dots for what was left out

 private:
  std::size_t bytes_;
  std::string start_, end_;
  bool has_gap_ = false;
};

// As run_process, with no input, but it keeps only an excerpt of each stream, and needs no disk.
ProcessResult run_for_excerpts(const std::vector<std::string>& arguments,
                               const std::filesystem::path& directory, Excerpt out, Excerpt err);

}  // namespace warpglass::sweep
