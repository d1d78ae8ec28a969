#include "tb/monitor/shared_watch.h"

#include <algorithm>

namespace warpglass::simt {

SharedWatch::SharedWatch(const Grid& grid) : bytes_(grid.shared_bytes) {}

void SharedWatch::note_barrier(std::uint32_t warps) {
  std::array<std::uint32_t, kMaxWarps> known{};
  for (const unsigned warp : isa::each_bit(warps)) {
    note_meeting(warp);
    for (unsigned i = 0; i < kMaxWarps; ++i) known[i] = std::max(known[i], clocks_[warp][i]);
  }
  for (const unsigned warp : isa::each_bit(warps)) clocks_[warp] = known;
}

bool SharedWatch::is_before(const Use& use, const Warp& warp, unsigned thread) const {
  const unsigned other = use.thread / isa::kWarpSize;
  return use.instruction == nullptr || use.thread == thread ||
         use.time < clocks_[warp.index()][other] ||
         (other == warp.index() && !warp.flow().lanes_wait_alone());
}

const SharedWatch::Use* SharedWatch::racing_with(const Byte& byte, const Warp& warp,
                                                 const Use& use) const {
  const isa::Opcode opcode = use.instruction->opcode;
  if (!is_before(byte.write, warp, use.thread)) {
    const Decoded& earlier = *byte.write.instruction;
    const bool agree = opcode == isa::Opcode::ST && earlier.opcode == isa::Opcode::ST &&
                       use.value == byte.write.value;
    if (!agree && !(is_atomic(earlier) && is_atomic(*use.instruction))) return &byte.write;
  }
  for (const Use& read : byte.reads) {
    if (opcode != isa::Opcode::LD && !is_before(read, warp, use.thread)) return &read;
  }
  return nullptr;
}

void SharedWatch::record(Byte& byte, const Warp& warp, const Use& use) const {
  if (use.instruction->opcode != isa::Opcode::LD) {
    byte = {use};
    return;
  }
  // A read from another warp says more than one from this warp, so it is not displaced by one.
  auto& [last, other] = byte.reads;
  if (!is_before(last, warp, use.thread) &&
      (last.thread / isa::kWarpSize != warp.index() || is_before(other, warp, use.thread))) {
    other = last;
  }
  last = use;
}

void SharedWatch::note_access(const Warp& warp, const Decoded& instruction, const Access& access,
                              Warnings& warnings) {
  const Grid& grid = warp.grid();
  const unsigned size = isa::bytes_of(instruction.mods.type);
  for (const unsigned lane : isa::each_bit(access.shared)) {
    const std::uint64_t start = access.address[lane];
    for (unsigned i = 0; i < size && start + i < bytes_.size(); ++i) {
      Byte& byte = bytes_[start + i];
      const Use use = {&instruction, clocks_[warp.index()][warp.index()],
                       std::uint16_t(warp.index() * isa::kWarpSize + lane),
                       std::uint8_t(access.data[i / 4][lane] >> i % 4 * 8)};
      if (const Use* other = racing_with(byte, warp, use)) {
        warnings.raise(warp, instruction, lane, [&] {
          return fmt::format(
              "racing {} of {} bytes of shared memory at {:#x}: no barrier parts it from the {} by "
              "thread {} at {}",
              verb_of(instruction), size, start, verb_of(*other->instruction),
              to_string(grid.threads.at(other->thread)), grid.program.place(*other->instruction));
        });
      }
      record(byte, warp, use);
    }
  }
}

}  // namespace warpglass::simt
