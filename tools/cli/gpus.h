// `warpglass gpus`: the presets, or every key of one chip.
#pragma once

#include <string>
#include <vector>

namespace warpglass::cli {

struct GpusRequest {
  std::string gpu;  // empty: list the presets
  std::vector<std::string> settings;
};

int gpus(const GpusRequest& request);

}  // namespace warpglass::cli
