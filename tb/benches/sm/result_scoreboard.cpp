#include "tb/benches/sm/result_scoreboard.h"

#include <algorithm>
#include <bit>
#include <string>

#include "base/isa/instruction.h"
#include "base/support/errors.h"
#include "tb/lockstep/datapath_check.h"

namespace warpglass::benches {
namespace {

std::uint32_t any(Random& random, unsigned bits) {
  return static_cast<std::uint32_t>(random.bits(bits));
}

isa::LaneMask any_lanes(Random& random) {
  switch (random.below(12)) {
    case 0: return 0;
    case 1: return isa::lane_bit(random.below(isa::kWarpSize));
    case 2: return static_cast<isa::LaneMask>(random.next() & random.next());
    case 3:
    case 4:
    case 5: return any(random, isa::kWarpSize);
    default: return isa::kAllLanes;
  }
}

std::string describe(const UnitCase& unit_case) {
  return fmt::format("the {} of warp {} that was taken in cycle {}",
                     isa::to_string(unit_case.operation), unit_case.pins.ticket.warp,
                     unit_case.taken);
}

}  // namespace

void UnitCase::check() const {
  const isa::LaneMask wrong =
      lockstep::wrong_lanes(operation, expected, actual) & pins.ticket.lanes;
  if (wrong == 0) return;
  const unsigned lane = std::countr_zero(wrong);
  const isa::Widths widths = isa::widths(operation);
  const auto hex = [lane](const isa::Row* rows, unsigned words) {
    return fmt::format("{:#0{}x}", isa::pair_at(rows, lane) & ones(32 * words), 2 + 8 * words);
  };
  std::string text =
      fmt::format("  lanes      {:#010x}\n  immediate  {:#x}\n  p          {:#010x}\n",
                  pins.ticket.lanes, pins.action.immediate, pins.p);
  for (std::size_t source = 0; source < 3; ++source) {
    if (widths.sources[source] == 0) continue;
    text += fmt::format("  {}          {}\n", "abc"[source],
                        hex(&operands[2 * source], widths.sources[source]));
  }
  throw RtlError("lane {} is wrong in {}\n{}  expected   {}, P {}\n  actual     {}, P {}", lane,
                 describe(*this), text, hex(expected.d.data(), widths.d),
                 isa::has_lane(expected.p, lane), hex(actual.d.data(), widths.d),
                 isa::has_lane(actual.p, lane));
}

UnitCase ResultScoreboard::make_case(isa::Operation operation, sm_pins::Target target,
                                     Random& random) {
  UnitCase made{};
  made.operation = operation;
  made.pins.ticket = {.order = order_++,
                      .warp = any(random, sm_pins::kWarpBits),
                      .holds_tag = random.one_in(2),
                      .tag = any(random, sm_pins::kTagBits),
                      .d = any(random, sm_pins::kRegisterBits),
                      .words = random.one_in(16) ? 0 : isa::widths(operation).d,  // 0 for RZ
                      .p_out = any(random, 3),
                      .lanes = any_lanes(random)};
  made.pins.action = {.target = target,
                      .op = operation.opcode,
                      .mods = operation.mods.bits(),
                      .pc = any(random, sm_pins::kPcBits),
                      .immediate = any(random, 32),
                      .active = made.pins.ticket.lanes | any_lanes(random)};
  made.pins.p = any_lanes(random);
  for (isa::Row& row : made.operands) {
    for (std::uint32_t& word : row) word = any(random, 32);
  }
  return made;
}

void ResultScoreboard::add(const UnitCase& taken, std::uint64_t now) {
  Waiting& waiting = waiting_[taken.pins.ticket.order] = {taken};
  waiting.unit_case.taken = now;
  waiting.unit_case.first_offered = UINT64_MAX;
  waiting.unit_case.actual = taken.expected;  // for the words that go to RZ
  std::fill_n(waiting.unwritten.begin(), taken.pins.ticket.words, taken.pins.ticket.lanes);
}

std::optional<UnitCase> ResultScoreboard::observe(const sm_pins::Result& result,
                                                  const isa::Row& row, bool passes,
                                                  std::uint64_t now) {
  const auto found = waiting_.find(result.ticket.order);
  if (found == waiting_.end() || found->second.unit_case.pins.ticket != result.ticket) {
    throw RtlError("a result has a ticket (order {}, warp {}) that no waiting operation has",
                   result.ticket.order, result.ticket.warp);
  }
  UnitCase& unit_case = found->second.unit_case;
  auto& unwritten = found->second.unwritten;
  unit_case.first_offered = std::min(unit_case.first_offered, now);
  if (!passes) return {};

  if (result.fault != sm_pins::Fault::kNone) throw RtlError("{} faults", describe(unit_case));
  if (const isa::LaneMask stray = result.written & ~unwritten[result.word]) {
    throw RtlError("{} writes word {} in lanes {:#010x}, twice or without cause",
                   describe(unit_case), result.word, stray);
  }
  unwritten[result.word] &= ~result.written;
  for (const unsigned lane : isa::each_bit(result.written)) {
    unit_case.actual.d[result.word][lane] = row[lane];
  }
  if (!result.last) return {};

  if (unwritten != std::array<isa::LaneMask, 4>{}) {
    throw RtlError("{} retires before all of its result is written", describe(unit_case));
  }
  unit_case.actual.p = result.predicate;
  return waiting_.extract(found).mapped().unit_case;
}

void ResultScoreboard::check_progress(const ClockedBlock& block) const {
  if (waiting_.empty() || block.now() % 1024 != 0) return;
  const UnitCase& oldest = waiting_.begin()->second.unit_case;
  block.check_progress(oldest.taken, "the result of " + describe(oldest));
}

}  // namespace warpglass::benches
