// Instruction misses, and the prefetch of the lines that follow them.
#include "sc_models/sm/instruction_cache.h"

#include <algorithm>
#include <utility>

namespace warpglass::memory {
namespace {

bool holds(const std::vector<std::uint64_t>& lines, std::uint64_t line) {
  return std::ranges::find(lines, line) != lines.end();
}

}  // namespace

InstructionCache::InstructionCache(const Config& config, Link& link, unsigned scale)
    : link_(link),
      tags_(config.icache.size_kb * scale, config.icache.ways, ReplacementPolicy::kLru),
      unused_(tags_.lines()),
      prefetch_lines_(config.icache.prefetch_lines * scale),
      memory_bytes_(config.memory_bytes()) {}

bool InstructionCache::look_up(std::uint64_t line, Cycle now) {
  const TagArray::Slot slot = tags_.find(line);
  if (slot) {
    tags_.touch(slot);
    if (std::exchange(unused_[slot.index], 0) != 0) prefetch_after(line, now);
  }
  // A line that was waited for serves once even if it is gone again, so any cache makes progress.
  if (slot || (holds(awaited_, line) && !holds(requested_, line))) {
    std::erase(awaited_, line);
    last_hit_ = line;
    return true;
  }
  if (holds(awaited_, line)) return false;

  awaited_.push_back(line);
  ++misses_;
  request(line, now);
  prefetch_after(line, now);
  return false;
}

void InstructionCache::prefetch_after(std::uint64_t line, Cycle now) {
  for (unsigned i = 1; i <= prefetch_lines_ && link_.has_credit(); ++i) {
    const std::uint64_t next = line + i * kLineBytes;
    if (next < memory_bytes_ && !tags_.find(next)) request(next, now);
  }
}

// A miss needs no credit: a warp has one at a time, and nothing would ask again.
void InstructionCache::request(std::uint64_t line, Cycle now) {
  if (holds(requested_, line)) return;
  requested_.push_back(line);
  link_.send(Packet::Kind::kRead, Packet::Client::kInstruction, line, ~ByteMask{}, now);
}

void InstructionCache::fill(const Packet& packet) {
  std::erase(requested_, packet.line);
  const TagArray::Slot slot = tags_.make_room(tags_.find(packet.line).set);
  tags_.insert(slot, packet.line);
  unused_[slot.index] = 1;
  last_hit_ = kNever;
  ++fills_;
}

void InstructionCache::report(trace::Counters& counters) const {
  counters["icache.misses"] += misses_;
  counters["icache.fills"] += fills_;
}

}  // namespace warpglass::memory
