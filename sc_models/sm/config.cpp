// The SM's keys: for each its name, default, range, unit and meaning. The defaults are GF100's.
#include "sc_models/sm/config.h"

#include <algorithm>

namespace warpglass::sm {
namespace {

constexpr unsigned kMaxPasses = 8;

struct UnitDefaults {
  unsigned lanes;
  const char* port;
  unsigned delay;
};

UnitDefaults defaults_of(isa::Unit unit) {
  switch (unit) {
    case isa::Unit::kInt32: return {.lanes = 16, .port = "core", .delay = 16};    // latency 18
    case isa::Unit::kFp32: return {.lanes = 16, .port = "core", .delay = 14};     // latency 18
    case isa::Unit::kFp64: return {.lanes = 16, .port = "core", .delay = 18};     // latency 22
    case isa::Unit::kFp16: return {.lanes = 16, .port = "core", .delay = 14};     // latency 18
    case isa::Unit::kConvert: return {.lanes = 16, .port = "core", .delay = 17};  // latency 22
    case isa::Unit::kSfu: return {.lanes = 4, .port = "sfu", .delay = 22};        // latency 28
    case isa::Unit::kTensor: return {.lanes = 0, .port = "tensor", .delay = 0};
    case isa::Unit::kNone: break;
  }
  return {};
}

void bind_units(Settings& settings, Config& config) {
  for (unsigned i = 0; i < config.units.size(); ++i) {
    const std::string name(isa::kUnitNames[i]);
    UnitConfig& unit = config.units[i];
    const auto kind = static_cast<isa::Unit>(i);
    const UnitDefaults by_default = defaults_of(kind);
    if (kind == isa::Unit::kTensor) {
      settings.number("tensor.cores", unit.lanes, by_default.lanes, {0, 4, true}, "cores",
                      "4x4x4 arrays for each scheduler; 0 for none");
    } else if (kind == isa::Unit::kFp64 || kind == isa::Unit::kFp16) {
      settings.number(name + ".lanes", unit.lanes, by_default.lanes, {0, 32, true}, "lanes",
                      "Width of the unit that each scheduler has, or that they share; 0 for none");
    } else {
      settings.number(name + ".lanes", unit.lanes, by_default.lanes, {1, 32, true}, "lanes",
                      "Width of the unit that each scheduler has, or that they share");
    }
    settings.choice(name + ".port", unit.port, by_default.port,
                    {"control", "core", "int", "fp64", "tensor", "sfu"},
                    "Where it is issued; units on one port take turns");
    settings.number(name + ".delay", unit.delay, by_default.delay, {0, 1000}, "hot clocks",
                    "Added to the RTL's depth to give the dependent latency");
  }
  const auto passes = [&](const std::string& name, isa::OpClass op_class, unsigned by_default,
                          const std::string& members) {
    settings.number("int32.passes." + name, config.int_passes[static_cast<unsigned>(op_class)],
                    by_default, {1, kMaxPasses}, "passes",
                    "Divides the rate of integer " + members);
  };
  passes("add", isa::OpClass::kIntAdd, 1, "add, logic, move and select");
  passes("compare", isa::OpClass::kIntCompare, 1, "compare, min and max");
  passes("multiply", isa::OpClass::kIntMultiply, 2, "multiply and multiply-add");
  passes("shift", isa::OpClass::kIntShift, 2, "shifts");
  passes("field", isa::OpClass::kIntField, 2, "bit reverse, extract, insert and permute");
  passes("count", isa::OpClass::kIntCount, 2, "population count and find");
  settings.flag("int32.borrows_fp32", config.int_borrows_fp32, false,
                "Multiplies and moves take FP32's port while other integer work outweighs FP32's");
  settings.number("convert.passes", config.convert_passes, 2, {1, kMaxPasses}, "passes",
                  "Divides the rate of conversions of up to 32 bits");
  settings.number("convert.passes_64", config.convert64_passes, 2, {1, kMaxPasses}, "passes",
                  "Divides the rate of conversions with a 64-bit side");
  settings.flag("fp64.exclusive", config.fp64_exclusive, true,
                "The SM has one FP64 unit; it takes its port in every scheduler and issues alone");
  settings.flag("sfu.shared", config.sfu_shared, true,
                "The schedulers share one SFU port and its units");
  settings.number("sfu.multipliers", config.sfu_multipliers, 0, {0, 32, true}, "lanes",
                  "FP32 multipliers behind the SFU port, used while the cores are busy");
}

}  // namespace

void bind(Settings& settings, Config& config) {
  settings.number("clock.hot_mhz", config.hot_mhz, 1401, {1, 100'000}, "MHz",
                  "Clock of the execution units, which clock64() counts");
  settings.number("clock.scheduler_divider", config.hot_clocks_per_cycle, 2, {1, 4, true},
                  "hot clocks", "Length of one clock of the schedulers, registers and L1");
  settings.number("sm.schedulers", config.schedulers, 2, {1, isa::DispatchShape::kMaxSchedulers},
                  "schedulers", "Warp schedulers, each with its share of the warps and registers");
  settings.number("sm.issue_width", config.issue_width, 1, {1, 2}, "instructions",
                  "Instructions of one warp that a scheduler may issue in a clock");
  settings.choice("sm.policy", config.policy, "greedy_then_oldest",
                  {"greedy_then_oldest", "round_robin"},
                  "How a scheduler chooses among ready warps");
  settings.choice("sm.divergence", config.divergence, "stack", {"stack", "independent_threads"},
                  "A reconvergence stack for each warp, or a program counter for each thread");
  settings.number("sm.warps", config.warps, 48, {1, isa::DispatchShape::kMaxWarps}, "warps",
                  "Resident warps");
  settings.number("sm.registers_per_thread", config.registers_per_thread, 63, {24, 255},
                  "registers", "The most that the compiler gives a thread before it spills");
  settings.number(
      "sm.scoreboard_entries", config.scoreboard_entries, 0,
      {0, isa::DispatchShape::kMaxWriteEntries}, "results",
      "That a warp may have in flight; 0 for 40, or 56 with over 64 registers a thread");
  // Not modelled.
  settings.number("sm.register_banks", config.register_banks, 0, {0, 8, true}, "banks",
                  "Three sources whose numbers are equal modulo this cost a clock; 0 for never");
  settings.flag("sm.operand_reuse", config.operand_reuse, false,
                "A source that the instruction before read in the same place needs no bank");
  settings.number(
      "sm.instruction_bytes", config.instruction_bytes, 8, {4, 16, true}, "bytes",
      "Of the real chip; the instruction cache is scaled to hold as many of ours, which have 16");
  // A choice.
  settings.number("sm.control_clocks", config.control_clocks, 18, {1, 1000}, "hot clocks",
                  "Latency of a taken branch, a barrier, a vote or a special register");
  settings.number("sm.untaken_clocks", config.untaken_clocks, 0, {0, 1000}, "hot clocks",
                  "From a branch or an exit that no lane takes to the next instruction");
  settings.number("sm.guard_clocks", config.guard_clocks, 0, {0, 1000}, "hot clocks",
                  "Least time from a comparison to an instruction that its predicate guards");
  settings.number("sm.index_clocks", config.index_clocks, 0, {0, 1000}, "hot clocks",
                  "Added to sm.control_clocks for a special register other than a clock");
  settings.number("sm.barrier_clocks", config.barrier_clocks, 0, {0, 1000}, "hot clocks",
                  "Added to sm.control_clocks for a barrier");
  settings.number("sm.arrival_clocks", config.arrival_clocks, 0, {0, 1000}, "hot clocks",
                  "Time for the SM's barrier unit to count one warp");
  settings.number("sm.memory_lanes", config.memory_lanes, 16, {1, 32, true}, "lanes",
                  "Width of the load/store port, which the schedulers share");
  settings.number("rtl_sm.register_banks", config.rtl_banks, 8, {1, 16, true}, "banks",
                  "RAMs in each scheduler's register file, in an SM that is whole RTL");
  settings.number("rtl_sm.collectors", config.rtl_collectors, 4, {1, 16}, "collectors",
                  "Operand collectors of each scheduler, in an SM that is whole RTL");
  bind_units(settings, config);
}

void validate(const Config& config) {
  if (config.scoreboard_entries != 0 && config.scoreboard_entries < 4) {
    refuse_setting("sm.scoreboard_entries", config.scoreboard_entries,
                   "a scoreboard has at least four", 4);
  }
  if (config.warps % config.schedulers != 0) {
    refuse_setting("sm.warps", config.warps, "it must be a multiple of sm.schedulers",
                   std::max(config.warps / config.schedulers, 1U) * config.schedulers);
  }
}

}  // namespace warpglass::sm
