// Mutants: the RTL with one small mistake each. A bench that passes one has a hole.
//
// Building each mutant would take far longer than testing it. So all go into one design, in which
// the port mutant_i says which of them is on:
//
//     sum = a + b;     becomes     sum = mutant == 7 ? (a - b) : (a + b);
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "tools/signoff/expressions.h"

namespace warpglass::signoff {

struct Mutant {
  // The file and the change amid its neighbours, as in "my_unit.sv: ; sum = a [-+-]{+-+}
  // b;". It has no line number, so it outlasts edits elsewhere in the file.
  std::string name;
  const units::Source* source;
  unsigned line;
  std::size_t begin, end;  // of the whole expression, in the source's text
  std::string expression;  // with the mistake
};

// Every mutant of a file, in the order of its text.
std::vector<Mutant> find_mutants(const WorkingCode& code);

// The text of `source` with its share of the mutants, which are numbered from 1. The module `top`
// gains the port, and isa_pkg the variable that hands it round.
std::string with_mutants(const units::Source& source, const std::vector<Mutant>& mutants,
                         std::string_view top);

}  // namespace warpglass::signoff
