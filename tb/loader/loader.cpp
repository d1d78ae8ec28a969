#include "tb/loader/loader.h"

#include <dlfcn.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <future>
#include <mutex>
#include <set>

#include "base/support/cache.h"
#include "base/support/errors.h"
#include "base/support/files.h"
#include "base/support/parallel.h"
#include "base/support/progress.h"
#include "tb/loader/lane_depth.h"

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

// A whole SM takes minutes, so a long build of one design shows that it is alive.
void build_in_cache(const std::vector<Recipe>& recipes) {
  using namespace std::chrono_literals;
  std::future<void> built = std::async(std::launch::async, build_all, recipes, cache_folder());
  ProgressLine progress;
  for (unsigned seconds = 1; built.wait_for(1s) == std::future_status::timeout; ++seconds) {
    if (recipes.size() != 1 || !progress.due()) continue;
    progress.show(fmt::format("building {}: {} s; the result is kept for later runs",
                              recipes[0].design.top, seconds));
  }
  progress.clear();
  built.get();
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

const shim::Design* object_of(const Recipe& recipe) {
  open(runtime_library());
  void* handle = try_to_open(object_path(recipe));
  if (handle == nullptr) {
    build_in_cache({recipe});
    handle = open(cache_folder() / recipe.file_name());
  }
  return static_cast<const shim::Design*>(dlsym(handle, shim::kDesignSymbol));
}

const LoadedDesign& Loader::load(const Design& design, bool probes) {
  const std::pair key(design, probes);
  if (const auto known = loaded_.find(key); known != loaded_.end()) return known->second;

  show_warnings(design);
  LoadedDesign loaded{recipe_of(design, probes), nullptr, &sources_};
  loaded.object = object_of(loaded.recipe);
  SourceList& sources = loaded.recipe.sources;
  if (is_execution_unit(design) && has_depth_to_fit(sources)) {
    loaded.depth_change = lag_of_results(loaded);
    sources = with_depth_changed(sources, loaded.depth_change, sources_);
    if (loaded.depth_change != 0 && !fs::exists(object_path(loaded.recipe))) {
      fmt::print(stderr, "warpglass: your lane changes the depth of {} by {:+}\n", design.top,
                 loaded.depth_change);
    }
    loaded.object = object_of(loaded.recipe);
  }
  return loaded_[key] = std::move(loaded);
}

std::vector<Warning> Loader::lint(const Design& design) {
  const Recipe recipe{design, false, sources_.used_by(design.top)};
  const fs::path kept =
      (make_folder(cache_dir() / "lint") / recipe.file_name()).replace_extension(".txt");
  if (!fs::exists(kept)) {
    const std::string output = recipe.lint();
    static std::mutex mutex;  // write_file keeps processes apart, but not threads
    const std::lock_guard lock(mutex);
    write_file(kept, output);
  }
  note_cache_use(kept);
  return warnings_in(read_file(kept), recipe.sources);
}

void Loader::show_warnings(const Design& design) {
  if (instruments_ == Instruments::kMutants ||
      std::ranges::none_of(sources_.used_by(design.top), &Source::is_users)) {
    return;
  }
  constexpr std::size_t kMostShown = 20;
  static std::mutex mutex;
  static std::set<std::string> shown;
  for (const Warning& warning : lint(design)) {
    const std::lock_guard lock(mutex);
    if (!warning.source->is_users || !shown.insert(warning.key).second) continue;
    if (shown.size() <= kMostShown) fmt::print(stderr, "warpglass: warning: {}\n", warning.text);
    if (shown.size() == kMostShown + 1) {
      fmt::print(stderr, "warpglass: there are more warnings; `warpglass lint` shows all\n");
    }
  }
}

void Loader::prepare(std::span<const Design> designs, bool probes) {
  std::vector<Recipe> missing = recipes(designs, probes);
  std::erase_if(missing, [&](const Recipe& recipe) {
    return loaded_.contains({recipe.design, probes}) || fs::exists(object_path(recipe));
  });
  for (const Recipe& recipe : missing) show_warnings(recipe.design);
  if (!missing.empty()) build_in_cache(missing);
  // A lane of another depth needs a second build.
  for (const Design& design : designs) {
    if (has_depth_to_fit(sources_.used_by(design.top))) load(design, probes);
  }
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

Recipe Loader::recipe_of(const Design& design, bool probes) {
  return {design, probes, sources_.used_by(design.top), instruments_};
}

std::vector<Recipe> Loader::recipes(std::span<const Design> designs, bool probes) {
  std::vector<Recipe> all;
  for (const Design& design : std::set(designs.begin(), designs.end())) {
    all.push_back(recipe_of(design, probes));
  }
  return all;
}

}  // namespace warpglass::units
