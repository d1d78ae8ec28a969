#include "sc_models/chip/rtl_sms.h"

#include <algorithm>
#include <bit>
#include <set>

#include "sc_models/sm/rtl_core.h"
#include "sc_models/units/library.h"
#include "sc_models/units/twin_unit.h"
#include "tb/loader/module_factory.h"

namespace warpglass::chip {
namespace {

using isa::Unit;

// What the types of rtl/sm/sm_pkg.sv and its blocks' packages can count.
constexpr unsigned kMostSchedulers = 4, kMostBlocks = 1U << sm_pins::kBlockBits, kMostSms = 255;
constexpr unsigned kMostThreadRegisters = 64, kMostRegisterRows = 1U << sm_pins::kRegisterBits;
constexpr unsigned kMostArrayRows = 1U << sm_pins::kArrayRowBits, kMostWays = 31, kMostMshrs = 128;

class Refusals {
 public:
  explicit Refusals(const Config& config) : config_(config), keys_(keys_of(config_)) {}

  void require(bool holds, std::string_view key, const std::string& what) {
    if (holds) return;
    const auto found = std::ranges::find(keys_.keys(), key, &Settings::Key::name);
    text_ += fmt::format("\n  {} = {}: {}", key, found->get(), what);
  }
  void throw_any() const {
    if (!text_.empty())
      throw InputError("the SM in RTL cannot be that of {}:{}", config_.name, text_);
  }

