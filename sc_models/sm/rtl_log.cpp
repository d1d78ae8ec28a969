#include "sc_models/sm/rtl_log.h"

#include <algorithm>

#include "sc_models/sm/access_cost.h"
#include "sc_models/sm/shared_memory.h"

namespace warpglass::sm {
namespace {

using EventKind = trace::Event::Kind;

// From a result on the pins to the first clock in which a unit can take an instruction that reads
// it.
constexpr trace::Cycle kResultToTake = 3;

}  // namespace

simt::Access access_of(const sm_pins::Flight& flight) {
  const lockstep::Retirement& record = flight.record;
  return {*flight.instruction, record.global,    record.constant, record.shared,
          record.local,        record.addresses, record.stored};
}

void RtlLog::start(const simt::Warp& warp, trace::Cycle now) {
  warps_[warp.seat().slot] = {};
  log_.start(warp, now);
  log_.events().starts.back().is_rtl = true;
}

void RtlLog::take(const sm_pins::Flight& flight, trace::Cycle now) {
  const lockstep::Retirement& record = flight.record;
  Warp& own = warps_[record.warp];
  own.taken[record.order] = {flight.instruction, record.active, record.lanes};
  for (auto next = own.taken.find(own.issued); next != own.taken.end();
       next = own.taken.find(own.issued)) {
    issue(*flight.warp, next->second, now);
    const std::uint32_t order = own.issued++;
    if (next->second.has_retired) complete(*flight.warp, order, now);
  }
}

void RtlLog::issue(const simt::Warp& warp, const Taken& taken, trace::Cycle now) {
  Warp& own = warps_[warp.seat().slot];
  const simt::Decoded& instruction = *taken.instruction;
  const std::uint32_t pc = warp.grid().program.pc_of(instruction);
  now = std::max(now, own.next_issue);
  own.next_issue = now + 1;
  if (own.decoded != &instruction) decode(warp, pc, now);
  isa::Predecoded needs;
  ports_.predecode(instruction, pc == 0, needs);
  log_.append(EventKind::kIssue, warp, now, &instruction, taken.active).port = {
      std::uint8_t(std::countr_zero(needs.ports)), needs.hold, needs.exclusive, 0};
  own.decoded = nullptr;
  const bool pushes =
      instruction.opcode == isa::Opcode::SSY || instruction.opcode == isa::Opcode::PBK;
  if (instruction.kind != simt::Decoded::Kind::kFlow || pushes) decode(warp, pc + 1, now);
}

void RtlLog::decode(const simt::Warp& warp, std::uint32_t pc, trace::Cycle now) {
  const std::vector<simt::Decoded>& code = warp.grid().program.code;
  if (pc >= code.size()) return;
  warps_[warp.seat().slot].decoded = &code[pc];
  log_.append(EventKind::kDecode, warp, now, &code[pc], 0);
}

void RtlLog::note_lookup(const sm_pins::Flight& flight, float busy_clocks) {
  warps_[flight.record.warp].taken[flight.record.order].cost.busy_clocks = busy_clocks;
}

void RtlLog::retire(const sm_pins::Flight& flight, trace::Cycle now) {
  const lockstep::Retirement& record = flight.record;
  Warp& own = warps_[record.warp];
  Taken& taken = own.taken[record.order];
  taken.has_retired = true;
  if (flight.instruction->kind == simt::Decoded::Kind::kAccess) taken.cost = access_cost(flight);
  if (!record.fault) {
    flight.warp->write(*flight.instruction, record.words != 0 ? (*record.written)[0] : record.lanes,
                       record.values.data(), record.predicate_values);
  }
  if (record.order < own.issued) complete(*flight.warp, record.order, now);
}

void RtlLog::complete(const simt::Warp& warp, std::uint32_t order, trace::Cycle now) {
  Warp& own = warps_[warp.seat().slot];
  const Taken taken = own.taken.extract(order).mapped();
  const simt::Decoded& instruction = *taken.instruction;
  const bool steers = instruction.kind == simt::Decoded::Kind::kFlow;
  const auto add = [&](EventKind kind, trace::Cycle cycle) {
    trace::Event& event = log_.append(kind, warp, cycle, &instruction, taken.lanes);
    event.active = taken.active;
    event.cost = taken.cost;
  };
  if (steers) add(EventKind::kSteer, now);
  if (!steers || instruction.footprint.writes_anything())
    add(EventKind::kResult, now + kResultToTake);
  if (warp.flow().live() == 0 && own.taken.empty())
    log_.add(EventKind::kExit, warp, now + kResultToTake);
}

// Worked out from the addresses, by the rules that the RTL follows: a pass for each line.
trace::AccessCost RtlLog::access_cost(const sm_pins::Flight& flight) const {
  const simt::Access access = access_of(flight);
  const unsigned passes = access.shared != 0 ? memory::shared_passes(access, memory_.shared) : 0;
  trace::AccessCost cost = cost_of(access, passes, memory_.shared);
  const unsigned local = access.local != 0 ? isa::words_of(access.operation.mods.type) : 0;
  const unsigned lines = cost.lines + local + (access.constant != 0 ? 1 : 0);
  cost.busy_clocks = float(passes * memory_.shared.pass_clocks + lines * memory_.l1.pass_clocks);
  return cost;
}

}  // namespace warpglass::sm
