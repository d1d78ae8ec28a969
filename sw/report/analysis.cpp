#include "sw/report/analysis.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "sc_models/sm/ports.h"

namespace warpglass::report {
namespace {

using isa::Opcode;
using isa::Unit;

// A tensor core does a 4x4x4 product a clock, and an HMMA is four of them, or eight in FP16.
constexpr unsigned kOperationsPerProduct = 128;

// For each lane. A multiply-add counts as two, and moves and comparisons of floats as none.
unsigned operations_of(const isa::Instruction& instruction) {
  switch (instruction.opcode) {
    case Opcode::FADD:
    case Opcode::FMUL:
    case Opcode::DADD:
    case Opcode::DMUL: return 1;
    case Opcode::FFMA:
    case Opcode::FMAD:
    case Opcode::DFMA:
    case Opcode::HADD2:
    case Opcode::HMUL2: return 2;
    case Opcode::HFMA2: return 4;
    case Opcode::HMMA:
      return (instruction.mods.type == isa::Type::kF16 ? 8 : 4) * kOperationsPerProduct /
             isa::kWarpSize;
    default: return isa::info(instruction.opcode).unit() == Unit::kInt32 ? 1 : 0;
  }
}

// An SM's, with those of another unit that can do the same work.
unsigned lanes_of(const sm::Config& sm, Unit unit) {
  const sm::Ports ports(sm);
  const auto copies = [&](sm::Port port) { return ports.is_shared(port) ? 1 : sm.schedulers; };
  const sm::UnitConfig& own = sm.unit(unit);
  if (unit == Unit::kFp64 && sm.fp64_exclusive) return own.lanes;
  unsigned lanes = own.lanes * copies(own.port);
  const sm::Port fp32_port = sm.unit(Unit::kFp32).port;
  if (unit == Unit::kInt32 && sm.int_borrows_fp32 && own.port != fp32_port) {
    lanes += own.lanes * copies(fp32_port);
  }
  return lanes;
}

// Operations a clock, as operations_of() counts them.
unsigned peak_of_a_lane(Unit unit) {
  switch (unit) {
    case Unit::kInt32: return 1;
    case Unit::kFp32:
    case Unit::kFp64: return 2;
    case Unit::kFp16: return 4;
    case Unit::kTensor: return kOperationsPerProduct;
    case Unit::kConvert:
    case Unit::kSfu:
    case Unit::kNone: break;
  }
  return 0;
}

double peak_operations(const chip::Config& config, Unit unit) {
  const sm::Config& sm = config.sm;
  const bool sfu_multiplies = unit == Unit::kFp32 && sm.unit(unit).port != sm::Port::kSfu;
  const unsigned multipliers =
      sfu_multiplies ? sm.sfu_multipliers * (sm.sfu_shared ? 1 : sm.schedulers) : 0;
  return double(peak_of_a_lane(unit) * lanes_of(sm, unit) + multipliers) * config.sms;
}

// Integer work is mostly addressing, so it counts only where there is no other.
Analysis::Arithmetic main_arithmetic(const chip::Config& config, const KernelProfile& kernel) {
  std::array<double, isa::kUnitNames.size() + 1> operations{};
  for (std::size_t pc = 0; pc < kernel.instructions.size(); ++pc) {
    const isa::Instruction instruction = isa::decode(kernel.code->code[pc]);
    operations[static_cast<unsigned>(isa::info(instruction.opcode).unit())] +=
        double(kernel.instructions[pc].working_lanes * operations_of(instruction));
  }
  const auto of = [&](Unit unit) {
    return Analysis::Arithmetic{std::string(isa::name(unit)),
                                operations[static_cast<unsigned>(unit)],
                                peak_operations(config, unit)};
  };
  const Analysis::Arithmetic floating = std::ranges::max(
      {of(Unit::kFp32), of(Unit::kFp64), of(Unit::kFp16), of(Unit::kTensor)}, {},
      [](const auto& each) { return ratio(each.operations, each.peak_per_cycle); });
  return floating.operations != 0 ? floating : of(Unit::kInt32);
}

std::string occupancy_limiter_of(const chip::Config& config, const KernelProfile::Shape& shape) {
  const chip::Occupancy& fit = shape.fit;
  if (shape.grid.count() <= std::uint64_t{fit.blocks - 1} * config.sms) return "grid";
  if (fit.blocks == fit.room.warps) return "warps";
  if (fit.blocks == fit.room.registers) return "registers";
  return fit.blocks == fit.room.shared_bytes ? "shared_memory" : "blocks";
}

// A port is named for its own units, which no other port has, even while it does another's work.
std::string port_name(const sm::Config& sm, unsigned index, unsigned served) {
  const sm::Ports ports(sm);
  unsigned own = 0;
  for (unsigned unit = 0; unit < sm.units.size(); ++unit) {
    if (sm.units[unit].lanes != 0 && ports.index(sm.units[unit].port) == index) own |= 1U << unit;
  }
  const auto listed = [](unsigned units) {
    std::vector<std::string_view> names;
    for (const unsigned unit : isa::each_bit(units)) names.push_back(isa::kUnitNames[unit]);
    return fmt::to_string(fmt::join(names, ", "));
  };
  const std::string name = listed((served & own) != 0 ? served & own : own & -own) + " units";
  return (served & ~own) == 0 ? name
                              : fmt::format("{} (with {} work)", name, listed(served & ~own));
}

void add_port_uses(const chip::Config& config, Analysis& analysis) {
  const isa::DispatchShape shape = chip::dispatch_shape(config);
  const KernelProfile& kernel = analysis.kernel;
  for (unsigned index = 0; index < shape.ports; ++index) {
    const KernelProfile::PortUse& port = kernel.ports[index];
    if (port.units == 0) continue;
    const unsigned copies = (shape.shared_ports >> index & 1) != 0 ? 1 : shape.schedulers;
    analysis.uses.push_back({"arithmetic", port_name(config.sm, index, port.units),
                             ratio(double(port.cycles), double(kernel.sm_cycles) * copies)});
  }
}

void add_memory_uses(const chip::Config& config, Analysis& analysis) {
  using trace::Transfer;
  const memory::Config& memory = config.memory;
  const KernelProfile& kernel = analysis.kernel;
  const unsigned hot = config.sm.hot_clocks_per_cycle;
  const auto sm_clocks = double(kernel.sm_cycles * hot);
  if (kernel.texture_clocks != 0) {
    analysis.uses.push_back({"texture", "texture units", ratio(kernel.texture_clocks, sm_clocks)});
  }

  // Its port takes instructions, and then its pipe takes passes.
  std::uint64_t busy = analysis.total.load_store_cycles;
  for (const auto& port : kernel.ports)
    busy = std::max(busy, port.is_memory ? port.cycles * hot : 0);
  analysis.uses.push_back({"load_store", "load/store unit", ratio(double(busy), sm_clocks)});

  const auto& carried = kernel.carried_while_running;
  const auto cycles = double(analysis.running_cycles);
  const double core_clocks = cycles * memory.core_mhz / config.sm.hot_mhz;
  const unsigned sm_ports = (config.sms - 1) / memory.crossbar.sms_per_port + 1;
  const double flits = std::max(carried[Transfer::kRequest], carried[Transfer::kResponse]);
  analysis.uses.push_back({"l2_bandwidth", "crossbar and L2",
                           ratio(flits, core_clocks * std::min(sm_ports, memory.l2.slices)),
                           false});

  if (!kernel.traffic.contains(Transfer::kCounters[Transfer::kDramRead])) return;
  analysis.dram_bytes = std::llround(carried[Transfer::kDramRead] + carried[Transfer::kDramWrite]);
  analysis.uses.push_back(
      {"dram_bandwidth", "DRAM",
       ratio(double(analysis.dram_bytes), cycles * dram_bytes_per_cycle(config)), false});
}

}  // namespace

double dram_bytes_per_cycle(const chip::Config& config) {
  const memory::Config& memory = config.memory;
  return double(memory.dram.channels) * memory.dram.bytes_per_clock() * memory.dram_mhz /
         config.sm.hot_mhz;
}

Analysis::Analysis(const chip::Config& config, const KernelProfile& figures, Launches launches)
    : kernel(figures),
      total(kernel.total()),
      lines(kernel.lines()),
      timed(launches),
      running_cycles(kernel.running_cycles * config.sm.hot_clocks_per_cycle),
      cycles(timed.count != 0 ? timed.cycles : running_cycles),
      sms_used(ratio(double(kernel.sm_cycles), double(kernel.running_cycles))),
      achieved_warps(ratio(double(total.warp_cycles()), double(kernel.sm_cycles))),
      arithmetic(main_arithmetic(config, kernel)) {
  if (kernel.largest) occupancy_limiter = occupancy_limiter_of(config, *kernel.largest);
  uses.push_back(
      {"issue", "issue slots",
       ratio(double(total.issue_cycles), double(kernel.sm_cycles) * config.sm.schedulers)});
  add_port_uses(config, *this);
  add_memory_uses(config, *this);
  for (Use& use : uses) use.share = rounded(use.share);  // so that words and bars agree
  std::ranges::sort(uses, [](const Use& a, const Use& b) {
    return std::tie(b.share, a.name) < std::tie(a.share, b.name);
  });
  give_verdict(config, *this);
}

}  // namespace warpglass::report
