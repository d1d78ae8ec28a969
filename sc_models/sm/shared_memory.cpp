// Bank conflicts, and loads, stores and atomics on a block's shared memory.
#include "sc_models/sm/shared_memory.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "sc_models/memory/atomic_batch.h"

namespace warpglass::memory {
namespace {

using isa::each_bit;
using isa::kWarpSize;
using isa::LaneMask;

// A wide access takes neighbouring banks together, so it sees fewer banks with wider words.
struct Banks {
  const simt::Access& access;
  unsigned word_shift, count;

  std::uint32_t word(unsigned lane) const {
    return static_cast<std::uint32_t>(access.address[lane]) >> word_shift;
  }
  unsigned bank(unsigned lane) const { return word(lane) & (count - 1); }
};

// The most distinct words in any bank.
unsigned passes_with_multicast(const Banks& banks, LaneMask lanes) {
  std::array<isa::Row, kWarpSize> words;  // by bank
  std::array<std::uint8_t, kWarpSize> depth{};
  unsigned passes = 0;
  for (const unsigned lane : each_bit(lanes)) {
    const std::uint32_t word = banks.word(lane);
    const unsigned bank = banks.bank(lane);
    unsigned at = 0;
    while (at < depth[bank] && words[bank][at] != word) ++at;
    if (at < depth[bank]) continue;
    words[bank][at] = word;
    passes = std::max<unsigned>(passes, ++depth[bank]);
  }
  return passes;
}

// Where lanes read the same words, two groups of a wide load may need only one pass between them.
unsigned passes_in_pairs(const Banks& banks, bool conflict_free) {
  unsigned passes = 0;
  for (unsigned first = 0; first < kWarpSize; first += 2 * banks.count) {
    const LaneMask pair = banks.access.shared & isa::first_lanes(2 * banks.count) << first;
    const LaneMask low = pair & isa::first_lanes(banks.count) << first;
    const unsigned together = conflict_free ? 1 : passes_with_multicast(banks, pair);
    passes += together <= 1
                  ? together
                  : passes_with_multicast(banks, low) + passes_with_multicast(banks, pair & ~low);
  }
  return passes;
}

// A pass serves every lane on the lowest waiting lane's word, and one lane of each other bank.
unsigned passes_with_one_broadcast(const Banks& banks, LaneMask lanes) {
  unsigned passes = 0;
  for (; lanes != 0; ++passes) {
    const std::uint32_t broadcast = banks.word(std::countr_zero(lanes));
    std::uint32_t busy = 0;
    for (const unsigned lane : each_bit(lanes)) {
      const std::uint32_t bank = 1U << banks.bank(lane);
      if ((busy & bank) == 0 || banks.word(lane) == broadcast) lanes &= ~isa::lane_bit(lane);
      busy |= bank;
    }
  }
  return passes;
}

// Lanes take turns even on one word.
unsigned atomic_turns(const Banks& banks, LaneMask lanes) {
  std::array<std::uint8_t, kWarpSize> depth{};
  unsigned turns = 0;
  for (const unsigned lane : each_bit(lanes)) {
    turns = std::max<unsigned>(turns, ++depth[banks.bank(lane)]);
  }
  return turns;
}

// True if all 32 addresses lie in one aligned row of the banks, where no two words can conflict.
bool in_one_row(const Banks& banks) {
  std::uint64_t difference = 0;
  for (const std::uint64_t address : banks.access.address) {
    difference |= address ^ banks.access.address[0];
  }
  return difference < banks.count << banks.word_shift;
}

bool is_atomic(const simt::Access& access) {
  return access.operation.opcode == isa::Opcode::ATOM ||
         access.operation.opcode == isa::Opcode::RED;
}

bool apply_atomics(simt::Access& access, std::uint8_t* memory) {
  bool changed = false;
  for (const unsigned lane : each_bit(access.shared)) {
    AtomicLane atomic(access, lane, static_cast<unsigned>(access.address[lane]));
    changed |= atomic.apply(access.operation.mods, isa::Space::kShared, memory);
    if (access.operation.opcode == isa::Opcode::ATOM) atomic.return_old(access, lane);
  }
  return changed;
}

void load(simt::Access& access, const std::uint8_t* memory) {
  if (access.shared == isa::kAllLanes && isa::bytes_of(access.operation.mods.type) == 4) {
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
      std::memcpy(&access.data[0][lane], memory + access.address[lane], 4);
    }
    return;
  }
  for (const unsigned lane : each_bit(access.shared)) {
    access.load_lane(lane, memory + access.address[lane]);
  }
}

bool store(const simt::Access& access, std::uint8_t* memory) {
  const unsigned size = isa::bytes_of(access.operation.mods.type);
  bool changed = false;
  for (const unsigned lane : each_bit(access.shared)) {
    std::uint8_t* to = memory + access.address[lane];
    if (!changed) {
      std::array<std::uint8_t, 16> bytes;
      access.store_lane(lane, bytes.data());
      changed = std::memcmp(to, bytes.data(), size) != 0;
    }
    access.store_lane(lane, to);
  }
  return changed;
}

}  // namespace

unsigned shared_passes(const simt::Access& access, const Config::Shared& config) {
  const unsigned words = isa::words_of(access.operation.mods.type);
  const unsigned widening = std::countr_zero(words);
  const Banks banks{access, 2 + widening, config.banks >> widening};
  const bool multicast = config.broadcast == Broadcast::kEveryWord;
  const bool conflict_free = multicast && access.shared == isa::kAllLanes && in_one_row(banks);

  unsigned passes = words == 4 ? config.wide_extra_passes : 0;
  if (config.pairs_wide && multicast && words > 1 && access.operation.opcode == isa::Opcode::LD) {
    return passes + passes_in_pairs(banks, conflict_free);
  }
  // As many lanes go together as there are banks.
  for (unsigned first = 0; first < kWarpSize; first += banks.count) {
    const LaneMask lanes = access.shared & isa::first_lanes(banks.count) << first;
    if (is_atomic(access)) {
      passes += atomic_turns(banks, lanes) * config.atomic_passes;
    } else if (conflict_free) {
      ++passes;
    } else {
      passes +=
          multicast ? passes_with_multicast(banks, lanes) : passes_with_one_broadcast(banks, lanes);
    }
  }
  return passes;
}

bool access_shared(simt::Access& access, std::uint8_t* memory) {
  if (is_atomic(access)) return apply_atomics(access, memory);
  if (access.operation.opcode == isa::Opcode::ST) return store(access, memory);
  load(access, memory);
  return false;
}

}  // namespace warpglass::memory
