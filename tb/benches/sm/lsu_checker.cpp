#include "tb/benches/sm/lsu_checker.h"

#include <algorithm>
#include <bit>

#include "base/support/errors.h"
#include "tb/benches/sm/lsu_memories.h"

namespace warpglass::benches::lsu {
namespace {

using isa::Opcode;
using isa::Space;
using sm_pins::Fault;
using sm_pins::LineOp;

std::string name_of(Fault fault) {
  if (fault == Fault::kNone) return "no fault";
  if (fault == Fault::kAddress) return "FaultAddress";
  return fault == Fault::kAlignment ? "FaultAlignment" : "a fault of another unit's";
}

std::string name_of(const LineKey& key) {
  constexpr std::array kNames = {"LineLoad",       "LineLoadUncached", "LineStore",
                                 "LineStoreLocal", "LineAtomic",       "LineFence",
                                 "LineFlushLocal", "unknown request"};
  const std::string name = kNames[static_cast<unsigned>(key.first)];
  return key.first >= LineOp::kFence ? name : fmt::format("{} of line {:#x}", name, key.second);
}

LineKey key_of(const sm_pins::LineRequest& request) {
  return {request.op, request.op >= LineOp::kFence ? 0 : request.line};
}

template <typename... Arguments>
[[noreturn]] void fail(const InFlight& flight, fmt::format_string<Arguments...> format,
                       Arguments&&... arguments) {
  throw RtlError("{}: {}", flight.instruction.describe(),
                 fmt::format(format, std::forward<Arguments>(arguments)...));
}

void compare(const InFlight& flight, const std::string& what, std::uint64_t expected,
             std::uint64_t actual) {
  if (expected == actual) return;
  fail(flight, "{} differs from the golden model's\n  expected   {:#010x}\n  actual     {:#010x}",
       what, expected, actual);
}

// A request that writes global memory names its lanes, and each lane is in one request.
void check_lanes(const InFlight& flight, const sm_pins::LineRequest& request, const LineUse& use,
                 LaneMask carried) {
  const LaneMask lanes = request.owner.lanes;
  if (const LaneMask wrong = lanes & (~use.global_lanes | carried); wrong != 0) {
    fail(flight, "its {} carries lane {}, which is not for that line, or went before",
         name_of(key_of(request)), std::countr_zero(wrong));
  }
  sm_pins::Bytes bytes{};
  for (const unsigned lane : isa::each_bit(lanes)) {
    const unsigned offset = flight.outcome.addresses[lane] % kLineBytes;
    add_bytes(bytes, offset, flight.instruction.bytes());
    if (request.op == LineOp::kAtomic && request.atomic.offsets[lane] != offset) {
      compare(flight, fmt::format("atomic.offsets[{}]", lane), offset,
              request.atomic.offsets[lane]);
    }
  }
  if (bytes != request.bytes) {
    fail(flight, "the bytes of its {} are not those of its lanes", name_of(key_of(request)));
  }
  if (request.op != LineOp::kAtomic) return;
  const isa::Modifiers mods = flight.instruction.operation.mods;
  compare(flight, "atomic.mode", mods.mode, isa::mode(request.atomic.mode));
  compare(flight, "atomic.data_type", isa::mode(mods.type), isa::mode(request.atomic.data_type));
  if (request.atomic.returns_old && flight.instruction.is(Opcode::RED)) {
    fail(flight, "it asks the L2 for old values");
  }
}

}  // namespace

InFlight& Checker::expect(const Instruction& instruction, Outcome outcome) {
  for (const std::uint64_t address : outcome.written) ++writers_[address];

  const std::array accesses = {std::pair{kSharedAccess, Space::kShared},
                               std::pair{kGlobalAccess, Space::kGlobal},
                               std::pair{kLocalAccess, Space::kLocal}};
  for (const auto& [event, space] : accesses) {
    if (outcome.lanes_in(space) != 0) ++totals_.least[event], ++totals_.most[event];
  }
  // An atomic reads and writes, and may take a pass for each operand.
  const unsigned bank_passes = outcome.shared_passes * (instruction.is_atomic() ? 2 : 1);
  const unsigned passes = bank_passes + outcome.line_requests + (outcome.stray != 0 ? 1 : 0);
  totals_.most_bank_passes += bank_passes;
  totals_.most[kReplay] += std::max(passes, 1U) - 1;
  totals_.least[kReplay] += std::max<std::size_t>(outcome.lines.size(), 1) - 1;

  const std::pair key{instruction.ticket.warp, instruction.ticket.order};
  return in_flight_.emplace(key, InFlight{instruction, std::move(outcome), ++serials_})
      .first->second;
}

void Checker::expect(const Transfer& transfer) {
  transfer_ = transfer;
  is_transfer_answered_ = false;
}

InFlight& Checker::find(unsigned warp, std::uint32_t order, const char* port) {
  const auto found = in_flight_.find({warp, order});
  if (found != in_flight_.end()) return found->second;
  throw RtlError("{} names warp {}, order {}, which is not in flight", port, warp, order);
}

void Checker::on_access(const sm_pins::Access& access, const std::array<isa::Row, 2>& addresses,
                        const std::array<isa::Row, 4>& data) {
  InFlight& flight = find(access.warp, access.order, "access_o");
  const Outcome& outcome = flight.outcome;
  if (outcome.fault != Fault::kNone) fail(flight, "it goes on, despite {}", name_of(outcome.fault));
  if (!flight.instruction.is_access() || std::exchange(flight.is_reported, true)) {
    fail(flight, "access_valid_o is set once too often");
  }
  compare(flight, "access_o.to_global", outcome.lanes_in(Space::kGlobal), access.to_global);
  compare(flight, "access_o.to_constant", outcome.lanes_in(Space::kConstant), access.to_constant);
  compare(flight, "access_o.to_shared", outcome.lanes_in(Space::kShared), access.to_shared);
  compare(flight, "access_o.to_local", outcome.lanes_in(Space::kLocal), access.to_local);

  const LaneMask lanes = access.to_global | access.to_constant | access.to_shared | access.to_local;
  for (const unsigned lane : isa::each_bit(lanes)) {
    const std::uint64_t address = isa::pair_at(addresses.data(), lane);
    if (address == outcome.addresses[lane]) continue;
    compare(flight, fmt::format("the address of lane {}", lane), outcome.addresses[lane], address);
  }
  if (flight.instruction.writes() &&
      !std::equal(data.begin(), data.end(), flight.instruction.operands.begin() + 2)) {
    fail(flight, "access_data_o is not its b and c");
  }
}

bool Checker::is_for_transfer(const sm_pins::LineRequest& request) const {
  return transfer_ && !transfer_->overflows && request.op < LineOp::kFence &&
         request.line == transfer_->address / kLineBytes;
}

void Checker::on_request(const sm_pins::LineRequest& request) {
  const LineKey key = key_of(request);
  if (is_for_transfer(request)) {
    sm_pins::Bytes bytes{};
    add_bytes(bytes, transfer_->address % kLineBytes, sizeof(Tokens));
    const LineOp op = transfer_->spill.is_fill ? LineOp::kLoad : LineOp::kStoreLocal;
    if (request.op == op && request.is_local && request.bytes == bytes) return;
    throw RtlError("the {} for token group {} has the wrong op, is_local or bytes", name_of(key),
                   transfer_->spill.group);
  }

  InFlight& flight = find(request.owner.warp, request.owner.order, "line_o.owner");
  if (flight.serial < std::exchange(last_requester_, flight.serial)) {
    fail(flight, "its {} comes after a later instruction's request", name_of(key));
  }
  if (!flight.outcome.lines.contains(key)) fail(flight, "it has no cause for a {}", name_of(key));
  if (++flight.requests > flight.outcome.line_requests) {
    fail(flight, "it makes more requests than the {} that it needs", flight.outcome.line_requests);
  }
  if (request.op == LineOp::kFlushLocal && flight.requests > 1) fail(flight, "it flushes last");

  const LineUse& use = flight.outcome.lines.at(key);
  LineUse& seen = flight.requested[key];
  ++flight.unanswered;
  if (request.op >= LineOp::kFence) return;
  compare(flight, "line_o.is_local", use.is_local ? 1 : 0, request.is_local ? 1 : 0);
  if (request.op == LineOp::kStore || request.op == LineOp::kAtomic) {
    check_lanes(flight, request, use, seen.global_lanes);
    seen.global_lanes |= request.owner.lanes;
  } else if (use.is_local) {
    compare(flight, "line_o.owner.lanes", 0, request.owner.lanes);
  }
  for (unsigned half = 0; half < 2; ++half) seen.bytes[half] |= request.bytes[half];
  if (use.global_lanes != 0) ++totals_.least[kGlobalRequest], ++totals_.most[kGlobalRequest];
}

void Checker::on_answer(const sm_pins::LineRequest& request) {
  if (is_for_transfer(request)) {
    is_transfer_answered_ = true;
  } else {
    --find(request.owner.warp, request.owner.order, "an answered request").unanswered;
  }
}

void Checker::on_bank_pass(const sm_pins::BankRequest& request) {
  if (++totals_.bank_passes > totals_.most_bank_passes) {
    throw RtlError("more passes over the banks than the conflicts call for, with {} in flight",
                   describe_oldest());
  }
  for (unsigned byte = 0; byte < kLineBytes; ++byte) {
    if (!has_byte(request.write, byte) || writers_.contains(address_of(request, byte))) continue;
    throw RtlError("{} is written, but no instruction in flight names it; the oldest is {}",
                   Memory::describe(address_of(request, byte)), describe_oldest());
  }
}

void Checker::on_mailbox(const sm_pins::Mailbox& mailbox) {
  InFlight& flight = find(mailbox.owner.warp, mailbox.owner.order, "mailbox_o");
  if (!flight.outcome.lines.contains({LineOp::kFlushLocal, 0}) ||
      std::exchange(flight.has_called_host, true)) {
    fail(flight, "it has no cause to call the host");
  }
  if (flight.requests < flight.outcome.line_requests || flight.unanswered != 0) {
    fail(flight, "it calls the host before its flush and its fence are answered");
  }
  compare(flight, "mailbox_o.service", flight.instruction.operation.mods.mode,
          isa::mode(mailbox.service));
  compare(flight, "mailbox_o.owner.lanes", flight.instruction.ticket.lanes, mailbox.owner.lanes);
}

std::optional<InFlight> Checker::on_result(const sm_pins::Result& result, const isa::Row& row) {
  InFlight& flight = find(result.ticket.warp, result.ticket.order, "result_o");
  const sm_pins::Ticket& ticket = flight.instruction.ticket;
  if (result.ticket != ticket) fail(flight, "its ticket has changed");
  if (const Fault fault = result.last ? flight.outcome.fault : Fault::kNone;
      result.fault != fault) {
    fail(flight, "it has {}, and should have {}", name_of(result.fault), name_of(fault));
  }

  const bool may_write = result.word < ticket.words && flight.outcome.fault == Fault::kNone;
  const LaneMask due = may_write ? ticket.lanes & ~flight.written[result.word] : 0;
  if (const LaneMask wrong = result.written & ~due; wrong != 0) {
    fail(flight, "lane {} of d+{} is written, with no cause or for the second time",
         std::countr_zero(wrong), result.word);
  }
  for (const unsigned lane : isa::each_bit(result.written)) {
    const std::uint32_t expected = flight.outcome.values[result.word][lane];
    if (row[lane] == expected) continue;
    compare(flight,
            fmt::format("d+{} of lane {}, from address {:#x},", result.word, lane,
                        flight.outcome.addresses[lane]),
            expected, row[lane]);
  }
  flight.written[result.word] |= result.written;
  if (!result.last) return std::nullopt;

  check_retirement(flight);
  InFlight retired = std::move(in_flight_.extract({ticket.warp, ticket.order}).mapped());
  if (in_flight_.empty()) {
    check_events();
    totals_ = {};
  }
  return retired;
}

void Checker::check_retirement(const InFlight& flight) {
  const Instruction& instruction = flight.instruction;
  const Outcome& outcome = flight.outcome;
  if (outcome.fault != Fault::kNone) return;
  if (flight.unanswered != 0) fail(flight, "it retires before all its requests are answered");
  if (instruction.is_access() && !flight.is_reported) fail(flight, "access_o never told of it");
  if (outcome.lines.contains({LineOp::kFlushLocal, 0}) && !flight.has_called_host) {
    fail(flight, "it retires before the host has served it");
  }
  for (unsigned word = 0; word < instruction.ticket.words; ++word) {
    const LaneMask missing = instruction.ticket.lanes & ~flight.written[word];
    if (missing == 0) continue;
    fail(flight, "it retires, and lane {} of d+{} is not written", std::countr_zero(missing), word);
  }
  for (const auto& [key, use] : outcome.lines) {
    const auto seen = flight.requested.find(key);
    if (seen == flight.requested.end()) fail(flight, "it retires without its {}", name_of(key));
    if (seen->second.bytes != use.bytes) fail(flight, "its {} has the wrong bytes", name_of(key));
    if (!instruction.writes()) continue;
    compare(flight, "the lanes of its requests", use.global_lanes, seen->second.global_lanes);
  }

  // The two memories must agree in a byte once all who write it have retired.
  const std::string name = outcome.written.empty() ? "" : instruction.describe();
  for (const std::uint64_t address : outcome.written) {
    if (--writers_[address] != 0) continue;
    writers_.erase(address);
    check_byte(address, name);
  }
}

void Checker::check_byte(std::uint64_t address, const std::string& writer) {
  if (*golden_.at(address) == *actual_.at(address)) return;
  throw RtlError(
      "{}: {} differs from the golden model's\n  expected   {:#04x}\n  actual     {:#04x}", writer,
      Memory::describe(address), *golden_.at(address), *actual_.at(address));
}

Transfer Checker::on_transfer_done(bool overflows, const Tokens& tokens) {
  if (!transfer_) throw RtlError("spill_done_o is set with no transfer under way");
  const Transfer done = *std::exchange(transfer_, std::nullopt);
  const std::string name =
      fmt::format("the {} of token group {} of warp {}", done.spill.is_fill ? "fill" : "spill",
                  done.spill.group, done.spill.warp);
  if (overflows != done.overflows) {
    throw RtlError("{} {}", name, overflows ? "fits, but is refused" : "should overflow");
  }
  if (overflows) return done;
  if (!is_transfer_answered_) throw RtlError("{} ends before the L1 has answered", name);
  if (done.spill.is_fill && tokens != done.tokens) throw RtlError("{} has wrong tokens", name);
  for (unsigned byte = 0; byte < sizeof tokens; ++byte) check_byte(done.address + byte, name);
  return done;
}

void Checker::on_events(unsigned events) {
  for (const unsigned event : isa::each_bit(events)) ++totals_.counted[event];
}

void Checker::check_events() const {
  constexpr std::array kNames = {"replay",        "local_access", "global_request",
                                 "global_access", "shared_pass",  "shared_access"};
  Totals totals = totals_;
  totals.most[kSharedPass] = totals.bank_passes;
  totals.least[kSharedPass] = (totals.bank_passes + 1) / 2;  // an atomic's takes two
  for (unsigned event = 0; event < kEvents; ++event) {
    const std::uint64_t counted = totals.counted[event];
    if (counted >= totals.least[event] && counted <= totals.most[event]) continue;
    throw RtlError("events_o.{} was set {} times since the unit was last empty, and not {} to {}",
                   kNames[event], counted, totals.least[event], totals.most[event]);
  }
}

bool Checker::is_quiet(unsigned warp) const {
  const auto next = in_flight_.lower_bound({warp, 0});
  return (next == in_flight_.end() || next->first.first != warp) &&
         !(transfer_ && transfer_->spill.warp == warp);
}

std::string Checker::describe_oldest() const {
  const auto oldest = std::ranges::min_element(
      in_flight_, {}, [](const auto& entry) { return entry.second.serial; });
  return oldest == in_flight_.end() ? "nothing" : oldest->second.instruction.describe();
}

}  // namespace warpglass::benches::lsu
