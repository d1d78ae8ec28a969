#include "tb/loader/module_factory.h"

#include <algorithm>

#include "tb/loader/lane_depth.h"
#include "tb/loader/used_files.h"

namespace warpglass::units {

std::unique_ptr<Module> ModuleFactory::make(const Design& design, bool probes,
                                            const std::string& instance,
                                            const RtlModule::Start& start) {
  const std::lock_guard lock(mutex_);
  if (made_.insert(design.top).second) {
    for (const Source* source : sources().used_by(design.top)) {
      if (source->in_users_folder) note_used_file(source->path);
    }
  }
  auto module = std::make_unique<RtlModule>(loader_.load(design, probes), instance, start);
  Loader& of_units = plain_loader_ ? *plain_loader_ : loader_;
  module->link([&](const Design& unit, const std::string& path) {
    return std::make_unique<RtlModule>(
        of_units.load(unit, false), instance + path.substr(path.find('.')),
        RtlModule::Start{.assertions = start.assertions, .seed = start.seed, .quiet = start.quiet});
  });
  return module;
}

void ModuleFactory::prepare(std::span<const Design> designs, bool probes) {
  const std::lock_guard lock(mutex_);
  is_preparing_ = true;
  try {
    loader_.prepare(designs, probes);
  } catch (...) {
    is_preparing_ = false;
    throw;
  }
  is_preparing_ = false;
}

void ModuleFactory::prebuild(std::span<const Design> designs, const std::filesystem::path& folder) {
  const std::lock_guard lock(mutex_);
  loader_.prebuild(designs, folder);
}

std::vector<Warning> ModuleFactory::lint(const Design& design) {
  const std::lock_guard lock(mutex_);
  return loader_.lint(design);
}

bool ModuleFactory::has_unknowns(const Design& design, bool probes) {
  const std::lock_guard lock(mutex_);
  return std::ranges::any_of(sources().used_by(design.top), &Source::is_users) &&
         loader_.load(design, probes).object->has_unknowns;
}

SourceList ModuleFactory::sources_of(const Design& design, const Design& unit) {
  const std::lock_guard lock(mutex_);
  SourceList used = sources().used_by(design.top);
  if (!is_execution_unit(unit) || !has_depth_to_fit(used)) return used;
  return with_depth_changed(used, loader_.load(unit, false).depth_change, sources());
}

}  // namespace warpglass::units
