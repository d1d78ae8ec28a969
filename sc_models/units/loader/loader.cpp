#include "sc_models/units/loader/loader.h"

#include <dlfcn.h>

#include <algorithm>
#include <cstdio>
#include <set>

#include "sw/support/cache.h"
#include "sw/support/errors.h"
#include "sw/support/files.h"
#include "sw/support/parallel.h"

namespace warpglass::units {
namespace {

namespace fs = std::filesystem;

fs::path make_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw InputError("{}: cannot make the folder: {}", folder.string(), error.message());
  return folder;
}

fs::path cache_folder() { return make_folder(cache_dir() / "units"); }

// Where the object is, or else where it belongs.
fs::path object_path(const Recipe& recipe) {
  const std::string name = recipe.file_name();
  fs::path prebuilt = install_dir() / "lib" / "warpglass" / "units" / name;
  if (fs::exists(prebuilt)) return prebuilt;
  note_cache_use(cache_folder() / name);
  return cache_folder() / name;
}

void build(const Recipe& recipe, const fs::path& object) {
  std::fprintf(stderr, "warpglass: verilating %s%s\n", recipe.describe().c_str(),
               recipe.probes ? " with probes" : "");
  recipe.build(object);
}

void build_all(const std::vector<Recipe>& recipes, const fs::path& folder) {
  for_each_in_parallel(recipes.size(),
                       [&](std::size_t i) { build(recipes[i], folder / recipes[i].file_name()); });
}

void build_in_cache(const std::vector<Recipe>& recipes) {
  build_all(recipes, cache_folder());
  trim_cache();
}

// Objects stay loaded for the life of the process.
void* try_to_open(const fs::path& object) { return dlopen(object.c_str(), RTLD_NOW | RTLD_LOCAL); }

void* open(const fs::path& object) {
  void* const handle = try_to_open(object);
  if (handle == nullptr) throw InputError("cannot load {}", dlerror());
  return handle;
}

}  // namespace

const LoadedDesign& Loader::load(const Design& design, bool probes) {
  const std::pair key(design, probes);
  if (const auto known = loaded_.find(key); known != loaded_.end()) return known->second;

  Recipe recipe{design, probes, sources_.used_by(design.top), instruments_};
  open(runtime_library());
  void* handle = try_to_open(object_path(recipe));
  if (handle == nullptr) {
    build_in_cache({recipe});
    handle = open(cache_folder() / recipe.file_name());
  }
  auto* const make_model = reinterpret_cast<shim::MakeModel*>(dlsym(handle, shim::kMakeModel));
  return loaded_[key] = {std::move(recipe), make_model};
}

void Loader::prepare(std::span<const Design> designs, bool probes) {
  std::vector<Recipe> missing = recipes(designs, probes);
  std::erase_if(missing, [](const Recipe& recipe) { return fs::exists(object_path(recipe)); });
  if (!missing.empty()) build_in_cache(missing);
}

void Loader::prebuild(std::span<const Design> designs, const fs::path& folder) {
  std::set<fs::path> stale(fs::directory_iterator(make_folder(folder)), {});
  std::vector<Recipe> missing = recipes(designs, false);
  std::erase_if(missing,
                [&](const Recipe& recipe) { return stale.erase(folder / recipe.file_name()); });
  for (const fs::path& file : stale) {
    if (file.extension() == ".so") fs::remove(file);
  }
  build_all(missing, folder);
}

std::vector<Recipe> Loader::recipes(std::span<const Design> designs, bool probes) {
  std::vector<Recipe> all;
  for (const Design& design : std::set(designs.begin(), designs.end())) {
    all.push_back({design, probes, sources_.used_by(design.top), instruments_});
  }
  return all;
}

}  // namespace warpglass::units
