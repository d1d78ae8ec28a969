#include "sc_models/units/library.h"

#include <bit>
#include <map>
#include <mutex>

#include "sc_models/units/loader/rtl_module.h"
#include "sc_models/units/rtl_unit.h"
#include "sc_models/units/twin_unit.h"
#include "sw/support/errors.h"
#include "tb/golden/sfu_tables.h"

namespace warpglass::units {

struct Library::Rtl {
  explicit Rtl(const LibraryOptions& options)
      : loader(options.rtl_dir, !options.coverage_dir.empty()    ? Instruments::kCoverage
                                : !options.mutated_files.empty() ? Instruments::kMutants
                                                                 : Instruments::kNone) {}

  std::mutex mutex;
  Loader loader;
  std::map<Design, unsigned> depths;
  unsigned instances = 0;
};

Design unit_design(isa::Unit unit, unsigned lanes) {
  return {fmt::format("{}_unit", isa::name(unit)),
          {{unit == isa::Unit::kTensor ? "Cores" : "Lanes", lanes}}};
}

Library::Library(const LibraryOptions& options)
    : options_(options), datapaths_(options.sfu_tables), rtl_(std::make_unique<Rtl>(options)) {
  if (options.rtl && !options.sfu_tables.empty()) {
    sources().generate("sfu_rom.sv", golden::sfu_rom_source(datapaths_.sfu_tables()));
  }
  for (const auto& [name, text] : options.mutated_files) sources().generate(name, text);
  if (!options.rtl && !options.rtl_dir.empty()) throw InputError("--rtl needs the rtl engine");
  if (options.waves.file.empty()) return;
  if (!options.rtl) throw InputError("--waves shows the RTL, so it needs the rtl engine");
  waves_ = std::make_unique<Waves>(options.waves);
}

Library::~Library() = default;

SourceTree& Library::sources() { return rtl_->loader.sources(); }

const std::vector<std::string>& Library::replaced_files() const {
  return rtl_->loader.sources().replaced_files();
}

bool Library::has_users_policy() const {
  const SourceTree& sources = rtl_->loader.sources();
  return sources.is_users("warp_policy.sv") || sources.is_users("warp_queue.sv");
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
    RtlModule module(rtl_->loader.load(design, probes), instance, {.mutant = options_.mutant});
    depth = measure_depth(module, unit);
  }
  return depth;
}

std::unique_ptr<Module> Library::load(const Design& design, const std::string& instance) {
  constexpr std::uint32_t kSeeds = std::numeric_limits<std::int32_t>::max();
  RtlModule::Start start{
      .assertions = options_.check,
      .seed = options_.random_state ? std::int32_t(*options_.random_state % kSeeds + 1) : 0,
      .mutant = options_.mutant};
  const std::lock_guard lock(rtl_->mutex);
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
