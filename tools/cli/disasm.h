// `warpglass disasm`: the machine code of a program's kernels.
#pragma once

#include <string>
#include <vector>

#include "sc_models/chip/device.h"

namespace warpglass::cli {

struct DisasmRequest {
  chip::Options options;
  std::vector<std::string> include_dirs, definitions;
  std::string file;
};

int disasm(const DisasmRequest& request);

}  // namespace warpglass::cli
