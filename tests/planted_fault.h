// A folder for --rtl that holds one file of the RTL, with one change.
#pragma once

#include "base/support/files.h"
#include "tests/testing.h"

namespace warpglass::testing {

class PlantedFault : public TemporaryDir {
 public:
  // `file` is below rtl/.
  PlantedFault(const std::filesystem::path& file, const std::string& right,
               const std::string& wrong) {
    std::string text = read_file(source_dir() / "rtl" / file);
    const std::size_t at = text.find(right);
    REQUIRE(at != std::string::npos);
    write_file(path() / file.filename(), text.replace(at, right.size(), wrong));
  }
};

}  // namespace warpglass::testing
