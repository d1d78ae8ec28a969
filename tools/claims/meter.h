// Measures figures by running `warpglass` on the model engine. Each command runs once.
#pragma once

#include <map>

#include "base/support/files.h"
#include "base/support/process.h"
#include "tools/claims/table.h"

namespace warpglass::claims {

class Meter {
 public:
  // Commands run in `folder`, each with `settings` (KEY=VALUE) before its own.
  Meter(std::filesystem::path folder, std::vector<std::string> settings)
      : folder_(std::move(folder)), settings_(std::move(settings)) {}

  // Throws InputError if a command fails, or does not give its key.
  Value measure(const Figure& figure);

 private:
  struct Run {
    ProcessResult result;
    std::filesystem::path outputs;
  };

  Value read(const std::string& quantity);
  const Run& run(const std::string& command);

  std::filesystem::path folder_;
  std::vector<std::string> settings_;
  TemporaryDir scratch_;
  std::map<std::string, Run> runs_;
};

}  // namespace warpglass::claims
