// The lines of a user's source files, for showing beside machine code.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace warpglass {

// Without their line ends, LF or CRLF.
std::vector<std::string_view> split_lines(std::string_view text);

class SourceFiles {
 public:
  // Relative names start from `directory`.
  explicit SourceFiles(std::filesystem::path directory) : directory_(std::move(directory)) {}

  // None if the file has gone, or is not a source file's size: its code may have come from afar.
  const std::vector<std::string_view>& lines(const std::string& name);

 private:
  struct File {
    std::string text;
    std::vector<std::string_view> lines;
  };

  std::filesystem::path directory_;
  std::map<std::string, File> files_;
};

}  // namespace warpglass
