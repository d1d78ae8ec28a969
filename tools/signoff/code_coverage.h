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
  std::string what;  // such as "block", "else" or "return"; or the bit that should toggle

  auto operator<=>(const CodePoint&) const = default;
};

// How often each point was hit, in all instances and designs together.
using Hits = std::map<CodePoint, std::uint64_t>;

Hits measure_coverage(const std::vector<Bench>& suite, units::LibraryOptions options);

}  // namespace warpglass::signoff
