#include "sc_models/units/library.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <map>
#include <mutex>
#include <set>

#include "base/support/errors.h"
#include "sc_models/units/twin_unit.h"
#include "tb/golden/sfu_tables.h"
#include "tb/loader/lane_depth.h"
#include "tb/loader/rtl_module.h"
#include "tb/pins/rtl_unit.h"

namespace warpglass::units {
namespace {

struct FilesInUse {
  std::mutex mutex;
  std::set<std::string> paths;
};

// It is never destroyed, since a CUDA program's run is concluded as the program exits.
FilesInUse& files_in_use() {
  static auto* const files = new FilesInUse;
  return *files;
}

}  // namespace

struct Library::Rtl {
  explicit Rtl(const LibraryOptions& options)
      : loader(options.rtl_dir, !options.coverage_dir.empty()    ? Instruments::kCoverage
                                : !options.mutated_files.empty() ? Instruments::kMutants
                                                                 : Instruments::kNone) {}

  std::mutex mutex;
  Loader loader;
  std::map<Design, unsigned> depths;
  std::set<std::string> used_designs;
  unsigned instances = 0;
};

Design unit_design(isa::Unit unit, unsigned lanes) {
  return {fmt::format("{}_unit", isa::name(unit)),
          {{unit == isa::Unit::kTensor ? "Cores" : "Lanes", lanes}}};
}

Library::Library(const LibraryOptions& options)
    : options_(options), datapaths_(options.sfu_tables), rtl_(std::make_unique<Rtl>(options)) {
  if (options.rtl && !options.sfu_tables.empty()) {
    sources().generate("sfu_rom", golden::sfu_rom_source(datapaths_.sfu_tables()));
  }
  for (const auto& [name, text] : options.mutated_files) sources().edit(name, text);
  if (!options.rtl && !options.rtl_dir.empty()) throw InputError("--rtl needs the rtl engine");
  if (options.waves.file.empty()) return;
  if (!options.rtl) throw InputError("--waves shows the RTL, so it needs the rtl engine");
  waves_ = options.waves.open ? options.waves.open : std::make_shared<Waves>(options.waves);
}

Library::~Library() = default;

SourceTree& Library::sources() { return rtl_->loader.sources(); }

std::vector<std::string> Library::replaced_files() const {
  std::vector<std::string> files;
  for (const Source* source : rtl_->loader.sources().users_sources()) {
    if (!source->roles.empty()) files.push_back(source->path);
  }
  return files;
}

std::vector<std::string> Library::used_files() {
  const std::lock_guard lock(files_in_use().mutex);
  return {files_in_use().paths.begin(), files_in_use().paths.end()};
}

void require_users_rtl(const std::filesystem::path& rtl_dir, std::uint64_t cycles) {
  if (rtl_dir.empty() || (cycles != 0 && !Library::used_files().empty())) return;
  throw InputError(
      "{}: none of the folder's files took part in this run, which says nothing of them",
      rtl_dir.string());
}

bool Library::has_unknowns(const Design& design) {
  const std::lock_guard lock(rtl_->mutex);
  return options_.rtl && std::ranges::any_of(sources().used_by(design.top), &Source::is_users) &&
         rtl_->loader.load(design, options_.probes || waves_).object->has_unknowns;
}

SourceList Library::sources_of(const Design& design, const Design& unit) {
  const std::lock_guard lock(rtl_->mutex);
  const SourceList used = sources().used_by(design.top);
  if (!is_execution_unit(unit) || !has_depth_to_fit(used)) return used;
  return with_depth_changed(used, rtl_->loader.load(unit, false).depth_change, sources());
}

std::vector<Warning> Library::lint(const Design& design) {
  const std::lock_guard lock(rtl_->mutex);
  return rtl_->loader.lint(design);
}

void Library::note_use(const Design& design) {
  if (options_.rtl_dir.empty() || !rtl_->used_designs.insert(design.top).second) return;
  const std::lock_guard lock(files_in_use().mutex);
  for (const Source* source : sources().used_by(design.top)) {
    if (source->in_users_folder) files_in_use().paths.insert(source->path);
  }
}

bool Library::has_users_policy() const {
  const SourceTree& sources = rtl_->loader.sources();
  return sources.is_users("warp_policy") || sources.is_users("warp_queue");
}

std::optional<lockstep::Difference> Library::check(const Job& job) {
  // The first test only spares most runs the lookup.
  if (options_.approximate_units == 0 ||
      (options_.approximate_units >> isa::mode(isa::info(job.operation.opcode).unit()) & 1) == 0) {
    return lockstep::first_difference(datapaths_, job.operation, job.active, job.in, job.out);
  }
  errors_.add(datapaths_, job.operation, job.active, job.in, job.out);
  return {};
}

std::unique_ptr<ExecutionUnit> Library::make_unit(isa::Unit unit, unsigned lanes,
                                                  const std::string& instance) {
  if (!std::has_single_bit(lanes) || lanes > isa::kWarpSize) {
    throw InputError("{}: a unit cannot be {} wide: that is no power of two up to 32", instance,
                     lanes);
  }
  if (!options_.rtl) return make_twin(datapaths_, unit, lanes);
  const Design design = unit_design(unit, lanes);
  const unsigned depth = depth_of(design, unit, instance);
  auto made = make_rtl_unit(load(design, instance), unit, lanes, depth);
  return waves_of(instance) != nullptr ? waves_->record(std::move(made), instance)
                                       : std::move(made);
}

// On an instance of its own, with no random state: what is wrong with the RTL then shows in the
// caller's instance, at a cycle that the caller can name.
unsigned Library::depth_of(const Design& design, isa::Unit unit, const std::string& instance) {
  const std::lock_guard lock(rtl_->mutex);
  unsigned& depth = rtl_->depths[design];
  if (depth == 0) {
    const bool probes = options_.probes || waves_of(instance) != nullptr;
    note_use(design);
    RtlModule module(rtl_->loader.load(design, probes), instance,
                     {.quiet = options_.uniform_state.has_value(), .mutant = options_.mutant});
    depth = measure_depth(module, unit);
  }
  return depth;
}

std::unique_ptr<Module> Library::load(const Design& design, const std::string& instance) {
  constexpr std::uint32_t kSeeds = std::numeric_limits<std::int32_t>::max();
  RtlModule::Start start{
      .assertions = options_.check,
      .seed = options_.random_state ? std::int32_t(*options_.random_state % kSeeds + 1) : 0,
      .quiet = options_.uniform_state.has_value(),
      .mutant = options_.mutant};
  if (options_.uniform_state)
    start.seed = *options_.uniform_state ? shim::kAllOnes : shim::kAllZeros;
  const std::lock_guard lock(rtl_->mutex);
  note_use(design);
  if (!options_.coverage_dir.empty()) {
    start.coverage_file = options_.coverage_dir / fmt::format("{}.dat", rtl_->instances++);
  }
  const bool probes = options_.probes || waves_of(instance) != nullptr;
  auto module = std::make_unique<RtlModule>(rtl_->loader.load(design, probes), instance, start);
  return waves_of(instance) != nullptr ? waves_->record(std::move(module), instance)
                                       : std::move(module);
}

void Library::prepare(std::span<const Design> designs) {
  const std::lock_guard lock(rtl_->mutex);
  if (options_.rtl) rtl_->loader.prepare(designs, options_.probes || waves_);
}

void Library::prebuild(std::span<const Design> designs, const std::filesystem::path& folder) {
  const std::lock_guard lock(rtl_->mutex);
  rtl_->loader.prebuild(designs, folder);
}

}  // namespace warpglass::units
