#include "tb/benches/sm/whole/mock_l2.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "tb/benches/sm/whole/random_program.h"
#include "tb/golden/atomics.h"

namespace warpglass::benches {
namespace {

using sm_pins::kLineBytes;
using sm_pins::MemoryOp;
using sm_pins::Request;

constexpr unsigned kSectorBytes = 32;

lockstep::MemoryWrite::Bytes bytes_of(const Request& request) {
  using Bytes = lockstep::MemoryWrite::Bytes;
  return Bytes(request.bytes[1]) << 64 | Bytes(request.bytes[0]);
}

}  // namespace

MockL2::MockL2(DeviceImage& image, lockstep::RetirementChecker& checker, Random& random,
               Reply reply)
    : memory_(image.memory()),
      checker_(checker),
      random_(random),
      reply_(std::move(reply)),
      there_(random),
      back_(random) {
  for (std::size_t kernel = 0; kernel < image.kernels(); ++kernel) {
    for (const auto& [buffer, generic] : image.kernel(kernel).buffers) {
      const std::uint64_t address = generic - isa::kGlobalWindow;
      std::vector<std::uint8_t> bytes(buffer->bytes());
      memory_.read(address, bytes);
      checker_.take_host_write(0, address, bytes);
      if (buffer->name == kContestedBuffer) contested_.push_back({address, address + bytes.size()});
    }
  }
}

void MockL2::take(const Request& request, Clock now) {
  const std::uint64_t address = request.line * kLineBytes - isa::kGlobalWindow;
  if (address >= memory_.size()) {
    throw RtlError("it asks for the line at {:#x}, which is outside device memory",
                   request.line * kLineBytes);
  }
  Clock& effect = last_effect_[request.line];
  effect = std::max(effect, now + 1 + there_.next());
  agenda_.at(effect, [this, request, address, effect] {
    const isa::Row data = take_effect(request, address, effect);
    agenda_.at(effect + back_.next(), [this, request, data] { reply_(request, data); });
  });

  const auto holds_line = [&](Range range) {
    return range.begin <= address && address + kLineBytes <= range.end;
  };
  if (request.op == MemoryOp::kRead && random_.one_in(3) &&
      std::ranges::any_of(contested_, holds_line)) {
    const Clock later = effect + random_.below(100);
    agenda_.at(later, [this, address, later] { write_as_another_sm(address, later); });
  }
}

// What a reply need not hold is garbage.
isa::Row MockL2::take_effect(const Request& request, std::uint64_t address, Clock now) {
  std::uint8_t* const line = memory_.at(address);
  isa::Row reply;
  reply.fill(random_.bits(32));
  if (request.op == MemoryOp::kRead) {
    read(request, line, reply);
    return reply;
  }
  request.op == MemoryOp::kWrite ? write(request, line) : combine(request, line, reply);
  tell_checker({now, 0, request.turn, request.owner.lanes, address, bytes_of(request)});
  return reply;
}

void MockL2::read(const Request& request, const std::uint8_t* line, isa::Row& reply) {
  for (unsigned at = 0; at < kLineBytes; at += kSectorBytes) {
    if (std::uint32_t(request.bytes[at / 64] >> at % 64) == 0) continue;
    std::memcpy(&reply[at / sizeof reply[0]], line + at, kSectorBytes);
  }
}

void MockL2::write(const Request& request, std::uint8_t* line) {
  const auto bytes = bytes_of(request);
  const auto data = std::bit_cast<lockstep::MemoryWrite::Line>(request.data);
  for (unsigned at = 0; at < kLineBytes; ++at) {
    if (bytes[at]) line[at] = data[at];
  }
}

void MockL2::combine(const Request& request, std::uint8_t* line, isa::Row& reply) {
  const sm_pins::Atomic& atomic = request.atomic;
  const unsigned size = isa::bytes_of(atomic.data_type);
  for (const unsigned lane : isa::each_bit(request.owner.lanes)) {
    const unsigned offset = atomic.offsets[lane];
    std::uint64_t old = 0;
    std::memcpy(&old, line + offset, size);
    const std::uint64_t result =
        golden::apply_atomic(atomic.mode, atomic.data_type, isa::Space::kGlobal, old,
                             request.operand(lane, 0), request.operand(lane, 1));
    std::memcpy(line + offset, &result, size);
    if (atomic.returns_old) request.put_old(reply, lane, old);
  }
}

void MockL2::write_as_another_sm(std::uint64_t address, Clock now) {
  std::generate_n(memory_.at(address), kLineBytes, [&] { return std::uint8_t(random_.next()); });
  tell_checker({.clock = now, .line = address, .bytes = lockstep::MemoryWrite::Bytes().set()});
}

void MockL2::tell_checker(lockstep::MemoryWrite write) {
  memory_.read(write.line, write.data);
  checker_.take(write);
}

}  // namespace warpglass::benches
