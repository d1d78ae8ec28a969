// What the end of one `run` or `verify` means.
#pragma once

#include <nlohmann/json.hpp>

#include "base/support/process.h"
#include "tools/sweep/inputs.h"

namespace warpglass::sweep {

using Json = nlohmann::ordered_json;

struct Ending : ProcessResult {
  bool verifies = false;
  bool has_own_rtl = false;
  bool is_disk_full = false;
  std::string statistics;  // of a run
  Stamps opened;           // by a run, besides what the sweep knew of
  double seconds = 0;
};

// The outcome of a run that says nothing about its program or RTL.
inline constexpr const char* kLost = "lost";

// The outcome, which is `ok` only for a whole report that says so, and then the other columns.
Json row_of(const Ending& ending);

}  // namespace warpglass::sweep
