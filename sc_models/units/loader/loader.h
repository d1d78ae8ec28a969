// Finds the shared object of a design, among the product's or in the user's cache, or builds it.
#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <utility>

#include "sc_models/units/loader/recipe.h"
#include "sc_models/units/shim/model.h"

namespace warpglass::units {

struct LoadedDesign {
  Recipe recipe;
  shim::MakeModel* make_model;
};

class Loader {
 public:
  explicit Loader(const std::filesystem::path& users_dir, Instruments instruments = {})
      : sources_(users_dir), instruments_(instruments) {}

  SourceTree& sources() { return sources_; }

  const LoadedDesign& load(const Design& design, bool probes);

  // As those of Library.
  void prepare(std::span<const Design> designs, bool probes);
  void prebuild(std::span<const Design> designs, const std::filesystem::path& folder);

 private:
  // One for each design that differs from the others.
  std::vector<Recipe> recipes(std::span<const Design> designs, bool probes);

  SourceTree sources_;
  Instruments instruments_;
  std::map<std::pair<Design, bool>, LoadedDesign> loaded_;
};

}  // namespace warpglass::units
