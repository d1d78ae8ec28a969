// Lockstep at retirement: the golden simulator runs beside a chip's SMs, on state of its own, and
// feeds nothing back. This class puts the records in order; Stepper judges each instruction, and
// MemoryModel what passes between SMs. docs/lockstep.md says what is checked and what is trusted.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "tb/lockstep/stepper.h"

namespace warpglass::lockstep {

class RetirementChecker {
 public:
  struct Chip {
    unsigned sms, warps;  // the slots of each
    simt::Divergence divergence;
    unsigned hot_mhz;
    std::uint64_t memory_bytes;
    std::filesystem::path sfu_tables;
    unsigned approximate_units = 0;  // these two as in Stepper::approximate()
    ErrorTally* errors = nullptr;
  };
  // For an SM that does not diagnose its program: gives each of its blocks an observer, or none.
  // The golden simulator's faults in such a block are then the program's, and pass through check().
  using MakeObserver = std::function<std::unique_ptr<simt::Observer>(unsigned sm)>;

  RetirementChecker(const Chip& chip, const simt::Allocations& allocations,
                    MakeObserver make_observer = {});

  // In the order in which the SM sent them. Throws a Mismatch for one that makes no sense.
  void take(unsigned sm, const SmEvent& event);
  // These two in the order in which they took effect.
  void take(const MemoryWrite& write) { memory_.receive(write); }
  void take_host_write(Clock clock, std::uint64_t address, std::span<const std::uint8_t> bytes);

  // All that happened before `now` has been taken. Steps as far as the records reach, and throws
  // the earliest Mismatch that it finds.
  void check(Clock now);
  // No request is on its way, as in a deadlock. Throws a Mismatch for a write that never arrived.
  void check_at_rest(Clock now) const { memory_.expect_no_pending(now); }
  // After check(): no kernel is left, so no later load can find what memory held before now.
  void end_kernels();

  std::uint64_t checked() const { return checked_; }  // warp instructions
  std::uint64_t checked(unsigned sm) const { return sms_[sm].checked; }
  std::uint32_t turns_stepped(unsigned sm) const { return sms_[sm].next_turn - 1; }

  // For finding a deadlock: the golden simulator's blocks, whether it has yet to step a record of
  // one of their warps, and how often it has changed shared or local memory.
  std::vector<simt::Block*> blocks(unsigned sm) const;
  bool lags(const simt::Warp& warp) const;
  std::uint64_t changes() const { return stepper_.changes(); }

 private:
  struct Seat {
    std::shared_ptr<ShadowBlock> block;
    unsigned index = 0;  // of the warp, in its block

    simt::Warp& warp() const { return block->golden.warps()[index]; }
    ShadowWarp& shadow() const { return block->warps[index]; }
    bool operator==(const Seat&) const = default;
  };
  struct Sm {
    std::vector<Seat> slots;
    std::vector<std::shared_ptr<ShadowBlock>> blocks;  // until they are stepped to their end
    std::map<std::uint64_t, std::shared_ptr<ShadowGrid>> grids;
    std::map<std::uint32_t, Seat> turns;  // whose records wait
    std::uint32_t next_turn = 1;
    std::uint64_t grids_seen = 0;
    std::uint64_t checked = 0;
    Clock caches_emptied = 0;
  };

  void accept(unsigned sm, const BlockStart& start);
  void accept(unsigned sm, const Retirement& record);
  void accept(unsigned sm, const BlockEnd& end);
  void accept(unsigned sm, const GridEnd& end);
  const Seat& seat_at(unsigned sm, unsigned slot, Clock clock) const;

  void advance(Sm& sm);
  void advance(Sm& sm, const Seat& seat);
  static void close_blocks(Sm& sm);

  const Chip chip_;
  const simt::Allocations& allocations_;
  const MakeObserver make_observer_;
  const golden::Datapaths datapaths_;
  MemoryModel memory_;
  Stepper stepper_;
  std::vector<Sm> sms_;
  bool is_between_kernels_ = true;
  std::uint64_t checked_ = 0;
};

}  // namespace warpglass::lockstep
