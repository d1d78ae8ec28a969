// `warpglass mps`: runs several CUDA programs on one chip.
#pragma once

#include "tools/cli/run.h"

namespace warpglass::cli {

// Each of `files` is one program, perhaps with its own arguments; `arguments` go to all of them.
struct MpsRequest : RunRequest {
  std::string mode;              // empty for the chip's own
  std::vector<unsigned> shares;  // percentages: none, one for all, or one for each of `files`
  unsigned copies = 1;
};

int share_chip(const MpsRequest& request);

}  // namespace warpglass::cli
