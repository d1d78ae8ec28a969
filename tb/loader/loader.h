// Finds the shared object of a design, among the product's or in the user's cache, or builds it.
#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "tb/loader/diagnostics.h"
#include "tb/loader/recipe.h"
#include "tb/loader/shim/model.h"

namespace warpglass::units {

struct LoadedDesign {
  Recipe recipe;
  const shim::Design* object;
  const SourceTree* tree;
  int depth_change = 0;  // of a user's lane, against the project's
};

// Builds it in the user's cache if it is nowhere to be found. It stays loaded.
const shim::Design* object_of(const Recipe& recipe);

class Loader {
 public:
  explicit Loader(const std::filesystem::path& users_dir, Instruments instruments = {})
      : sources_(users_dir), instruments_(instruments) {}

  SourceTree& sources() { return sources_; }

  // It shows the lint warnings of the user's files, each once in a process.
  const LoadedDesign& load(const Design& design, bool probes);

  // Verilator's warnings, for all of the design's files. Throws InputError for its errors.
  std::vector<Warning> lint(const Design& design);

  // As those of ModuleFactory.
  void prepare(std::span<const Design> designs, bool probes);
  void prebuild(std::span<const Design> designs, const std::filesystem::path& folder);

 private:
  Recipe recipe_of(const Design& design, bool probes);
  // One for each design that differs from the others.
  std::vector<Recipe> recipes(std::span<const Design> designs, bool probes);
  void show_warnings(const Design& design);

  SourceTree sources_;
  Instruments instruments_;
  std::map<std::pair<Design, bool>, LoadedDesign> loaded_;
};

}  // namespace warpglass::units
