#include "sc_models/units/library.h"

#include <bit>
#include <limits>
#include <utility>

#include "base/support/errors.h"
#include "base/support/files.h"
#include "sc_models/units/dispatch_twin.h"
#include "sc_models/units/twin_unit.h"
#include "tb/golden/sfu_tables.h"
#include "tb/loader/module_factory.h"
#include "tb/pins/blocks.h"
#include "tb/pins/rtl_dispatch.h"

namespace warpglass::units {
namespace {

Instruments instruments_of(const LibraryOptions& options) {
  if (!options.coverage_dir.empty()) return Instruments::kCoverage;
  return options.mutated_files.empty() ? Instruments::kNone : Instruments::kMutants;
}

std::int32_t start_seed(const LibraryOptions& options) {
  constexpr std::uint32_t kSeeds = std::numeric_limits<std::int32_t>::max();
  if (options.uniform_state) return *options.uniform_state ? shim::kAllOnes : shim::kAllZeros;
  return options.random_state ? std::int32_t(*options.random_state % kSeeds + 1) : shim::kAllZeros;
}

}  // namespace

Library::Library(const LibraryOptions& options)
    : options_(options),
      checker_(options.sfu_tables, options.approximate_units),
      rtl_(std::make_unique<ModuleFactory>(options.rtl_dir, instruments_of(options))) {
  if (options.rtl && !options.sfu_tables.empty()) {
    SourceTree& sources = rtl_->sources();
    sources.generate("sfu_rom_pkg", golden::sfu_rom_source(datapaths().sfu_tables()));
    // A user's ROM may hold coefficients of its own.
    if (sources.is_users("sfu_rom")) {
      sources.generate("sfu_rom", read_file(share_dir() / "rtl" / "sfu" / "sfu_rom.sv"));
    }
  }
  for (const ArithmeticBlock& block : blocks()) {
    if (options.has_harnesses) rtl_->sources().generate(block.harness().top, block.harness_text());
  }
  for (const auto& [name, text] : options.mutated_files) rtl_->sources().edit(name, text);
  if (!options.rtl && !options.rtl_dir.empty()) throw InputError("--rtl needs the rtl engine");
  if (options.waves.file.empty()) return;
  if (!options.rtl) throw InputError("--waves shows the RTL, so it needs the rtl engine");
  waves_ = options.waves.open ? options.waves.open : std::make_shared<Waves>(options.waves);
}

Library::~Library() = default;

bool Library::has_users_policy() const {
  const SourceTree& sources = rtl_->sources();
  return sources.is_users("warp_policy") || sources.is_users("wg_age_matrix");
}

std::unique_ptr<ExecutionUnit> Library::make_unit(isa::Unit unit, unsigned lanes,
                                                  const std::string& instance) {
  if (!std::has_single_bit(lanes) || lanes > isa::kWarpSize) {
    throw InputError("{}: a unit cannot be {} wide: that is no power of two up to 32", instance,
                     lanes);
  }
  if (!options_.rtl) return make_twin(datapaths(), unit, lanes);
  const Design design = unit_design(unit, lanes);
  const unsigned depth = depth_of(design, unit, instance);
  auto made = make_rtl_unit(load(design, instance), unit, lanes, depth);
  return waves_of(instance) != nullptr ? waves_->record(std::move(made), instance)
                                       : std::move(made);
}

// On an instance of its own, with no random state: what is wrong with the RTL then shows in the
// caller's instance, at a cycle that the caller can name.
unsigned Library::depth_of(const Design& design, isa::Unit unit, const std::string& instance) {
  const std::lock_guard lock(depths_mutex_);
  unsigned& depth = depths_[design];
  if (depth == 0) {
    const auto module =
        rtl_->make(design, options_.probes || waves_of(instance) != nullptr, instance,
                   {.quiet = options_.uniform_state.has_value(), .mutant = options_.mutant});
    depth = measure_depth(*module, unit);
  }
  return depth;
}

std::unique_ptr<DispatchUnit> Library::make_dispatch(const isa::DispatchShape& shape,
                                                     const std::string& instance) {
  using Policy = lockstep::IssueChecker::Policy;
  const Design design = dispatch_design(shape);  // so the twin refuses the same shapes
  if (!options_.rtl) return std::make_unique<DispatchTwin>(shape);
  std::optional<Policy> policy;
  if (options_.check) policy = has_users_policy() ? Policy::kAny : Policy::kGolden;
  return make_rtl_dispatch(load(design, instance), shape, policy);
}

std::unique_ptr<Module> Library::load(const Design& design, const std::string& instance) {
  RtlModule::Start start{.assertions = options_.check,
                         .seed = start_seed(options_),
                         .quiet = options_.uniform_state.has_value(),
                         .mutant = options_.mutant};
  if (!options_.coverage_dir.empty()) {
    start.coverage_file = options_.coverage_dir / fmt::format("{}.dat", coverage_files_++);
  }
  const bool is_recorded = waves_of(instance) != nullptr;
  auto module = rtl_->make(design, options_.probes || is_recorded, instance, start);
  if (!is_recorded) return module;
  return waves_->record(std::move(module), instance, rtl_->sources().used_by(design.top),
                        design.top);
}

void Library::prepare(std::span<const Design> designs) {
  if (options_.rtl) rtl_->prepare(designs, options_.probes || waves_);
}

bool Library::has_unknowns(const Design& design) {
  return options_.rtl && rtl_->has_unknowns(design, options_.probes || waves_);
}

}  // namespace warpglass::units
