// Proves the modules of tb/formal, with Yosys and its ABC.
#pragma once

#include <string>
#include <vector>

#include "sc_models/units/library.h"

namespace warpglass::signoff {

struct Proof {
  std::string name;
  units::Design design;
  std::string method;  // ABC's commands that show that no output can ever be 1
};

// With no names, all. Throws InputError for one that is unknown.
std::vector<Proof> named_proofs(const std::vector<std::string>& names);

struct Verdict {
  bool holds;  // no assertion fails in any run of any length, and some run reaches each cover point
  std::string text;
};

// Adds the modules that hold the properties, as a proof's design needs.
void add_properties(units::Library& library);

// The library must have them.
Verdict prove(const Proof& proof, units::Library& library);

}  // namespace warpglass::signoff
