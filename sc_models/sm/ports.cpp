#include "sc_models/sm/ports.h"

#include <algorithm>

namespace warpglass::sm {

namespace {

using isa::OpClass;

// An FP32 HMMA is one 4x4x4 product for each group of eight lanes; an FP16 one is two.
constexpr unsigned kProductsPerMma = 4;

// A bank gives two registers a clock.
bool has_bank_conflict(const simt::Decoded& instruction, unsigned banks) {
  const auto& [a, b, c] = instruction.footprint.reads;
  return a.count == 1 && b.count == 1 && c.count == 1 &&
         ((a.first ^ b.first) | (a.first ^ c.first)) % banks == 0 && a.first != b.first &&
         a.first != c.first && b.first != c.first;
}

// Each of the three operand paths keeps the register that it last carried.
bool reuses_an_operand(const simt::Decoded& instruction, const simt::Decoded& before) {
  if (before.kind != simt::Decoded::Kind::kArithmetic) return false;
  for (unsigned i = 0; i < instruction.sources.size(); ++i) {
    const isa::Source& source = instruction.sources[i];
    if (source == before.sources[i] && source.index != before.d) return true;
  }
  return false;
}

unsigned passes_of(const Config& config, OpClass op_class) {
  switch (op_class) {
    case OpClass::kIntAdd:
    case OpClass::kIntCompare:
    case OpClass::kIntMultiply:
    case OpClass::kIntShift:
    case OpClass::kIntField:
    case OpClass::kIntCount: return config.int_passes.at(static_cast<unsigned>(op_class));
    case OpClass::kConvert: return config.convert_passes;
    case OpClass::kFp32:
    case OpClass::kFp64:
    case OpClass::kFp16:
    case OpClass::kSfu:
    case OpClass::kTensor:
    case OpClass::kMemory:
    case OpClass::kTexture:
    case OpClass::kShuffle:
    case OpClass::kControl: break;
  }
  return 1;
}

}  // namespace

Ports::Ports(const Config& config) : config_(config) {
  shape_ = {.schedulers = config.schedulers,
            .warps = config.warps,
            .registers = std::max(64U, std::bit_ceil(config.registers_per_thread)),
            .issue_width = config.issue_width,
            .write_entries = config.scoreboard_entries,
            .policy = config.policy};
  if (shape_.write_entries == 0) {
    shape_.write_entries = shape_.registers == 64 ? 40 : isa::DispatchShape::kMaxWriteEntries;
  }
  for (unsigned i = 0; i < index_.size(); ++i) {
    const auto port = static_cast<Port>(i);
    const auto uses_port = [port](const UnitConfig& unit) {
      return unit.lanes != 0 && unit.port == port;
    };
    const bool always = port == Port::kControl || port == Port::kSfu || port == Port::kMemory;
    if (always || std::ranges::any_of(config.units, uses_port)) index_[i] = shape_.ports++;
  }
  shape_.shared_ports = bit(Port::kMemory) | (config.sfu_shared ? bit(Port::kSfu) : 0);

  for (unsigned i = 0; i < by_class_.size(); ++i) {
    const auto op_class = static_cast<OpClass>(i);
    isa::Predecoded& result = by_class_[i];
    if (op_class == OpClass::kControl) {
      result.ports = bit(Port::kControl);
    } else if (isa::unit_of(op_class) == isa::Unit::kNone) {
      result.ports = bit(Port::kMemory);
      result.is_load = op_class != OpClass::kShuffle;
      result.hold = hold(isa::kWarpSize / config.memory_lanes);
    } else if (const UnitConfig& unit = config.unit(isa::unit_of(op_class)); unit.lanes != 0) {
      result.ports = bit(unit.port);
      result.hold = hold(isa::kWarpSize / unit.lanes * passes_of(config, op_class));
      result.exclusive = op_class == OpClass::kFp64 && config.fp64_exclusive;
      if (result.exclusive) shape_.exclusive_port = result.ports;
    }
  }
}

std::uint8_t Ports::hold(unsigned hot_clocks) const {
  return std::min(config_.cycles(hot_clocks), 255U);
}

// Volta multiplies integers on its FP32 lanes' port, and NVIDIA's compiler writes moves and adds as
// multiplies, or the reverse, until both ports have work. Here the decoder makes that choice.
void Ports::balance(const simt::Decoded& instruction, int& integer_lead,
                    isa::Predecoded& result) const {
  constexpr int kMemory = 8;  // instructions
  if (instruction.opcode == isa::Opcode::IMAD || instruction.opcode == isa::Opcode::MOV) {
    if (integer_lead > 0) result.ports = bit(config_.unit(isa::Unit::kFp32).port);
  } else if (instruction.unit == isa::Unit::kInt32) {
    integer_lead = std::min(integer_lead + 1, kMemory);
  } else if (instruction.unit == isa::Unit::kFp32) {
    integer_lead = std::max(integer_lead - 1, -kMemory);
  }
}

void Ports::predecode(const simt::Decoded& instruction, bool is_first,
                      isa::Predecoded& result) const {
  result = by_class_[static_cast<unsigned>(instruction.op_class)];
  result.footprint = instruction.footprint;
  result.is_load &= instruction.mods.space != isa::Space::kShared;
  if (instruction.opcode == isa::Opcode::FMUL && config_.sfu_multipliers != 0) {
    result.ports |= bit(Port::kSfu);
    result.hold = std::max(result.hold, hold(isa::kWarpSize / config_.sfu_multipliers));
  } else if (instruction.op_class == OpClass::kTensor) {
    const unsigned products = kProductsPerMma * (instruction.mods.type == isa::Type::kF16 ? 2 : 1);
    result.hold = hold(products / config_.unit(isa::Unit::kTensor).lanes);
  } else if (instruction.op_class == OpClass::kConvert &&
             instruction.widths.d + instruction.widths.sources[0] > 2) {
    result.hold =
        hold(isa::kWarpSize / config_.unit(isa::Unit::kConvert).lanes * config_.convert64_passes);
  }
  if (config_.register_banks != 0 && has_bank_conflict(instruction, config_.register_banks) &&
      (!config_.operand_reuse || is_first || !reuses_an_operand(instruction, (&instruction)[-1]))) {
    result.hold = std::min(result.hold + 1, 255);
  }
}

}  // namespace warpglass::sm
