// Each key has one default, and stored chip files keep their meaning.
#include <filesystem>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "base/support/files.h"
#include "base/support/toml_file.h"
#include "sc_models/chip/chip_file.h"
#include "tests/testing.h"

namespace warpglass::chip {
namespace {

const std::filesystem::path kRoot = WARPGLASS_SOURCE_DIR;

std::vector<std::string> fields_of(const std::string& text, char ending) {
  std::vector<std::string> fields;
  std::istringstream in(text);
  for (std::string field; std::getline(in, field, ending);) fields.push_back(field);
  return fields;
}

// The table is what `warpglass gpus CHIP` printed in version 0.1.0: a row a key, a column a chip.
TEST_CASE("presets and stored chip files give every key its released value") {
  std::vector<std::vector<std::string>> rows;
  for (const std::string& line :
       fields_of(read_file(kRoot / "tests/sc_models/chip/released_chips.tsv"), '\n')) {
    rows.push_back(fields_of(line + '\t', '\t'));
  }
  REQUIRE(rows.size() > 200);
  for (std::size_t column = 1; column < rows[0].size(); ++column) {
    const std::string& gpu = rows[0][column];
    Config config = load_config(gpu.ends_with(".toml") ? (kRoot / gpu).string() : gpu);
    const Settings keys = keys_of(config);
    std::map<std::string, std::string> values;
    for (const Settings::Key& key : keys.keys()) values[key.name] = key.get();
    for (std::size_t row = 1; row < rows.size(); ++row) {
      CAPTURE(gpu, rows[row][0]);
      CHECK(values.at(rows[row][0]) == rows[row].at(column));
    }
  }
}

TEST_CASE("no preset repeats a default") {
  for (const std::string& preset : preset_names()) {
    const toml::table file = read_toml(share_dir() / "presets" / (preset + ".toml"), 1 << 20);
    Config config = read_chip_file(preset);
    const Settings keys = keys_of(config);
    for (const Settings::Key& key : keys.keys()) {
      CAPTURE(preset, key.name);
      if (file.at_path(key.name)) CHECK(key.get() != key.by_default);
    }
  }
}

}  // namespace
}  // namespace warpglass::chip
