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

struct Draw {
  std::vector<std::string> files;  // by their names, or by a module or package; none: the suite's
  std::size_t count;               // or all, if there are no more
  std::uint64_t seed;              // picks them
};

struct Campaign {
  std::vector<Fate> fates;
  std::vector<std::string> stale;  // lines of mutants.txt, for those files, that name no mutant
};

// Throws RtlError if the RTL fails with no mutant on, and InputError for a file that no bench has.
Campaign try_mutants(const std::vector<Bench>& suite, const units::LibraryOptions& options,
                     const Draw& draw);

}  // namespace warpglass::signoff
