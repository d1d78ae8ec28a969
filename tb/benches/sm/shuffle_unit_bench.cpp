// The bench of shuffle_unit: SHFL, VOTE and MATCH, against the golden simulator's.
#include <algorithm>
#include <string>
#include <vector>

#include "base/isa/table.h"
#include "tb/benches/sm/golden_block.h"
#include "tb/benches/sm/sm_bench.h"
#include "tb/benches/sm/unit_channels.h"
#include "tb/golden/execute.h"

namespace warpglass::benches {
namespace {

using isa::Opcode;

enum OperandRow { kLow = 0, kHigh = 1, kControl = 2, kMask = 4 };

// From all lanes alike to all different, in values that may differ in one bit of either word.
void choose_values(sm_pins::Operands& operands, Random& random) {
  if (random.one_in(4)) return;
  std::vector<std::uint64_t> values(random.pick({1, 2, 5}), random.next());
  for (std::uint64_t& value : values) value ^= bit(random.below(64));
  for (unsigned lane = 0; lane < isa::kWarpSize; ++lane) {
    const std::uint64_t value = random.pick(values);
    operands[kLow][lane] = static_cast<std::uint32_t>(value);
    operands[kHigh][lane] = static_cast<std::uint32_t>(value >> 32);
  }
}

// Often as CUDA has them: segments of a power of two, and the whole warp as partners.
void choose_controls(UnitCase& unit_case, Random& random) {
  sm_pins::Operands& operands = unit_case.operands;
  const isa::Modifiers mods = unit_case.operation.mods;
  if (random.one_in(2)) {
    const unsigned width = 1U << random.below(6);
    const unsigned clamp = mods.mode_as<isa::ShuffleMode>() == isa::ShuffleMode::kUp ? 0 : 31;
    operands[kControl].fill((isa::kWarpSize - width) << 16 | clamp << 8 |
                            random.below(width + 1) % 32);
  }
  if (random.one_in(2)) operands[kMask].fill(mods.neg_c != 0 ? 0 : isa::kAllLanes);
}

// Each source is put in a pair of registers, by a move of the widest kind.
isa::Results golden_result(simt::Warp& warp, const UnitCase& unit_case) {
  isa::Instruction instruction, move;
  static_cast<isa::Operation&>(instruction) = unit_case.operation;
  instruction.predicate_in.index = move.predicate_out = 0;
  move.opcode = Opcode::S2R;
  move.mods.type = isa::Type::kU64;
  for (std::uint8_t source = 0; source < 3; ++source) {
    instruction.sources[source].index = move.d = 2 * source;
    warp.write(simt::Decoded(move), isa::kAllLanes, &unit_case.operands[move.d], unit_case.pins.p);
  }
  isa::Results results{};
  simt::execute_collective(warp, simt::Decoded(instruction), unit_case.pins.ticket.lanes, results);
  return results;
}

void run(const SmDut& dut, const Plan& plan, Result& result) {
  Random random(plan.seed);
  ClockedBlock block(dut.power_up(plan.seed), result);
  UnitChannels channels(block, random);
  const units::Port operands = block.input("operands_i", 6 * units::kRowBits);
  block.require_all_inputs_driven();

  std::vector<isa::Operation> operations;
  std::vector<std::string> names;
  for (const Opcode opcode : {Opcode::SHFL, Opcode::VOTE, Opcode::MATCH}) {
    for (const isa::Modifiers mods : isa::legal_modifiers(opcode)) {
      operations.push_back({opcode, mods});
      names.push_back(isa::to_string(operations.back()) + (mods.neg_c != 0 ? " ~c" : " c"));
    }
  }
  CoverPoint& bins = result.coverage.add("operation", names, {"P true", "P false", "no lane"});
  GoldenBlock golden({});

  while (result.cases < plan.count) {
    if (channels.wants_operation()) {
      UnitCase next = channels.scoreboard().make_case(random.pick(operations),
                                                      sm_pins::Target::kShuffle, random);
      choose_values(next.operands, random);
      choose_controls(next, random);
      next.expected = golden_result(golden->warps()[0], next);
      channels.offer(next);
      units::put_rows(operands, next.operands);
    }
    if (const std::optional<UnitCase> retired = channels.clock()) {
      retired->check();
      const auto row = std::ranges::find(operations, retired->operation) - operations.begin();
      const isa::LaneMask lanes = retired->pins.ticket.lanes;
      bins.hit_if((retired->expected.p & lanes) != 0, row, 0);
      bins.hit_if((~retired->expected.p & lanes) != 0, row, 1);
      bins.hit_if(lanes == 0, row, 2);
      ++result.cases;
    }
  }
}

}  // namespace

extern const SmBench kShuffleUnitBench = {
    "shuffle_unit", "instructions", 20'000,
    [](const sm_pins::Shape& shape) { return shape.design("shuffle_unit", {}); }, run};

}  // namespace warpglass::benches
