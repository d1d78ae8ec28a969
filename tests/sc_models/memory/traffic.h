// Seeded random accesses from several SMs, checked against a flat array of bytes.
//
// SMs own alternate 16-byte pieces of the global region, so they share every line, yet each load
// has one right answer: what its own SM last stored. All of them add to a few common counters.
#pragma once

#include <cstring>
#include <random>
#include <set>
#include <vector>

#include "tests/sc_models/memory/fixtures.h"
#include "tests/sc_models/memory/rig.h"

namespace warpglass::testing {

class Traffic {
 public:
  Traffic(Rig& rig, unsigned sms, unsigned seed) : rig_(rig), sms_(sms), random_(seed) {}

  // One kernel, between a copy from the host and a check of all memory.
  void run_kernel(unsigned accesses_per_sm) {
    const unsigned first = below(kCounters), count = 1 + below(kCounters - first);
    for (unsigned i = 0; i < count; ++i) reference_[first + i] = below(256);
    rig_.memory().write(first, std::span(reference_).subspan(first, count));
    for (unsigned sm = 0; sm < sms_.size(); ++sm) {
      rig_.lsu(sm).invalidate();
      sms_[sm].left = accesses_per_sm;
    }

    rig_.run(std::bind_front(&Traffic::step, this));

    std::vector<std::uint8_t> seen(reference_.size());
    rig_.memory().read(0, seen);
    for (unsigned sm = 0; sm < sms_.size(); ++sm) {
      rig_.lsu(sm).peek(local_base(sm), std::span(seen).subspan(local_base(sm), kLocalBytes));
    }
    const std::size_t first_wrong = std::ranges::mismatch(seen, reference_).in1 - seen.begin();
    REQUIRE(first_wrong == seen.size());
  }

 private:
  using Transaction = memory::Transaction;
  static constexpr unsigned kWarps = 6, kGlobalBytes = 24 << 10, kConstantBytes = 4 << 10;
  static constexpr unsigned kCounters = kGlobalBytes + kConstantBytes, kLocal = kCounters + 256;
  static constexpr unsigned kThreadBytes = 128, kLocalBytes = kThreadBytes * isa::kWarpSize;

  struct Warp {
    Transaction transaction;
    std::array<isa::Row, 4> expected;
    bool busy = false, fencing = false, counts = false;
  };
  struct Sm {
    std::array<Warp, kWarps> warps;
    unsigned left = 0;
  };

  unsigned below(unsigned limit) { return random_() % limit; }
  static unsigned local_base(unsigned sm) { return kLocal + sm * kLocalBytes; }

  bool step(unsigned index, memory::LoadStoreUnit& lsu, memory::Cycle now) {
    Sm& sm = sms_[index];
    while (const Transaction* done = lsu.finished(now)) check(sm.warps[done->warp]);
    const unsigned slot = now % kWarps;
    Warp& warp = sm.warps[slot];
    if (warp.fencing && lsu.drained(slot, isa::FenceMode::kDevice)) {
      warp.fencing = false;
      lsu.acquire();
    }
    if (sm.left > 0 && !warp.busy && !warp.fencing && !lsu.full()) {
      --sm.left;
      lsu.fetch(below(kConstantBytes) + kGlobalBytes, now);
      warp.fencing = below(40) == 0;
      if (warp.fencing) lsu.start_fence(slot);
      if (!warp.fencing) start(index, slot, lsu, now);
    }
    for (unsigned i = 0; i < kWarps; ++i) {
      if (sm.left > 0 || sm.warps[i].busy || !lsu.drained(i, isa::FenceMode::kDevice)) return false;
    }
    return true;
  }

  void start(unsigned sm, unsigned slot, memory::LoadStoreUnit& lsu, memory::Cycle now) {
    Warp& warp = sms_[sm].warps[slot];
    warp.busy = true;
    warp.counts = below(12) == 0;
    Transaction& made = warp.transaction = warp.counts ? count() : random_access(sm);
    made.warp = slot;
    made.local_base = local_base(sm);
    simt::Access model = made.access;
    for (const unsigned lane : isa::each_bit(model.global | model.local | model.constant)) {
      apply(model, lane, made.local_base);
    }
    warp.expected = model.data;
    lsu.submit(made, now);
  }

