// The front of the SM: fetches and decodes each warp's next instruction, offers it to the dispatch
// unit, and tells that unit's scoreboard which results have arrived.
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

class IssueStage {
 public:
  IssueStage(const Config& config, const Ports& ports, memory::LoadStoreUnit& caches,
             std::unique_ptr<units::DispatchUnit> dispatch);

  // A warp that was just launched takes its slot.
  void admit(simt::Warp& warp, Cycle now);
  simt::Warp& warp(unsigned slot) const { return *warps_[slot]; }

  // The warp may go on to its next instruction.
  void fetch(simt::Warp& warp, Cycle now);

  // Later instructions may now use this one's results. `footprint` must stay in place.
  void release(const simt::Warp& warp, const isa::Footprint& footprint) {
    if (footprint.writes_anything()) releases_.push_back({warp.seat().slot, &footprint});
  }

  // One scheduler clock. Throws RtlError if the dispatch unit issues what it was not offered.
  std::span<const isa::Issue> clock(bool memory_is_full, Cycle now);

  // Whether the next clock would do anything, even with no further call.
  bool busy() const { return decoded_ != 0 || !releases_.empty() || !dispatch_idle_; }

  bool is_offered(unsigned slot) const { return (offered_ & slot_bit(slot)) != 0; }
  bool is_fetching(const simt::Warp& warp) const { return (fetching_ & slot_bit(warp)) != 0; }

  trace::Log& log() { return log_; }  // of the whole SM

 private:
  struct Release {
    unsigned slot;
    const isa::Footprint* footprint;
  };

  void offer(unsigned slot);
  void send_offers();
  void send_releases();

  const Config& config_;
  const Ports& ports_;
  memory::LoadStoreUnit& caches_;
  std::unique_ptr<units::DispatchUnit> dispatch_;

  std::array<simt::Warp*, isa::DispatchShape::kMaxWarps> warps_{};
  std::array<std::uint64_t, isa::DispatchShape::kMaxWarps> fetched_block_{};
  std::array<std::uint8_t, isa::DispatchShape::kMaxWarps> scheduler_of_{};
  std::array<int, isa::DispatchShape::kMaxSchedulers> integer_lead_{};
  SlotMask fetching_ = 0;  // missed in the instruction cache
  SlotMask decoded_ = 0;   // waiting to be offered
  SlotMask offered_ = 0;
  SlotMask paired_ = 0;  // offered with the instruction after it
  SlotMask just_issued_ = 0;
  SlotMask new_ = 0;
  std::uint64_t fills_seen_ = 0;
  std::vector<Release> releases_;
  bool memory_was_full_ = false;
  bool dispatch_idle_ = true;
  trace::Log log_;
};

}  // namespace warpglass::sm
