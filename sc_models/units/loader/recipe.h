// How a design becomes a shared object: Verilator, then the C++ compiler.
#pragma once

#include <filesystem>
#include <string>

#include "sc_models/units/design.h"
#include "sc_models/units/loader/sources.h"

namespace warpglass::units {

// What sign-off adds to a design.
enum class Instruments { kNone, kCoverage, kMutants };

struct Recipe {
  Design design;
  bool probes;
  SourceList sources;
  Instruments instruments = Instruments::kNone;

  // "fp32_unit (Lanes=16)"
  std::string describe() const;

  // It changes with anything that goes into the object: sources, parameters, flags and tools.
  std::string file_name() const;

  // Writes `object` whole or not at all. Throws InputError for RTL that cannot be built.
  void build(const std::filesystem::path& object) const;
};

// Verilator's runtime, which every such object needs.
std::filesystem::path runtime_library();

}  // namespace warpglass::units
