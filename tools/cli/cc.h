// `warpglass cc`: stands in for nvcc.
#pragma once

#include <string>
#include <vector>

namespace warpglass::cli {

struct CcRequest {
  std::vector<std::string> words;  // nvcc's command line, whose grammar is its own
};

int cc(const CcRequest& request);

}  // namespace warpglass::cli
