#include "tb/lockstep/retirement_checker.h"

#include <algorithm>
#include <utility>

namespace warpglass::lockstep {
namespace {

// A record with a wild PC is shown at the kernel's last instruction.
Step step_of(const std::shared_ptr<ShadowBlock>& block, simt::Warp& warp,
             const Retirement& record) {
  const std::vector<simt::Decoded>& code = warp.grid().program.code;
  const simt::Decoded& instruction = code[std::min<std::size_t>(record.pc, code.size() - 1)];
  return {block, &warp, &instruction, record.issued, record.retired, record.turn};
}

unsigned first_lane(isa::LaneMask lanes) { return std::countr_zero(lanes) % isa::kWarpSize; }

// Most faults take more than an SM knows, such as what has been allocated.
bool is_plain_to_an_sm(const simt::Fault& fault, const simt::Decoded& instruction) {
  return instruction.opcode == isa::Opcode::TRAP ||
         (instruction.kind == simt::Decoded::Kind::kAccess &&
          fault.kind() == simt::FaultKind::kMisalignedAddress);
}

// Names the instruction that the golden warp has come to.
[[noreturn]] void fail_at_next(const std::shared_ptr<ShadowBlock>& block, simt::Warp& warp,
                               const char* what) {
  const Retirement missing = {.retired = block->end->clock, .pc = warp.flow().pc()};
  step_of(block, warp, missing).fail(first_lane(warp.flow().live()), what);
}

void check_exchange(const std::shared_ptr<ShadowBlock>& block) {
  const simt::Exchange* golden = block->golden.give_back();
  if (golden == nullptr || !block->end->exchange) return;
  const std::vector<std::uint8_t>&expected = golden->shared, &actual = block->end->exchange->shared;
  const auto [wanted, given] = std::ranges::mismatch(expected, actual);
  if (wanted == expected.end() || given == actual.end()) return;
  simt::Warp& warp = block->golden.warps()[0];
  step_of(block, warp, {.retired = block->end->clock, .pc = warp.flow().pc() - 1})
      .fail(0, fmt::format("byte {:#x} of the shader's output is wrong", wanted - expected.begin()),
            *wanted, *given);
}

}  // namespace

RetirementChecker::RetirementChecker(const Chip& chip, const simt::Allocations& allocations,
                                     MakeObserver make_observer)
    : chip_(chip),
      allocations_(allocations),
      make_observer_(std::move(make_observer)),
      datapaths_(chip.sfu_tables),
      memory_(chip.memory_bytes, chip.sms, allocations),
      stepper_(datapaths_, allocations, memory_, chip.hot_mhz),
      sms_(chip.sms, Sm{.slots = std::vector<Seat>(chip.warps)}) {
  stepper_.approximate(chip.approximate_units, chip.errors);
}

// ---- Taking events ----

void RetirementChecker::take(unsigned sm, const SmEvent& event) {
  std::visit([this, sm](const auto& each) { accept(sm, each); }, event);
}

void RetirementChecker::accept(unsigned sm, const BlockStart& start) {
  Sm& at = sms_[sm];
  is_between_kernels_ = false;
  const std::uint64_t id = start.grid->id;
  if (id >= at.grids_seen) {
    at.grids_seen = id + 1;
    at.caches_emptied = start.clock;
  }
  std::shared_ptr<ShadowGrid>& grid = at.grids[id];
  if (!grid) {
    grid = std::make_shared<ShadowGrid>(ShadowGrid{*start.grid});
    grid->grid.bank.reset();  // to hold it would change which bank the next launch gets
  }

  const auto& block = at.blocks.emplace_back(std::make_shared<ShadowBlock>(chip_.divergence));
  block->grid = grid;
  block->caches_emptied = at.caches_emptied;
  block->exchange = start.exchange;
  if (make_observer_) block->observer = make_observer_(sm);
  if (block->observer) block->golden.set_observer(*block->observer);
  block->golden.start(grid->grid, start.index, {sm, chip_.sms, 0, chip_.warps}, start.slots,
                      block->exchange ? &*block->exchange : nullptr);
  block->warps.resize(block->golden.warps().size());
  for (const simt::Warp& warp : block->golden.warps()) {
    at.slots.at(warp.seat().slot) = {block, warp.index()};
  }
}

void RetirementChecker::accept(unsigned sm, const Retirement& record) {
  Sm& at = sms_[sm];
  const Seat& seat = seat_at(sm, record.warp, record.retired);
  const auto fail = [&](const char* what) {
    step_of(seat.block, seat.warp(), record).fail(first_lane(record.active), what);
  };
  if (record.order < seat.warp().issued() ||
      !seat.shadow().waiting.emplace(record.order, record).second) {
    fail("it has retired twice");
  }
  if (record.turn != 0 &&
      (record.turn < at.next_turn || !at.turns.emplace(record.turn, seat).second)) {
    fail("another instruction has had its turn");
  }
}

void RetirementChecker::accept(unsigned sm, const BlockEnd& end) {
  const std::shared_ptr<ShadowBlock> block = seat_at(sm, end.warp, end.clock).block;
  block->end = end;
  for (const unsigned slot : isa::each_bit(block->golden.slots())) sms_[sm].slots[slot] = {};
}

void RetirementChecker::accept(unsigned sm, const GridEnd& end) {
  if (const auto grid = sms_[sm].grids.extract(end.grid)) grid.mapped()->ended = end.clock;
}

const RetirementChecker::Seat& RetirementChecker::seat_at(unsigned sm, unsigned slot,
                                                          Clock clock) const {
  const std::vector<Seat>& slots = sms_[sm].slots;
  if (slot < slots.size() && slots[slot].block) return slots[slot];
  throw Mismatch(RtlError("wrong RTL at cycle {}, SM {}, warp {}: something retired in that slot, "
                          "which holds no warp",
                          clock, sm, slot),
                 sm, clock);
}

void RetirementChecker::take_host_write(Clock clock, std::uint64_t address,
                                        std::span<const std::uint8_t> bytes) {
  if (is_between_kernels_ && memory_.has_judged_all()) return memory_.preload(address, bytes);
  while (!bytes.empty()) {
    MemoryWrite write = {.clock = clock, .line = address - address % MemoryWrite::kLineBytes};
    for (; !bytes.empty() && address - write.line < write.data.size(); bytes = bytes.subspan(1)) {
      write.bytes.set(address - write.line);
      write.data[address++ - write.line] = bytes.front();
    }
    memory_.receive(write);
  }
}

void RetirementChecker::end_kernels() {
  is_between_kernels_ = true;
  if (memory_.has_judged_all()) memory_.forget_history();
}

std::vector<simt::Block*> RetirementChecker::blocks(unsigned sm) const {
  std::vector<simt::Block*> all;
  for (const std::shared_ptr<ShadowBlock>& block : sms_[sm].blocks) all.push_back(&block->golden);
  return all;
}

bool RetirementChecker::lags(const simt::Warp& warp) const {
  return std::ranges::any_of(sms_[warp.seat().sm].blocks, [&warp](const auto& block) {
    return &block->golden == &warp.block() && !block->warps[warp.index()].waiting.empty();
  });
}

// ---- Stepping ----

void RetirementChecker::check(Clock now) {
  memory_.look_for_frees(now);
  std::optional<Mismatch> earliest;
  const auto attempt = [&earliest](const auto& action) {
    try {
      action();
    } catch (const Mismatch& mismatch) {
      if (!earliest || mismatch.clock < earliest->clock) earliest = mismatch;
    }
  };
  for (Sm& sm : sms_) attempt([&] { advance(sm); });
  attempt([&] { memory_.judge(now); });
  if (earliest) throw Mismatch(*earliest);
}

void RetirementChecker::advance(Sm& sm) {
  while (sm.turns.contains(sm.next_turn)) {
    const std::uint32_t turn = sm.next_turn;
    advance(sm, Seat(sm.turns.at(turn)));
    if (sm.next_turn == turn) break;  // an earlier record of that warp is still to come
  }
  for (const std::shared_ptr<ShadowBlock>& block : sm.blocks) {
    for (unsigned index = 0; index < block->warps.size(); ++index) {
      if (!block->warps[index].waiting.empty()) advance(sm, {block, index});
    }
  }
  close_blocks(sm);
}

// Steps the warp until it lacks a record, or must wait for another warp's turn.
void RetirementChecker::advance(Sm& sm, const Seat& seat) {
  simt::Warp& warp = seat.warp();
  auto& waiting = seat.shadow().waiting;
  for (; !waiting.empty() && waiting.begin()->first == warp.issued();
       waiting.erase(waiting.begin())) {
    const Retirement& record = waiting.begin()->second;
    const Step step = step_of(seat.block, warp, record);
    const auto next = sm.turns.find(sm.next_turn);
    const bool has_next_turn = next != sm.turns.end() && next->second == seat;
    if (record.turn > sm.next_turn && has_next_turn) {
      step.fail(first_lane(record.active), "a later instruction of its warp took effect first",
                sm.next_turn, record.turn);
    }
    const bool is_at_barrier = warp.flow().active() == 0 && warp.flow().live() != 0;
    if (record.turn > sm.next_turn || (is_at_barrier && !has_next_turn)) return;

    try {
      stepper_.step(step, record);
    } catch (const simt::Fault& fault) {
      if (record.written && !record.fault && is_plain_to_an_sm(fault, *step.instruction)) {
        step.fail(
            first_lane(record.lanes),
            fmt::format("it does not fault, and the golden simulator does:\n  {}", fault.what()));
      }
      step.fail(first_lane(record.lanes), fault);
    }
    ++checked_;
    ++sm.checked;
    if (record.turn != 0) sm.turns.erase(sm.next_turn++);
  }
}

// A block that the SM has ended may still wait for the turns of others, but for nothing else.
void RetirementChecker::close_blocks(Sm& sm) {
  const auto has_ended = [](const auto& block) { return block->end.has_value(); };
  for (const std::shared_ptr<ShadowBlock>& block : sm.blocks) {
    if (!has_ended(block)) continue;
    for (simt::Warp& warp : block->golden.warps()) {
      const auto& waiting = block->warps[warp.index()].waiting;
      if (waiting.empty() ? warp.flow().live() != 0 : waiting.begin()->first != warp.issued()) {
        fail_at_next(block, warp, "its block has ended, and it never retired");
      }
    }
  }
  std::erase_if(sm.blocks, [&](const std::shared_ptr<ShadowBlock>& block) {
    if (!has_ended(block) || !block->golden.has_exited()) return false;
    check_exchange(block);
    return true;
  });
  if (!sm.turns.empty() && std::ranges::all_of(sm.blocks, has_ended)) {
    const auto& [turn, seat] = *sm.turns.begin();
    const Retirement& record = seat.shadow().waiting.begin()->second;
    step_of(seat.block, seat.warp(), record)
        .fail(first_lane(record.active), "the SM has left out a turn", sm.next_turn, turn);
  }
}

}  // namespace warpglass::lockstep
