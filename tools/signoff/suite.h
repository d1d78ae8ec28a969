// The benches that sign the RTL off: those of `warpglass verify`, on every shape that matters.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "sc_models/units/library.h"
#include "tb/benches/bench.h"
#include "tb/loader/sources.h"

namespace warpglass::signoff {

struct Bench {
  units::Design design;
  std::function<void(units::Library&)> run;  // throws RtlError
};

// `units` are named as for `verify`. Each datapath is `lanes` wide, and the dispatch unit takes the
// shape of each preset in turn, and an odd one. A plan with no count gives each bench its own.
std::vector<Bench> suite(const std::vector<std::string>& units, unsigned lanes, benches::Plan plan);

// The files of all their designs, each once, and isa_pkg, through which instruments reach them.
units::SourceList sources_of(const std::vector<Bench>& suite, const units::SourceTree& tree);

// Those that the benches answer for. The SM's leave out the datapaths and the dispatch unit.
units::SourceList subjects_of(const std::vector<Bench>& suite, const units::SourceTree& tree);

}  // namespace warpglass::signoff
