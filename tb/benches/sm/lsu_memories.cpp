#include "tb/benches/sm/lsu_memories.h"

#include <bit>
#include <cstring>

#include "tb/golden/atomics.h"

namespace warpglass::benches::lsu {
namespace {

using sm_pins::LineOp;
using RowBytes = std::array<std::uint8_t, kLineBytes>;

constexpr unsigned kSectorBytes = 32;

bool is_answered_with(const sm_pins::LineRequest& request, unsigned byte) {
  if (request.is_local) return has_byte(request.bytes, byte);
  const unsigned sector = byte / kSectorBytes * kSectorBytes;
  return request.op == LineOp::kLoad ||
         (request.bytes[sector / 64] >> sector % 64 & ones(kSectorBytes)) != 0;
}

}  // namespace

isa::Row noise(Random& random) {
  isa::Row row;
  for (std::uint32_t& word : row) word = random.bits(32);
  return row;
}

void Memories::take(const sm_pins::LineRequest& request, const isa::Row& data, std::uint64_t due) {
  isa::Row row = noise(random_);
  switch (request.op) {
    case LineOp::kLoad:
    case LineOp::kLoadUncached: row = load(request); break;
    case LineOp::kStore:
    case LineOp::kStoreLocal: store(request, data); break;
    case LineOp::kAtomic: row = apply_atomics(request, data); break;
    default: break;
  }
  answers_.emplace(due, Answer{request, row});
}

Memories::Answer Memories::next_answer() { return answers_.extract(answers_.begin()).mapped(); }

isa::Row Memories::load(const sm_pins::LineRequest& request) {
  const std::uint8_t* const line = memory_.at(request.line * kLineBytes);
  auto row = std::bit_cast<RowBytes>(noise(random_));
  for (unsigned byte = 0; byte < kLineBytes; ++byte) {
    if (is_answered_with(request, byte)) row[byte] = line[byte];
  }
  return std::bit_cast<isa::Row>(row);
}

void Memories::store(const sm_pins::LineRequest& request, const isa::Row& data) {
  std::uint8_t* const line = memory_.at(request.line * kLineBytes);
  const auto row = std::bit_cast<RowBytes>(data);
  for (unsigned byte = 0; byte < kLineBytes; ++byte) {
    if (has_byte(request.bytes, byte)) line[byte] = row[byte];
  }
}

isa::Row Memories::apply_atomics(const sm_pins::LineRequest& request, const isa::Row& records) {
  const sm_pins::Atomic& atomic = request.atomic;
  const unsigned bytes = isa::bytes_of(atomic.data_type);
  const unsigned record = record_bytes(atomic.mode, atomic.data_type);
  const auto operands = std::bit_cast<RowBytes>(records);
  auto reply = std::bit_cast<RowBytes>(noise(random_));
  for (const unsigned lane : isa::each_bit(request.owner.lanes)) {
    const unsigned start = lane * record % kLineBytes;
    std::uint64_t b = 0, c = 0;
    std::memcpy(&b, &operands[start], bytes);
    if (atomic.mode == isa::AtomicMode::kCas) std::memcpy(&c, &operands[start + record / 2], bytes);

    const std::uint64_t address = request.line * kLineBytes + atomic.offsets[lane];
    const std::uint64_t old = memory_.read(address, bytes);
    const std::uint64_t left =
        golden::apply_atomic(atomic.mode, atomic.data_type, isa::Space::kGlobal, old, b, c);
    std::memcpy(memory_.at(address), &left, bytes);
    if (atomic.returns_old) std::memcpy(&reply[start], &old, bytes);
  }
  return std::bit_cast<isa::Row>(reply);
}

isa::Row Memories::take(const sm_pins::BankRequest& request, const isa::Row& data) {
  if (request.write == sm_pins::Bytes{}) {
    isa::Row row;
    for (unsigned bank = 0; bank < row.size(); ++bank) {
      row[bank] = memory_.read(address_of(request, 4 * bank), 4);
    }
    return row;
  }
  const auto row = std::bit_cast<RowBytes>(data);
  for (unsigned byte = 0; byte < kLineBytes; ++byte) {
    if (has_byte(request.write, byte)) *memory_.at(address_of(request, byte)) = row[byte];
  }
  return noise(random_);
}

}  // namespace warpglass::benches::lsu
