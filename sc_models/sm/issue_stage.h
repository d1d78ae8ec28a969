// The front of the SM: fetches and decodes instructions into the dispatch unit's buffers, and tells
// that unit's scoreboard which results are about to arrive.
//
// A scheduler decodes for one warp a clock. Fetch runs a few instructions ahead of issue, and stops
// at one that can change the flow until that has executed; a barrier need not have opened.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "sc_models/sm/load_store_unit.h"
#include "sc_models/sm/ports.h"
#include "sc_models/trace/log.h"
#include "tb/golden/warp.h"
#include "tb/pins/dispatch_unit.h"

namespace warpglass::sm {

using memory::Cycle;
using Happened = trace::Event::Kind;

// One bit for each warp slot of the SM.
using SlotMask = std::uint64_t;
constexpr SlotMask slot_bit(unsigned slot) { return SlotMask{1} << slot; }
inline SlotMask slot_bit(const simt::Warp& warp) { return slot_bit(warp.seat().slot); }

// The dispatch unit's first stage: a fetch or a release in cycle t allows an issue in t + kCheck.
// So each is made that much before the latency that the chip's file gives has passed.
inline constexpr Cycle kCheck = 1;

class IssueStage {
 public:
  IssueStage(const Config& config, const Ports& ports, memory::LoadStoreUnit& caches,
             std::unique_ptr<units::DispatchUnit> dispatch);

  // A warp that was just launched takes its slot.
  void admit(simt::Warp& warp, Cycle now);
  simt::Warp& warp(unsigned slot) const { return *fronts_[slot].warp; }

  // The warp, whose buffer is empty, may go on from its next instruction.
  void fetch(simt::Warp& warp, Cycle now);
  void wait_at_barrier(const simt::Warp& warp);
  // All of the warp's lanes have arrived, so it will go on at the instruction behind the barrier.
  void fetch_past_barrier(const simt::Warp& warp, Cycle now);

  // Later instructions may use this one's results.
  void release(const simt::Warp& warp, const isa::Footprint& footprint) {
    if (footprint.writes_anything()) release(warp.seat().slot, footprint);
  }

  // One scheduler clock. Each instruction that it returns must be passed to issued().
  std::span<const isa::Issue> clock(bool memory_is_full, Cycle now);
  void issued(unsigned slot, const simt::Decoded& instruction, Cycle now);

  // Whether the next clock would do anything, even with no further call; and if not, which will.
  bool busy() const { return decodable_ != 0 || releasing_ != 0 || !dispatch_idle_; }
  Cycle next_event() const { return next_unguarded_; }

  bool has_buffered(unsigned slot) const { return fronts_[slot].buffered != 0; }
  bool is_fetching(const simt::Warp& warp) const {
    return ((missed_ | guarded_) & slot_bit(warp)) != 0;
  }

  trace::Log& log() { return log_; }  // of the whole SM

 private:
  struct Front {
    simt::Warp* warp = nullptr;
    const simt::Decoded* next = nullptr;  // to decode; null behind one that can change the flow
    const simt::Decoded* fetched_until = nullptr;  // the end of the block that the warp holds
    const simt::Decoded* barrier = nullptr;  // it has issued, and still has its scoreboard entry
    bool is_held = false;                    // what is being decoded waits for that
    std::uint64_t fetched_block = 0;
    unsigned buffered = 0;
    unsigned scheduler = 0;
    std::array<Cycle, 8> guard_ready{};  // when each predicate can first guard an issue
  };
  struct Scheduler {
    SlotMask slots = 0;
    SlotMask after_last = 0;  // the slots above the one that it decoded for last
    unsigned releases = 0;    // for the next clock
    int integer_lead = 0;
  };
  struct Release {
    unsigned slot;
    isa::Footprint footprint;
  };

  void release(unsigned slot, const isa::Footprint& footprint);
  void send_late_releases();
  void advance(unsigned slot, Cycle now);
  void log_front(unsigned slot, Cycle now);
  bool has_guard(const simt::Decoded& instruction) const;
  bool waits_for_guard(unsigned slot, Cycle now);
  bool fetch_block(unsigned slot, Cycle now);
  void decode(unsigned slot, Cycle now);

  const Config& config_;
  const Ports& ports_;
  memory::LoadStoreUnit& caches_;
  std::unique_ptr<units::DispatchUnit> dispatch_;
  const unsigned most_buffered_;  // that a warp may hold and still be decoded for

  std::array<Front, isa::DispatchShape::kMaxWarps> fronts_{};
  std::array<Scheduler, isa::DispatchShape::kMaxSchedulers> schedulers_{};
  SlotMask decodable_ = 0;
  SlotMask refused_ = 0;  // of those: the last try found no room
  SlotMask missed_ = 0;   // in the instruction cache
  SlotMask guarded_ = 0;  // the next instruction's guard is not ready
  SlotMask empty_ = ~SlotMask{0};
  SlotMask new_ = 0;
  SlotMask just_issued_ = 0;
  SlotMask at_barrier_ = 0;
  Cycle next_unguarded_ = memory::kNever;
  std::uint64_t fills_seen_ = 0;
  unsigned releasing_ = 0;              // one bit a scheduler
  std::vector<Release> late_releases_;  // their scheduler has had all that it takes in a clock
  bool memory_was_full_ = false;
  bool dispatch_idle_ = true;
  trace::Log log_;
};

}  // namespace warpglass::sm