 private:
  Config config_;
  const Settings keys_;
  std::string text_;
};

// The RTL has one clock, so it has the lanes that do a hot clock's work in a scheduler's.
unsigned rtl_lanes(const sm::Config& sm, Unit unit) {
  const unsigned lanes = sm.unit(unit).lanes * sm.hot_clocks_per_cycle;
  return std::min(isa::kWarpSize, unit == Unit::kConvert ? lanes / sm.convert_passes : lanes);
}

sm_pins::Shape::Datapath datapath_of(const sm::Config& sm, Unit unit) {
  return {rtl_lanes(sm, unit), sm.cycles(units::twin_depth(unit) + sm.unit(unit).delay)};
}

// The decoder multiplies each of these by the beats of a warp.
std::uint32_t int_holds_of(const sm::Config& sm) {
  const unsigned beats = isa::kWarpSize / rtl_lanes(sm, Unit::kInt32);
  std::uint32_t digits = 0;
  for (unsigned i = 0; i < sm.int_passes.size(); ++i) {
    const unsigned hold =
        sm.cycles(isa::kWarpSize / sm.unit(Unit::kInt32).lanes * sm.int_passes[i]);
    digits |= (hold + beats - 1) / beats << 4 * i;
  }
  return digits;
}

void check_issue(const Config& config, Refusals& refusals) {
  const sm::Config& sm = config.sm;
  refusals.require(sm.divergence == simt::Divergence::kStack, "sm.divergence", "it has a stack");
  refusals.require(sm.issue_width == 1, "sm.issue_width", "a scheduler issues one instruction");
  refusals.require(sm.schedulers <= kMostSchedulers, "sm.schedulers",
                   fmt::format("it has at most {}", kMostSchedulers));
  refusals.require(config.blocks_per_sm <= kMostBlocks, "sm.blocks",
                   fmt::format("it holds at most {}", kMostBlocks));
  refusals.require(config.sms <= kMostSms, "chip.sms", fmt::format("it counts to {}", kMostSms));
}

void check_registers(const Config& config, Refusals& refusals) {
  const sm::Config& sm = config.sm;
  refusals.require(sm.registers_per_thread <= kMostThreadRegisters, "sm.registers_per_thread",
                   fmt::format("a thread has at most {}", kMostThreadRegisters));
  refusals.require(config.registers / sm.schedulers <= kMostRegisterRows * isa::kWarpSize,
                   "sm.registers",
                   fmt::format("a scheduler has at most {}", kMostRegisterRows * isa::kWarpSize));
  refusals.require(config.register_allocation == RegisterAllocation::kByWarp,
                   "sm.register_allocation", "it gives registers to each warp");
  refusals.require(config.register_unit >= 2 * isa::kWarpSize, "sm.register_unit",
                   fmt::format("it gives them in pairs, so at least {}", 2 * isa::kWarpSize));
  refusals.require(
      sm.register_banks == 0, "sm.register_banks",
      "that is a later chip's rule for conflicts; rtl_sm.register_banks gives its banks");
  refusals.require(!sm.operand_reuse, "sm.operand_reuse", "its collectors keep no operand");
}

void check_units(const sm::Config& sm, Refusals& refusals) {
  refusals.require(sm.unit(Unit::kTensor).lanes == 0, "tensor.cores", "it has none");
  for (const Unit unit : {Unit::kInt32, Unit::kFp32, Unit::kFp64, Unit::kFp16, Unit::kConvert}) {
    refusals.require(sm.unit(unit).lanes == 0 || sm.unit(unit).port == sm::Port::kCore,
                     fmt::format("{}.port", isa::name(unit)), "that unit is on the port \"core\"");
  }
  refusals.require(sm.unit(Unit::kSfu).port == sm::Port::kSfu, "sfu.port", "the SFU has its own");
  refusals.require(!sm.int_borrows_fp32, "int32.borrows_fp32", "integers have only their own unit");
  refusals.require(sm.fp64_exclusive || sm.unit(Unit::kFp64).lanes == 0, "fp64.exclusive",
                   "its schedulers share one FP64 unit");
  refusals.require(sm.sfu_shared || sm.schedulers == 1, "sfu.shared",
                   "its schedulers share the SFU");
  refusals.require(sm.sfu_multipliers == 0, "sfu.multipliers", "it has none");
  refusals.require(std::has_single_bit(sm.convert_passes) && rtl_lanes(sm, Unit::kConvert) != 0,
                   "convert.passes", "it divides the unit's lanes, so it is a power of two");
  refusals.require(sm.convert64_passes == sm.convert_passes, "convert.passes_64",
                   "all conversions take convert.passes");
}

void check_memory(const Config& config, Refusals& refusals) {
  const memory::Config::Shared& shared = config.memory.shared;
  const memory::Config::L1& l1 = config.memory.l1;
  const unsigned clock = config.sm.hot_clocks_per_cycle;
  const std::string pass = fmt::format("a pass takes a scheduler clock, which is {}", clock);
  refusals.require(config.sm.memory_lanes * clock >= isa::kWarpSize, "sm.memory_lanes",
                   "its load/store unit takes a warp in a scheduler clock");
  refusals.require(shared.banks == isa::kWarpSize, "shared.banks", "it has 32");
  refusals.require(shared.broadcast == memory::Broadcast::kEveryWord, "shared.broadcast",
                   "it broadcasts every word");
  refusals.require(config.shared_unit_bytes >= memory::kLineBytes, "shared.unit_bytes",
                   fmt::format("it gives out rows of {}", memory::kLineBytes));
  refusals.require(!shared.pairs_wide, "shared.pairs_wide", "it does not pair them");
  refusals.require(shared.pass_clocks == clock, "shared.pass_clocks", pass);
  refusals.require(l1.pass_clocks == clock, "l1.pass_clocks", pass);
  refusals.require(l1.coalescing == memory::Coalescing::kLines, "l1.coalescing",
                   "it coalesces into lines");
  refusals.require(l1.stores == memory::StorePolicy::kEvict, "l1.stores",
                   "a store evicts its line");
  refusals.require(l1.replacement == memory::ReplacementPolicy::kLru, "l1.replacement",
                   "it evicts the least recently used line");
  refusals.require(l1.address_lanes == isa::kWarpSize, "l1.address_lanes", "it takes all 32");
  refusals.require(l1.lines_per_pass == 1, "l1.lines_per_pass", "it looks up one");
  refusals.require(l1.misses <= kMostMshrs, "l1.misses",
                   fmt::format("it has at most {}", kMostMshrs));
  refusals.require(config.memory.texture.cache_kb != 0, "texture.cache_kb",
                   "textures cannot use its L1");
}

void fit_data_array(const memory::Config& memory, sm_pins::Shape& shape, Refusals& refusals) {
  shape.array_rows = shape.l1_sets = shape.l1_ways = 1;
  for (const unsigned kb : memory.shared.sizes_kb) {
    const auto [shared_rows, sets, ways] = sm::split_of(memory.l1, kb);
    refusals.require(std::has_single_bit(sets) && ways <= kMostWays, "l1.ways",
                     fmt::format("beside {} KB of shared memory that gives {} sets of {} ways; the "
                                 "sets must be a power of two, and the ways at most {}",
                                 kb, sets, ways, kMostWays));
    refusals.require(shared_rows < kMostArrayRows, "shared.sizes_kb", "it has less than 256 KB");
    shape.array_rows = std::max(shape.array_rows, shared_rows + sets * ways);
    shape.l1_sets = std::max(shape.l1_sets, sets);
    shape.l1_ways = std::max(shape.l1_ways, ways);
  }
  refusals.require(shape.array_rows <= kMostArrayRows, "l1.size_kb",
                   "its L1 and shared memory have at most 256 KB between them");
}

void fit_icache(const Config& config, sm_pins::Shape& shape, Refusals& refusals) {
  const memory::Config::Icache& icache = config.memory.icache;
  const unsigned scale = config.sm.code_scale();
  const unsigned lines = icache.size_kb * scale * 1024 / memory::kLineBytes;
  shape.icache_ways = icache.ways;
  while (lines % shape.icache_ways != 0) --shape.icache_ways;
  shape.icache_sets = lines / shape.icache_ways;
  shape.prefetch_lines = icache.prefetch_lines * scale;
  refusals.require(std::has_single_bit(shape.icache_sets), "icache.size_kb",
                   fmt::format("with icache.ways that gives {} sets, which is no power of two",
                               shape.icache_sets));
}

}  // namespace

sm_pins::Shape rtl_sm_shape(const Config& config) {
  const sm::Config& sm = config.sm;
  Refusals refusals(config);
  check_issue(config, refusals);
  check_registers(config, refusals);
  check_units(sm, refusals);
  check_memory(config, refusals);
  sm_pins::Shape shape = {.schedulers = sm.schedulers,
                          .warps = sm.warps,
                          .blocks = config.blocks_per_sm,
                          .write_entries = dispatch_shape(config).write_entries,
                          .round_robin = sm.policy == isa::IssuePolicy::kRoundRobin,
                          .registers = config.registers / sm.schedulers / isa::kWarpSize,
                          .banks = sm.rtl_banks,
                          .collectors = sm.rtl_collectors,
                          .int32 = datapath_of(sm, Unit::kInt32),
                          .fp32 = datapath_of(sm, Unit::kFp32),
                          .fp64 = datapath_of(sm, Unit::kFp64),
                          .fp16 = datapath_of(sm, Unit::kFp16),
                          .convert = datapath_of(sm, Unit::kConvert),
                          .sfu = datapath_of(sm, Unit::kSfu),
                          .int_holds = int_holds_of(sm),
                          .mshrs = config.memory.l1.misses,
                          .queue_entries = config.memory.l1.queue_entries,
                          .load_latency = config.memory.l1.latency_cycles + 1};
  fit_data_array(config.memory, shape, refusals);
  fit_icache(config, shape, refusals);
  refusals.throw_any();
  return shape;
}

std::string users_file_of_sm(units::Library& library) {
  if (library.options().rtl_dir.empty()) return {};
  const units::SourceTree& tree = library.rtl().sources();
  std::set<const units::Source*> of_units;
  for (const char* unit : {"int32", "fp32", "fp64", "fp16", "convert", "sfu", "dispatch"}) {
    const units::SourceList used = tree.used_by(fmt::format("{}_unit", unit));
    of_units.insert(used.begin(), used.end());
  }
  for (const units::Source* source : tree.used_by(sm_pins::Shape{}.design().top)) {
    if (source->is_users && !of_units.contains(source)) return source->path;
  }
  return {};
}

unsigned rtl_sms_of(const Config& config, const Options& options, units::Library& library) {
  if (options.rtl_sms != kAllSms && options.rtl_sms > config.sms) {
    throw InputError("--rtl-sms {}: {} has {} SMs", options.rtl_sms, config.name, config.sms);
  }
  const std::string file = options.rtl_sms == 0 ? users_file_of_sm(library) : "";
  if (options.rtl_sms == 0 && file.empty()) return 0;
  try {
    rtl_sm_shape(config);
  } catch (const InputError& error) {
    throw InputError("{}: {}", file.empty() ? "--rtl-sms" : file + " is part of a whole SM",
                     error.what());
  }
  return std::clamp(options.rtl_sms, 1U, config.sms);
}

}  // namespace warpglass::chip