  Transaction count() {
    Transaction made = transaction(isa::Opcode::ATOM, isa::Type::kU32, isa::Space::kGlobal,
                                   [&](unsigned) { return kCounters + 52 * below(5); });
    made.access.data[0].fill(1);
    return made;
  }

  Transaction random_access(unsigned sm) {
    using enum isa::Type;
    using enum isa::Space;
    const isa::Space space = std::array{kGlobal, kGlobal, isa::Space::kLocal, kConstant}[below(4)];
    const unsigned kind = space == kConstant ? 0 : below(space == kGlobal ? 6 : 5);
    const isa::Opcode opcode = kind < 3   ? isa::Opcode::LD
                               : kind < 5 ? isa::Opcode::ST
                                          : isa::Opcode::ATOM;
    const isa::Type type = kind == 5 ? std::array{kU32, kU64}[below(2)]
                                     : std::array{kS8, kU16, kU32, kU32, kU64, kB128}[below(6)];
    const unsigned size = isa::bytes_of(type), stride = size * std::array{0, 1, 1, 3, 17}[below(5)];
    const unsigned first = below(below(2) == 0 ? 32 : 4096) * size;
    Transaction made = transaction(opcode, type, space, [&](unsigned lane) {
      const unsigned at = first + lane * stride;
      if (space == isa::Space::kLocal) return at % kThreadBytes;
      if (space == kConstant) return kGlobalBytes + at % kConstantBytes;
      return static_cast<unsigned>((at / 16 * sms_.size() + sm) * 16 + at % 16) % kGlobalBytes;
    });
    simt::Access& access = made.access;
    access.operation.mods.mode = kind == 5 ? isa::mode(isa::AtomicMode::kExch) : below(6) % 4;
    const isa::LaneMask lanes = below(2) == 0 ? isa::kAllLanes : random_();
    for (isa::LaneMask* mask : {&access.global, &access.local, &access.constant}) *mask &= lanes;
    for (isa::Row& row : access.data) std::ranges::generate(row, [&] { return random_(); });
    return made;
  }

  // Does one lane's access on the reference, a byte at a time.
  void apply(simt::Access& access, unsigned lane, std::uint64_t base) {
    const auto byte = [&](unsigned i) -> std::uint8_t& {
      const std::uint64_t at = access.address[lane] + i;
      return reference_[access.local != 0 ? base + at / 4 * 128 + 4 * lane + at % 4 : at];
    };
    const isa::Operation operation = access.operation;
    const unsigned size = isa::bytes_of(operation.mods.type);
    std::array<std::uint8_t, 16> old{}, fresh{};
    for (unsigned i = 0; i < size; ++i) fresh[i] = old[i] = byte(i);
    if (operation.opcode != isa::Opcode::LD) access.store_lane(lane, fresh.data());
    if (operation.opcode == isa::Opcode::ATOM && operation.mods.mode == 0) {
      const std::uint32_t sum = std::bit_cast<std::array<std::uint32_t, 4>>(old)[0] + 1;
      std::memcpy(fresh.data(), &sum, 4);
    }
    for (unsigned i = 0; i < size; ++i) byte(i) = fresh[i];
    if (operation.opcode != isa::Opcode::ST) access.load_lane(lane, old.data());
  }

  void check(Warp& warp) {
    const simt::Access& access = warp.transaction.access;
    warp.busy = false;
    if (!warp.counts) {
      REQUIRE((access.data == warp.expected));
      return;
    }
    // Any order is right, but no value may be handed out twice.
    bool unique = true;
    for (unsigned lane = 0; lane < isa::kWarpSize; ++lane) {
      unique &= tickets_.emplace(access.address[lane], access.data[0][lane]).second;
    }
    REQUIRE(unique);
  }

  Rig& rig_;
  std::vector<Sm> sms_;
  std::mt19937 random_;
  std::vector<std::uint8_t> reference_ = std::vector<std::uint8_t>(local_base(sms_.size()));
  std::set<std::pair<std::uint64_t, std::uint32_t>> tickets_;
};

}  // namespace warpglass::testing
