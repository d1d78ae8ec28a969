#include "sc_models/sm/config.h"

#include <algorithm>

namespace warpglass::sm {
namespace {

constexpr unsigned kMaxPasses = 8;

void bind_units(Settings& settings, Config& config) {
  for (unsigned i = 0; i < config.units.size(); ++i) {
    const std::string name(isa::kUnitNames[i]);
    UnitConfig& unit = config.units[i];
    if (static_cast<isa::Unit>(i) == isa::Unit::kTensor) {
      settings.number("tensor.cores", unit.lanes, {0, 4, true}, "cores",
                      "4x4x4 arrays for each scheduler; 0 for none");
    } else {
      settings.number(name + ".lanes", unit.lanes, {1, 32, true}, "lanes",
                      "Width of the unit that each scheduler has, or that they share");
    }
    settings.choice(name + ".port", unit.port, {"control", "core", "int", "fp64", "tensor", "sfu"},
                    "Where it is issued; units on one port take turns");
    settings.number(name + ".delay", unit.delay, {0, 1000}, "hot clocks",
                    "Added to the RTL's depth to give the dependent latency");
  }
  const std::array<const char*, 6> classes = {"add",   "compare", "multiply",
                                              "shift", "field",   "count"};
  const std::array<const char*, 6> members = {"add, logic, move and select",
                                              "compare, min and max",
                                              "multiply and multiply-add",
                                              "shifts",
                                              "bit reverse, extract, insert and permute",
                                              "population count and find"};
  for (unsigned i = 0; i < classes.size(); ++i) {
    settings.number(std::string("int32.passes.") + classes[i], config.int_passes[i],
                    {1, kMaxPasses}, "passes",
                    std::string("Divides the rate of integer ") + members[i]);
  }
  settings.flag("int32.borrows_fp32", config.int_borrows_fp32,
                "Multiplies and moves take FP32's port while other integer work outweighs FP32's");
  settings.number("convert.passes", config.convert_passes, {1, kMaxPasses}, "passes",
                  "Divides the rate of conversions of up to 32 bits");
  settings.number("convert.passes_64", config.convert64_passes, {1, kMaxPasses}, "passes",
                  "Divides the rate of conversions with a 64-bit side");
  settings.flag("fp64.exclusive", config.fp64_exclusive,
                "The SM has one FP64 unit; it takes its port in every scheduler and issues alone");
  settings.flag("sfu.shared", config.sfu_shared, "The schedulers share one SFU port and its units");
  settings.number("sfu.multipliers", config.sfu_multipliers, {0, 32, true}, "lanes",
                  "FP32 multipliers behind the SFU port, used while the cores are busy");
}

}  // namespace

void bind(Settings& settings, Config& config) {
  settings.number("clock.hot_mhz", config.hot_mhz, {1, 100'000}, "MHz",
                  "Clock of the execution units, which clock64() counts");
  settings.number("clock.scheduler_divider", config.hot_clocks_per_cycle, {1, 4, true},
                  "hot clocks", "Length of one clock of the schedulers, registers and L1");
  settings.number("sm.schedulers", config.schedulers, {1, isa::DispatchShape::kMaxSchedulers},
                  "schedulers", "Warp schedulers, each with its share of the warps and registers");
  settings.number("sm.issue_width", config.issue_width, {1, 2}, "instructions",
                  "Instructions of one warp that a scheduler may issue in a clock");
  settings.choice("sm.policy", config.policy, {"greedy_then_oldest", "round_robin"},
                  "How a scheduler chooses among ready warps");
  settings.choice("sm.divergence", config.divergence, {"stack", "independent_threads"},
                  "A reconvergence stack for each warp, or a program counter for each thread");
  settings.number("sm.warps", config.warps, {1, isa::DispatchShape::kMaxWarps}, "warps",
                  "Resident warps");
  settings.number("sm.registers_per_thread", config.registers_per_thread, {24, 255}, "registers",
                  "The most that the compiler gives a thread before it spills");
  settings.number("sm.register_banks", config.register_banks, {0, 8, true}, "banks",
                  "Three sources whose numbers are equal modulo this cost a clock; 0 for never");
  settings.flag("sm.operand_reuse", config.operand_reuse,
                "A source that the instruction before read in the same place needs no bank");
  settings.number(
      "sm.instruction_bytes", config.instruction_bytes, {4, 16, true}, "bytes",
      "Of the real chip; the instruction cache is scaled to hold as many of ours, which have 16");
  settings.number("sm.control_clocks", config.control_clocks, {1, 1000}, "hot clocks",
                  "Latency of a taken branch, a barrier, a vote or a special register");
  settings.number("sm.untaken_clocks", config.untaken_clocks, {0, 1000}, "hot clocks",
                  "From a branch or an exit that no lane takes to the next instruction");
  settings.number("sm.guard_clocks", config.guard_clocks, {0, 1000}, "hot clocks",
                  "Least time from a comparison to an instruction that its predicate guards");
  settings.number("sm.index_clocks", config.index_clocks, {0, 1000}, "hot clocks",
                  "Added to sm.control_clocks for a special register other than a clock");
  settings.number("sm.barrier_clocks", config.barrier_clocks, {0, 1000}, "hot clocks",
                  "Added to sm.control_clocks for a barrier");
  settings.number("sm.arrival_clocks", config.arrival_clocks, {0, 1000}, "hot clocks",
                  "Time for the SM's barrier unit to count one warp");
  settings.number("sm.memory_lanes", config.memory_lanes, {1, 32, true}, "lanes",
                  "Width of the load/store port, which the schedulers share");
  bind_units(settings, config);
}

void validate(const Config& config) {
  if (config.warps % config.schedulers != 0) {
    refuse_setting("sm.warps", config.warps, "it must be a multiple of sm.schedulers",
                   std::max(config.warps / config.schedulers, 1U) * config.schedulers);
  }
}

}  // namespace warpglass::sm
