// How a design becomes a shared object: Verilator, then the C++ compiler.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tb/loader/design.h"
#include "tb/loader/sources.h"

namespace warpglass::units {

// What sign-off adds to a design. A reference for a netlist is left just as Verilator makes it.
enum class Instruments { kNone, kCoverage, kMutants, kReference };

struct Recipe {
  Design design;
  bool probes;
  SourceList sources;
  Instruments instruments = Instruments::kNone;

  // "fp32_unit (Lanes=16)"
  std::string describe() const;

  // It changes with anything that goes into the object: sources, parameters, flags and tools.
  std::string file_name() const;

  // What Verilator warns of. Throws InputError for RTL that it cannot build.
  std::string lint() const;

  // Writes `object` whole or not at all. Throws InputError for RTL that cannot be built.
  void build(const std::filesystem::path& object) const;
};

struct Staged {
  std::vector<std::string> files;  // to give a tool in that folder
  std::string expansion;           // their text, with its macros expanded
};

// Writes a copy of each source into `folder`. Throws InputError for RTL that the guard refuses;
// `flags` define the macros with which the tool will read it.
Staged stage_sources(const SourceList& sources, const std::filesystem::path& folder,
                     const std::vector<std::string>& flags);

// Verilator's runtime, which every such object needs.
std::filesystem::path runtime_library();

}  // namespace warpglass::units
