#include "sc_models/sm/retirement_port.h"

#include <algorithm>

namespace warpglass::sm {
namespace {

using lockstep::Retirement;

std::optional<simt::Exchange> copy_of(const simt::Exchange* exchange) {
  return exchange != nullptr ? std::optional(*exchange) : std::nullopt;
}

}  // namespace

void RetirementPort::start_block(simt::Block& block, std::uint64_t index,
                                 const simt::Exchange* exchange, memory::Cycle now) {
  events_.emplace_back(lockstep::BlockStart{now * hot_clocks_per_cycle_, &block.grid(), index,
                                            block.slots(), copy_of(exchange)});
}

void RetirementPort::end_block(const simt::Block& block, const simt::Exchange* exchange,
                               memory::Cycle now) {
  const unsigned slot = std::countr_zero(block.slots());
  events_.emplace_back(lockstep::BlockEnd{now * hot_clocks_per_cycle_, slot, copy_of(exchange)});
}

void RetirementPort::end_grid(const simt::Grid& grid, memory::Cycle now) {
  events_.emplace_back(lockstep::GridEnd{now * hot_clocks_per_cycle_, grid.id});
}

void RetirementPort::issue(const simt::Warp& warp, memory::Cycle now) {
  in_flight_[warp.seat().slot].push_back({.issued = now * hot_clocks_per_cycle_,
                                          .warp = warp.seat().slot,
                                          .order = std::uint32_t(warp.issued()),
                                          .pc = warp.flow().pc(),
                                          .active = warp.flow().active()});
}

std::uint32_t RetirementPort::take_turn(const simt::Warp& warp, const simt::Decoded& instruction,
                                        const simt::Access* access) {
  const std::uint32_t pc = warp.grid().program.pc_of(instruction);
  Retirement& record = *std::ranges::find_if(
      in_flight_[warp.seat().slot],
      [pc](const Retirement& each) { return each.pc == pc && each.turn == 0; });
  if (access != nullptr) {
    record.global = access->global;
    record.constant = access->constant;
    record.shared = access->shared;
    record.local = access->local;
    record.addresses = access->address;
    record.stored = access->data;
  }
  return record.turn = ++turns_;
}

void RetirementPort::retire(const simt::Party& done, memory::Cycle now, std::uint32_t turn) {
  const simt::Warp& warp = *done.warp;
  const std::uint32_t pc = warp.grid().program.pc_of(*done.instruction);
  std::vector<Retirement>& in_flight = in_flight_[warp.seat().slot];
  const auto record = std::ranges::find_if(in_flight, [&](const Retirement& each) {
    return each.pc == pc && (turn == 0 || each.turn == turn);
  });
  record->retired = now * hot_clocks_per_cycle_;
  record->lanes = done.lanes;
  record->d = done.instruction->footprint.write.first;
  record->words = done.instruction->footprint.write.count;
  std::copy_n(warp.registers().begin() + (record->words != 0 ? record->d : 0), record->words,
              record->values.begin());
  record->predicate = done.instruction->predicate_out;
  record->predicate_values = warp.predicates()[record->predicate];
  events_.emplace_back(*record);
  in_flight.erase(record);
}

}  // namespace warpglass::sm
