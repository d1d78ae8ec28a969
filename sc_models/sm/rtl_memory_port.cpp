#include "sc_models/sm/rtl_memory_port.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace warpglass::sm {
namespace {

using memory::ByteMask;
using memory::Packet;
using sm_pins::MemoryOp;

Packet::Kind packet_kind(MemoryOp op) {
  if (op == MemoryOp::kRead) return Packet::Kind::kRead;
  return op == MemoryOp::kWrite ? Packet::Kind::kWrite : Packet::Kind::kAtomic;
}

Packet::Client packet_client(sm_pins::Client client) {
  if (client == sm_pins::Client::kL1) return Packet::Client::kL1;
  return client == sm_pins::Client::kInstructions ? Packet::Client::kInstruction
                                                  : Packet::Client::kConstant;
}

}  // namespace

void RtlMemoryPort::send(const sm_pins::Request& request, sm_pins::RtlSm& sm, memory::Cycle now) {
  const auto bytes = std::bit_cast<ByteMask>(request.bytes);
  const std::uint64_t line = request.line * memory::kLineBytes - isa::kGlobalWindow;
  pieces_.clear();
  if (line >= memory_bytes_) {
    split_alias(request, bytes, sm);
  } else if (bytes.any()) {
    pieces_.push_back({line, 0, bytes, request.owner.lanes});
  }
  if (pieces_.empty()) return sm.reply(request, {});
  const auto pending = pending_.insert(pending_.end(), {request, {}, unsigned(pieces_.size())});
  for (Piece& piece : pieces_) {
    piece.of = pending;
    send(piece, now);
  }
}

void RtlMemoryPort::split_alias(const sm_pins::Request& request, ByteMask bytes,
                                const sm_pins::RtlSm& sm) {
  if (!allocations_.watches_any()) return;
  for (unsigned byte = 0; byte < memory::kLineBytes; ++byte) {
    const std::uint64_t address = allocations_.offset_of(request.line * memory::kLineBytes + byte);
    if (!bytes.has(byte) || address >= memory_bytes_) continue;
    const unsigned offset = memory::offset_in_line(address);
    if (pieces_.empty() || pieces_.back().line != memory::line_of(address)) {
      pieces_.push_back({memory::line_of(address), int(byte) - int(offset), ByteMask{}});
    }
    pieces_.back().bytes |= ByteMask::range(offset, 1);
  }
  static const simt::Decoded kLoad(isa::Instruction{{isa::Opcode::LD}});
  const sm_pins::Flight* const writer =
      request.turn != 0 ? sm.retirement().find(request.owner.warp, request.owner.order) : nullptr;
  for (Piece& piece : pieces_) {
    // A line may reach into a page that no lane has touched yet.
    warnings_.touches.push_back({&kLoad, 1, {piece.line + piece.bytes.first()}});
    for (const unsigned lane : isa::each_bit(writer != nullptr ? request.owner.lanes : 0)) {
      if (memory::line_of(writer->record.addresses[lane]) != piece.line) continue;
      piece.lanes |= isa::lane_bit(lane);
    }
  }
}

void RtlMemoryPort::send(const Piece& piece, memory::Cycle now) {
  const sm_pins::Request& request = piece.of->request;
  const ByteMask bytes =
      request.op == MemoryOp::kRead ? ByteMask::of_sectors(piece.bytes.sectors()) : piece.bytes;
  Packet& packet =
      link_.send(packet_kind(request.op), packet_client(request.id.client), piece.line, bytes, now);
  in_flight_.insert_or_assign(&packet, piece);
  if (request.turn != 0) packet.tag = {request.turn, piece.lanes};
  if (request.op == MemoryOp::kWrite) {
    const auto* const row = reinterpret_cast<const std::uint8_t*>(request.data.data());
    piece.bytes.for_each_run([&](unsigned at, unsigned count) {
      std::memcpy(&packet.data[at], row + int(at) + piece.shift, count);
    });
  } else if (request.op == MemoryOp::kAtomic) {
    memory::AtomicBatch& batch = packet.atomics;
    batch.mods = isa::Modifiers{.type = request.atomic.data_type};
    batch.mods.mode = isa::mode(request.atomic.mode);
    batch.returns_old = request.atomic.returns_old;
    batch.count = 0;
    for (const unsigned lane : isa::each_bit(piece.lanes)) {
      memory::AtomicLane& atomic = batch.lanes[batch.count++];
      atomic.offset = memory::offset_in_line(request.atomic.offsets[lane] - piece.shift);
      atomic.b = request.operand(lane, 0);
      atomic.c = request.operand(lane, 1);
      atomic.old = 0;
    }
  }
}

bool RtlMemoryPort::receive(Packet& packet, sm_pins::RtlSm& sm) {
  if (packet.client == Packet::Client::kTexture) return false;
  const Piece& piece = in_flight_.at(&packet);  // packets are pooled, so the entry is left
  Pending& pending = *piece.of;
  if (packet.kind == Packet::Kind::kRead) {
    auto* const row = reinterpret_cast<std::uint8_t*>(pending.reply.data());
    piece.bytes.for_each_run([&](unsigned at, unsigned count) {
      std::memcpy(row + int(at) + piece.shift, &packet.data[at], count);
    });
  } else if (packet.kind == Packet::Kind::kAtomic && packet.atomics.returns_old) {
    const memory::AtomicLane* atomic = packet.atomics.lanes.data();
    for (const unsigned lane : isa::each_bit(piece.lanes)) {
      pending.request.put_old(pending.reply, lane, (atomic++)->old);
    }
  }
  link_.release(packet);
  if (--pending.pieces != 0) return true;
  sm.reply(pending.request, pending.reply);
  pending_.erase(piece.of);
  return true;
}

bool RtlMemoryPort::expects(unsigned slot) const {
  return std::ranges::any_of(pending_, [slot](const Pending& pending) {
    const sm_pins::Request& request = pending.request;
    return request.id.client != sm_pins::Client::kL1 ||
           (request.turn != 0 && request.owner.warp == slot);
  });
}

}  // namespace warpglass::sm
