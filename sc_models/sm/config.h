// The shape and timing of an SM.
#pragma once

#include <array>
#include <string>

#include "base/isa/instruction.h"
#include "base/isa/issue.h"
#include "base/support/settings.h"
#include "tb/golden/reconvergence.h"

namespace warpglass::sm {

// What a scheduler issues to. Units behind one port cannot start instructions at the same time.
enum class Port { kControl, kCore, kInt, kFp64, kTensor, kSfu, kMemory };

struct UnitConfig {
  unsigned lanes = 0;
  Port port = Port::kCore;
  unsigned delay = 0;  // hot clocks, on top of the RTL's depth
};

struct Config {
  unsigned hot_mhz = 0;
  unsigned hot_clocks_per_cycle = 1;

  unsigned schedulers = 0;
  unsigned issue_width = 0;
  isa::IssuePolicy policy = isa::IssuePolicy::kGreedyThenOldest;
  simt::Divergence divergence = simt::Divergence::kStack;
  unsigned warps = 0;
  unsigned registers_per_thread = 0;
  unsigned scoreboard_entries = 0;
  unsigned register_banks = 0;
  unsigned instruction_bytes = 0;
  unsigned control_clocks = 0;
  unsigned untaken_clocks = 0;
  unsigned guard_clocks = 0;
  unsigned index_clocks = 0;
  unsigned barrier_clocks = 0;
  unsigned arrival_clocks = 0;
  bool operand_reuse = false;
  unsigned memory_lanes = 0;
  unsigned rtl_banks = 0;
  unsigned rtl_collectors = 0;

  std::array<UnitConfig, isa::kUnitNames.size()> units;
  bool int_borrows_fp32 = false;
  bool fp64_exclusive = false;
  bool sfu_shared = false;
  unsigned sfu_multipliers = 0;
  std::array<unsigned, static_cast<unsigned>(isa::OpClass::kIntCount) + 1> int_passes{};
  unsigned convert_passes = 0;
  unsigned convert64_passes = 0;

  const UnitConfig& unit(isa::Unit which) const { return units[static_cast<unsigned>(which)]; }

  // How many times as much room our code takes as the real chip's.
  unsigned code_scale() const { return sizeof(isa::Word) / instruction_bytes; }

  // Scheduler clocks that cover this many hot clocks.
  unsigned cycles(unsigned hot_clocks) const {
    return (hot_clocks + hot_clocks_per_cycle - 1) / hot_clocks_per_cycle;
  }
};

void bind(Settings& settings, Config& config);

// Throws InputError for values that do not go together.
void validate(const Config& config);

}  // namespace warpglass::sm
