// CUDA that nvcc reads and clang refuses. clang's errors say where it is, and it is reworded in
// copies of the files, which clang then reads under their own names. Every line keeps its number.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace warpglass::cli {

class Dialect {
 public:
  // Returns whether it reworded anything that these messages complain of.
  bool mend(const std::string& messages);

  // Writes the copies into `folder`, and returns the options by which clang finds them.
  std::vector<std::string> options(const std::filesystem::path& folder) const;

 private:
  std::map<std::string, std::vector<std::string>> lines_;  // by file
};

}  // namespace warpglass::cli
