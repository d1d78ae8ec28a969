// Verilator's line and toggle coverage of the RTL under the benches.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "tools/signoff/suite.h"

namespace warpglass::signoff {

struct CodePoint {
  std::string file;
  unsigned line = 0, column = 0;
  bool is_toggle = false;
  std::string what;  // "block", "if", "else" or "case"; or the bit that should toggle

  auto operator<=>(const CodePoint&) const = default;
};

// How often each point was hit, in all instances and designs together.
std::map<CodePoint, std::uint64_t> measure_coverage(const std::vector<Bench>& suite,
                                                    const units::LibraryOptions& options);

}  // namespace warpglass::signoff
