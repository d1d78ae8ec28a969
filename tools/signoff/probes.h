// Counters where Verilator has none that work. It does not count the choices of a ?:, which is how
// an `assign` branches. And it counts a block at its end, which a `return` never reaches.
//
// So each such condition is passed through an `if` of its own, in a function that gets a line at
// the end of isa_pkg, and each `return` first calls such a function.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "tools/signoff/code_coverage.h"
#include "tools/signoff/expressions.h"

namespace warpglass::signoff {

class Probes {
 public:
  // Leaves the changed texts in `files`, by name.
  Probes(const units::SourceList& sources, std::map<std::string, std::string>& files);

  // Whether Verilator's counter of a block with this line may stay at zero though the block runs.
  bool hides(const std::string& file, unsigned line) const {
    return hidden_.contains({file, line});
  }

  // Gives the functions' counts to the places that call them.
  Hits moved_home(const Hits& counted) const;

 private:
  Insertions probe(const WorkingCode& code);
  std::string add_function(const WorkingCode& code, std::size_t at);

  std::vector<CodePoint> points_;  // one for each function
  std::set<std::pair<std::string, unsigned>> hidden_;
  std::string functions_;
  std::string package_file_;
  unsigned first_line_ = 0;
};

}  // namespace warpglass::signoff
