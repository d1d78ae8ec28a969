// Every issue and wait of one SM's warps, for as much of each kernel as a page has room for.
#pragma once

#include <array>
#include <vector>

#include "sc_models/trace/observer.h"
#include "sw/report/watch.h"

namespace warpglass::report {

struct KernelTimeline {
  static constexpr std::uint8_t kIssue = trace::kStalls.size();

  // A warp, from the first cycle that is shown. Its spans follow each other without a gap.
  struct Life {
    unsigned slot;
    std::uint64_t launch;
    simt::Dim3 block;
    unsigned index;
    trace::Cycle start;
  };
  struct Span {
    std::uint32_t life;
    std::uint32_t pc;
    std::uint32_t cycles;
    std::uint8_t kind;      // a trace::Stall, or kIssue
    std::uint32_t detail;   // of an issue, its active lanes; of a wait, 1 + the pc of its cause
    std::uint32_t latency;  // of an issue, until its result; 0 if none was seen
  };

  int sm = -1;
  bool is_cut = false;  // for lack of room
  std::vector<Life> lives;
  std::vector<Span> spans;
};

class Timeline final : public trace::Observer {
 public:
  Timeline(const Watch& watch, unsigned sms, unsigned hot_clocks_per_cycle)
      : watch_(watch), hot_clocks_per_cycle_(hot_clocks_per_cycle), warp_slots_(sms) {}

  const KernelTimeline& of(trace::KernelNumber kernel) const;

  void started(const trace::Track& warp, trace::Cycle cycle) override;
  void waited(const trace::Track& warp, const trace::Wait& wait) override;
  void issued(const trace::Track& warp, const trace::Event& issue, bool is_paired) override;
  void executed(const trace::Track& warp, const trace::Event& event) override;

 private:
  struct Unfinished {
    const simt::Decoded* instruction;
    std::size_t span;
    trace::Cycle issued_at;
  };
  struct WarpSlot {
    int life = -1;
    std::vector<Unfinished> unfinished;
  };

  bool add(const trace::Track& warp, trace::Cycle from, KernelTimeline::Span span);
  bool has_room(const KernelTimeline& timeline) const;

  const Watch& watch_;
  const unsigned hot_clocks_per_cycle_;
  std::vector<KernelTimeline> kernels_;
  std::vector<std::array<WarpSlot, 64>> warp_slots_;  // by SM and slot
};

}  // namespace warpglass::report
