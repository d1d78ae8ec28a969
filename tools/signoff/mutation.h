// Holds the benches against mutants of the RTL.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tools/signoff/suite.h"

namespace warpglass::signoff {

struct Fate {
  std::string name;  // the mutant's
  std::string file;
  unsigned line;
  bool killed;      // by any bench whose design has that file
  bool equivalent;  // equivalent/mutants.txt says why it changes no result
};

// Tries `count` mutants, which `seed` picks among all those of the suite's files, or all of them if
// there are no more. Throws RtlError if the RTL fails with no mutant on.
std::vector<Fate> try_mutants(const std::vector<Bench>& suite, units::LibraryOptions options,
                              std::size_t count, std::uint64_t seed);

}  // namespace warpglass::signoff
