// A design's figures as JSON, and that as text.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "tools/synthesis/flow.h"

namespace warpglass::synthesis {

using Report = nlohmann::ordered_json;

Report report_of(const Figures& figures, const Options& options);

// If the report has the key "ours", which holds another, they end side by side.
std::string as_text(const Report& report);

}  // namespace warpglass::synthesis
