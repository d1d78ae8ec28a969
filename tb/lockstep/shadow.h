// The checker's own copy of what runs on an SM, and how it names a place in it.
#pragma once

#include <limits>
#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/support/errors.h"
#include "tb/lockstep/retirement.h"

namespace warpglass::lockstep {

inline constexpr Clock kNever = std::numeric_limits<Clock>::max();

// The SM has done what the golden simulator does not allow.
struct Mismatch : RtlError {
  Mismatch(const RtlError& error, unsigned at_sm, Clock at)
      : RtlError(error), sm(at_sm), clock(at) {}
  unsigned sm;
  Clock clock;
};

// A grid's stay on one SM. It is a copy, since the checker may lag behind the kernel's end.
struct ShadowGrid {
  simt::Grid grid;
  Clock ended = kNever;
};

// What the checker keeps of a warp, beside the golden simulator's Warp.
struct ShadowWarp {
  struct LocalByte {
    std::uint8_t value;
    bool is_known;
  };
  using LocalWord = std::array<std::array<LocalByte, 4>, isa::kWarpSize>;

  std::map<std::uint32_t, Retirement> waiting;  // to be stepped, by order
  std::unordered_map<std::uint64_t, LocalWord> local;
  Clock acquired = 0;  // by its last device-wide fence
  bool may_switch_path = false;

  LocalByte& local_byte(unsigned lane, std::uint64_t offset) {
    return local[offset / 4][lane][offset % 4];
  }
};

struct ShadowBlock {
  explicit ShadowBlock(simt::Divergence divergence) : golden(divergence) {}

  std::shared_ptr<ShadowGrid> grid;
  std::unique_ptr<simt::Observer> observer;
  std::optional<simt::Exchange> exchange;
  simt::Block golden;
  std::vector<ShadowWarp> warps;
  Clock caches_emptied = 0;  // for its kernel
  Clock acquired = 0;        // by a fence, and passed on at a barrier
  std::optional<BlockEnd> end;
};

// One execution of an instruction. It keeps its block, so that it can still be named later.
struct Step {
  std::shared_ptr<ShadowBlock> block;
  simt::Warp* warp;
  const simt::Decoded* instruction;
  Clock issued, retired;
  std::uint32_t turn;

  unsigned sm() const { return warp->seat().sm; }
  ShadowWarp& shadow() const { return block->warps[warp->index()]; }

  // These throw a Mismatch.
  [[noreturn]] void fail(unsigned lane, const std::string& what) const;
  [[noreturn]] void fail(unsigned lane, const std::string& what, std::uint64_t expected,
                         std::uint64_t actual) const;
  // The golden simulator faults. That is thrown as it is if the block has an observer.
  [[noreturn]] void fail(unsigned lane, const simt::Fault& fault) const;
  // Unless the two agree in `lanes`. `what` is called with the lowest lane that differs.
  template <typename Values, typename What>
  void expect(const Values& expected, const Values& actual, isa::LaneMask lanes, What what) const {
    if (expected == actual) return;
    for (const unsigned lane : isa::each_bit(lanes)) {
      if (expected[lane] != actual[lane]) fail(lane, what(lane), expected[lane], actual[lane]);
    }
  }
  void expect_mask(isa::LaneMask expected, isa::LaneMask actual, const char* what) const {
    if (expected != actual) fail(std::countr_zero(expected ^ actual), what, expected, actual);
  }
};

}  // namespace warpglass::lockstep
