// The checker's own global memory, and what a load may find there.
//
// A store or an atomic is pending from when the golden simulator executes it until the L2 reports
// its request. Then it is done to this memory. So the chip chooses only the order of racing writes:
// each value, that of a floating-point sum too, is the golden simulator's own.
//
// The SM's answer to a load is taken at once, and judged when all the writes before its end are
// known. It must be what memory held at some moment, not too long ago, with the SM's own earlier
// stores on top.
#pragma once

#include <deque>
#include <map>
#include <span>
#include <unordered_map>
#include <vector>

#include "base/simt/sparse_memory.h"
#include "tb/golden/texture.h"
#include "tb/lockstep/shadow.h"

namespace warpglass::lockstep {

class MemoryModel {
 public:
  MemoryModel(std::uint64_t bytes, unsigned sms, const simt::Allocations& allocations)
      : allocations_(allocations), memory_(bytes), sms_(sms) {}

  // ---- From the golden simulator, in the order of each SM's turns ----

  // `access` holds the SM's values.
  void load(const Step& step, const simt::Access& access);
  void sample(const Step& step, const simt::TextureAccess& access);
  // `returned` holds the old values that the SM gave an ATOM.
  void write(const Step& step, const simt::Access& access, const std::array<isa::Row, 4>& returned);
  void fence(const Step& step);  // device-wide
  void end_turn(const Step& step) { sms_[step.sm()].turns_done = step.turn; }

  // ---- From the chip, in the order of time ----

  void receive(const MemoryWrite& write) { arrivals_.push_back(write); }
  // Throws a Mismatch for what it can judge, given that it has received all writes before `now`.
  void judge(Clock now);
  // Throws a Mismatch for any write that is pending.
  void expect_no_pending(Clock now) const;

  // The checker lags, so an allocation that is gone may have been there when the SM looked.
  void look_for_frees(Clock now);
  bool has_freed_since(const Step& step) const { return last_free_ >= step.issued; }

  bool has_judged_all() const;
  // These two need that, and no kernel to be running.
  void forget_history() { lines_ = decltype(lines_)(); }
  void preload(std::uint64_t address, std::span<const std::uint8_t> bytes) {
    memory_.write(address, bytes);
  }

 private:
  static constexpr unsigned kLineBytes = MemoryWrite::kLineBytes;

  struct Load {
    Step step;
    simt::Access access;
    Clock oldest;  // it must see every write before this
  };
  struct Sample {
    Step step;
    simt::TextureAccess access;
  };
  struct Write {
    Step step;
    simt::Access access;  // `global` has the lanes that are pending
    std::array<isa::Row, 4> returned;
    Clock fenced = kNever;

    Clock deadline() const { return std::min(fenced, step.block->grid->ended); }
    isa::LaneMask lanes_in(std::uint64_t line) const;
    MemoryWrite::Bytes bytes_of(isa::LaneMask lanes) const;
  };
  // How to undo a write.
  struct Change {
    Clock clock;
    unsigned sm;
    std::uint32_t turn;  // 0 unless an instruction of `sm` made it
    MemoryWrite::Bytes bytes;
    MemoryWrite::Line before;
  };
  struct Line {
    std::vector<Write*> pending;
    std::vector<Change> history;
    bool is_cut = false;  // its oldest changes have been forgotten
  };
  struct Arrived {
    Step step;
    unsigned lane;
    Clock clock;
  };
  struct Sm {
    std::uint32_t turns_done = 0;
    std::map<std::uint32_t, Write> writes;  // pending, by turn
    std::optional<Arrived> last_arrived;
    std::deque<Load> loads;
    std::deque<Sample> samples;
  };
  class Value;

  void apply(const MemoryWrite& arrival);
  void complete(const MemoryWrite& arrival, Line& line, MemoryWrite::Line data);
  void judge(Load& load, unsigned lane) const;
  void judge(Sample& sample) const;
  [[noreturn]] void fail_lost(const Write& write, unsigned lane, Clock clock,
                              const char* when) const;
  [[noreturn]] void fail_late(const Write& write, unsigned lane) const;

  const simt::Allocations& allocations_;
  simt::SparseMemory memory_;
  std::unordered_map<std::uint64_t, Line>
      lines_;  // those that running kernels may have seen change
  std::vector<Sm> sms_;
  std::uint64_t frees_seen_ = 0;
  std::optional<Clock> last_free_;
  std::deque<MemoryWrite> arrivals_;  // the first waits for the golden simulator to execute it
};

}  // namespace warpglass::lockstep
