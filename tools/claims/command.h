// `warpglass claims` and `warpglass accuracy`: measure a table's figures, and print them beside the
// published ones.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace warpglass::claims {

struct Request {
  std::filesystem::path table;
  std::vector<std::string> ids;  // empty for all
  std::vector<std::string> settings;
  bool shows_commands = false, json = false;
};

// One of the project's own: "claims" or "silicon".
std::filesystem::path table_file(const std::string& name);

// The exit status: 1 if a figure is not met.
int measure_table(const Request& request);

}  // namespace warpglass::claims
