#include "tb/pins/sm_retirement.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <iterator>
#include <utility>

#include "base/isa/issue.h"
#include "base/simt/access.h"

namespace warpglass::sm_pins {
namespace {

using units::get;
using units::kBitsOf;
using units::kRowBits;

constexpr unsigned kServiceBuses = 2;

const char* describe(Fault fault) {
  switch (fault) {
    case Fault::kNone: return nullptr;
    case Fault::kAddress: return "an address is out of bounds, or its space forbids the access";
    case Fault::kAlignment: return "an address is misaligned";
    case Fault::kTarget: return "a call or a return goes outside the code";
    case Fault::kStack: return "the stack of tokens has no such token, or has overflowed";
    case Fault::kBarrier: return "there is no such barrier, or it cannot count those threads";
    case Fault::kTrap: break;
  }
  return "the instruction traps";
}

simt::FaultKind kind_of(Fault fault) {
  if (fault == Fault::kAlignment) return simt::FaultKind::kMisalignedAddress;
  const bool is_address = fault == Fault::kAddress || fault == Fault::kTarget;
  return is_address ? simt::FaultKind::kBadAddress : simt::FaultKind::kTrap;
}

std::optional<simt::Exchange> copy_of(const simt::Exchange* exchange) {
  return exchange != nullptr ? std::optional(*exchange) : std::nullopt;
}

void count_work(const Flight& flight) {
  simt::Work& work = flight.warp->block().work;
  ++work.warp_instructions;
  work.thread_instructions += std::popcount(flight.record.active);
  if (flight.instruction->kind == simt::Decoded::Kind::kArithmetic) {
    work.lane_ops += std::popcount(flight.record.lanes);
  }
}

}  // namespace

RetirementReader::RetirementReader(units::Module& module, const Shape& shape,
                                   const simt::Seat& seat, const simt::Allocations& allocations,
                                   RetirementListener& listener)
    : schedulers_(shape.schedulers),
      seat_(seat),
      allocations_(allocations),
      listener_(listener),
      start_valid_(module.output("start_valid_o", 1)),
      start_(module.output("start_o", kBitsOf<Start>)),
      taken_valid_(module.output("taken_valid_o", schedulers_ + kServiceBuses)),
      taken_(module.output("taken_o", taken_valid_.bits() * kBitsOf<Operation>)),
      access_valid_(module.output("access_valid_o", 1)),
      access_(module.output("access_o", kBitsOf<Access>)),
      addresses_(module.output("access_addresses_o", 2 * kRowBits)),
      stored_(module.output("access_data_o", 4 * kRowBits)),
      written_valid_(module.output("written_valid_o", schedulers_ * kWritePorts)),
      written_(module.output("written_o", written_valid_.bits() * kBitsOf<Result>)),
      written_data_(module.output("written_data_o", written_valid_.bits() * kRowBits)),
      outputs_valid_(module.output("outputs_valid_o", 1)),
      outputs_row_(module.output("outputs_o", kRowBits)),
      end_valid_(module.output("block_end_valid_o", 1)),
      end_(module.output("block_end_o", kBlockBits)),
      slots_(shape.warps),
      places_(1U << kBlockBits) {}

// ---- Blocks ----

void RetirementReader::start_warp(Clock now) {
  const auto start = get<Start>(start_);
  Place& place = places_[start.block];
  if (start.index == 0 && held_.empty() && !launched_.empty() && place.slots == 0) {
    const Job job = launched_.front();
    launched_.pop_front();
    if (!place.block) {
      place.block = std::make_unique<simt::Block>(simt::Divergence::kStack);
      listener_.on_new_place(*place.block);
    }
    place.block->start(*job.grid, job.index, seat_, ~std::uint64_t{0}, job.exchange);
    place.block->work = {};
    place.exchanged = job.exchange != nullptr ? job.exchange->shared.size() : 0;
    blocks_.push_back(place.block.get());
    held_.emplace_back(lockstep::BlockStart{now, job.grid, job.index, 0, copy_of(job.exchange)});
  }
  auto* const event = held_.empty() ? nullptr : &std::get<lockstep::BlockStart>(held_.front());
  if (event == nullptr || place.block.get() != blocks_.back() ||
      start.index != unsigned(std::popcount(place.slots)) ||
      start.last != (start.index + 1 == place.block->warps().size())) {
    throw RtlError("warp {} of the block in place {} starts, and no launch has it next",
                   start.index, start.block);
  }
  if (start.warp >= slots_.size() || slots_[start.warp].warp != nullptr ||
      place.slots >> start.warp != 0) {
    throw RtlError("a warp starts in slot {}, which is not free, or lies below its block's others",
                   start.warp);
  }

  simt::Warp& warp = place.block->warps()[start.index];
  warp.start(*place.block, *event->grid, start.index,
             {seat_.sm, seat_.sms, start.warp, seat_.slots});
  warp.flow().start(start.lanes);
  slots_[start.warp] = {&warp, start.register_base};
  event->slots = place.slots |= std::uint64_t{1} << start.warp;
  ++progress_;
  listener_.on_start(warp);
  if (!start.last) return;
  std::ranges::move(held_, std::back_inserter(events_));
  held_.clear();
}

void RetirementReader::end_block(Clock now) {
  Place& place = places_[end_.get()];
  if (place.slots == 0 || (!held_.empty() && place.block.get() == blocks_.back())) {
    throw RtlError("a block ends in place {}, where none has started", end_.get());
  }
  if (const std::size_t rows = (place.exchanged + kLineBytes - 1) / kLineBytes;
      outputs_.size() != rows) {
    throw RtlError("a block ends after {} rows of outputs, and has {}", outputs_.size(), rows);
  }
  if (place.exchanged != 0) std::memcpy(place.block->shared(), outputs_.data(), place.exchanged);
  outputs_.clear();
  simt::Exchange* const exchange = place.block->give_back();
  send(lockstep::BlockEnd{now, std::uint32_t(std::countr_zero(place.slots)), copy_of(exchange)});
  std::erase(blocks_, place.block.get());
  listener_.on_block_end(*place.block, exchange);
  for (const unsigned slot : isa::each_bit(std::exchange(place.slots, 0))) slots_[slot] = {};
}

bool RetirementReader::holds(const simt::Grid& grid) const {
  const auto grid_of = [](const simt::Block* block) { return &block->grid(); };
  return std::ranges::count(launched_, &grid, &Job::grid) != 0 ||
         std::ranges::count(blocks_, &grid, grid_of) != 0;
}

// ---- Instructions ----

RetirementReader::Slot& RetirementReader::slot_at(unsigned slot, const char* what) {
  if (slot < slots_.size() && slots_[slot].warp != nullptr) return slots_[slot];
  throw RtlError("{} for slot {}, which holds no warp", what, slot);
}

const Flight* RetirementReader::find(unsigned slot, std::uint32_t order) const {
  if (slot >= slots_.size()) return nullptr;
  const auto found = slots_[slot].flights.find(order);
  return found != slots_[slot].flights.end() ? &found->second : nullptr;
}

const Flight& RetirementReader::flight(unsigned slot, std::uint32_t order, const char* what) const {
  if (const Flight* found = find(slot, order)) return *found;
  throw RtlError("{} for instruction {} of warp {}, which no unit has taken, or which has retired",
                 what, order, slot);
}

Flight& RetirementReader::own_flight(unsigned slot, std::uint32_t order, const char* what) {
  return const_cast<Flight&>(flight(slot, order, what));
}

void RetirementReader::take_all(Clock now) {
  const std::uint64_t valid = taken_valid_.get();
  for (const unsigned port : isa::each_bit(valid & isa::first_lanes(schedulers_))) {
    take(get<Operation>(taken_, port), now);
  }
  std::array<Operation, kServiceBuses> served;
  unsigned count = 0;
  for (const unsigned bus : isa::each_bit(valid >> schedulers_)) {
    served[count++] = get<Operation>(taken_, schedulers_ + bus);
  }
  // A warp's turns are in program order.
  if (count == 2 && served[0].ticket.warp == served[1].ticket.warp &&
      served[1].ticket.order < served[0].ticket.order) {
    std::swap(served[0], served[1]);
  }
  for (unsigned i = 0; i < count; ++i) take(served[i], now);
}

void RetirementReader::take(const Operation& operation, Clock now) {
  if (operation.upper) return;  // the rest of a TEX's operands
  const Ticket& ticket = operation.ticket;
  Slot& slot = slot_at(ticket.warp, "a unit takes an instruction");
  const std::vector<simt::Decoded>& code = slot.warp->grid().program.code;
  const auto pc = std::uint32_t(std::min<std::size_t>(operation.action.pc, code.size() - 1));
  const auto [entry, is_new] = slot.flights.try_emplace(ticket.order);
  if (!is_new) {
    throw RtlError("{}: a unit takes an instruction of warp {} twice\n  instruction {}",
                   slot.warp->grid().program.place(code[pc]), ticket.warp,
                   isa::to_string(code[pc]));
  }
  Flight& flight = entry->second;
  flight.warp = slot.warp;
  flight.instruction = &code[pc];
  lockstep::Retirement& record = flight.record;
  record.issued = now;
  record.warp = ticket.warp;
  record.order = ticket.order;
  record.turn = lockstep::takes_turn(code[pc]) ? ++turns_ : 0;
  record.pc = operation.action.pc;
  record.active = operation.action.active;
  record.lanes = ticket.lanes;
  record.written.emplace();
  simt::Reconvergence& flow = slot.warp->flow();
  flow.branch(flow.active(), pc, pc);
  listener_.on_take(flight);
}

void RetirementReader::read_access() {
  const auto access = get<Access>(access_);
  Flight& flight = own_flight(access.warp, access.order, "addresses come");
  lockstep::Retirement& record = flight.record;
  record.global = access.to_global;
  record.constant = access.to_constant;
  record.shared = access.to_shared;
  record.local = access.to_local;
  isa::RowPair addresses;
  units::get_rows(addresses_, addresses);
  std::ranges::copy(addresses[0], record.addresses.begin());
  for (const unsigned lane : isa::each_bit(record.global | record.constant)) {
    record.addresses[lane] = allocations_.offset_of(isa::pair_at(addresses.data(), lane));
  }
  if (simt::writes_memory(*flight.instruction)) units::get_rows(stored_, record.stored);
  listener_.on_access(flight);
}

void RetirementReader::write_all(Clock now) {
  std::array<Result, isa::DispatchShape::kMaxSchedulers * kWritePorts> results;
  std::uint32_t lasts = 0;
  // Two parts of one result may come in the same clock.
  for (const unsigned port : isa::each_bit(written_valid_.get())) {
    results[port] = get<Result>(written_, port);
    results[port].last ? void(lasts |= 1U << port) : write(results[port], port, now);
  }
  for (const unsigned port : isa::each_bit(lasts)) write(results[port], port, now);
}

void RetirementReader::write(const Result& result, unsigned port, Clock now) {
  const Ticket& ticket = result.ticket;
  Flight& flight = own_flight(ticket.warp, ticket.order, "a result comes");
  lockstep::Retirement& record = flight.record;
  isa::Row& row = record.values[result.word];
  const std::uint32_t* const words = written_data_.words() + std::size_t{port} * isa::kWarpSize;
  if (result.written == isa::kAllLanes) {
    std::memcpy(row.data(), words, sizeof row);
  } else {
    for (const unsigned lane : isa::each_bit(result.written)) row[lane] = words[lane];
  }
  (*record.written)[result.word] |= result.written;
  if (!result.last) return;

  Slot& slot = slots_[ticket.warp];
  record.retired = now;
  record.lanes = ticket.lanes;
  record.d = ticket.d - slot.register_base;
  record.words = ticket.words;
  record.predicate = ticket.p_out;
  record.predicate_values = result.predicate;
  if (result.fault != Fault::kNone) record.fault = {kind_of(result.fault), describe(result.fault)};
  count_work(flight);
  if (flight.instruction->opcode == isa::Opcode::EXIT) {
    simt::Reconvergence& flow = slot.warp->flow();
    const std::uint32_t pc = flow.pc();
    flow.start(flow.live() & ~record.lanes);
    flow.branch(flow.active(), pc, pc);
  }
  ++progress_;
  listener_.on_retire(flight);
  (held_.empty() ? events_ : held_).emplace_back(record);
  slot.flights.erase(ticket.order);
}

}  // namespace warpglass::sm_pins
