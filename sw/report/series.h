// The whole chip over the time in which it had work, in a fixed number of bins that double in width
// as the run goes on. Copies, launch latency and the host's waits are cut out.
#pragma once

#include <array>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "sc_models/trace/tracker.h"

namespace warpglass::report {

class Series final : public trace::Observer {
 public:
  static constexpr std::size_t kBins = 512;
  using Bins = std::array<double, kBins>;

  explicit Series(const trace::Tracker& tracker) : tracker_(tracker) {}

  // Whole once the tracker has settled. The last bin may be shorter than the others.
  trace::Cycle cycles() const { return stretches_.back().end - stretches_.back().cut; }
  trace::Cycle bin_cycles() const { return trace::Cycle{1} << shift_; }
  std::size_t bins() const { return (cycles() + bin_cycles() - 1) >> shift_; }
  // The chip's clock at the start of each.
  const Bins& starts() const { return starts_; }
  // Warp-cycles by trace::Stall, and then those of issue.
  const std::vector<Bins>& warp_cycles() const { return warp_cycles_; }
  const std::map<trace::KernelNumber, Bins>& warp_cycles_by_kernel() const { return by_kernel_; }
  const std::map<std::string, Bins>& counters() const { return counters_; }

  void waited(const trace::Track& warp, const trace::Wait& wait) override;
  void issued(const trace::Track& warp, const trace::Event& issue, bool is_paired) override;
  void carried(const trace::Transfer& transfer, std::optional<trace::KernelNumber> kernel) override;
  void reached(trace::Cycle cycle) override;
  void resumed(trace::Cycle cycle) override;
  void settled(trace::Cycle cycle) override;

 private:
  // A time of work, on the chip's clock. Before it, `cut` cycles had none.
  struct Stretch {
    trace::Cycle begin = 0, end = 0, cut = 0;
  };

  void make_room(trace::Cycle end);
  void spread(Bins& bins, double begin, double end, double per_cycle) const;
  void count_warp(const trace::Track& warp, std::size_t state, trace::Cycle from,
                  trace::Cycle cycles);
  void read_counters();

  const trace::Tracker& tracker_;
  unsigned shift_ = 5;
  std::deque<Stretch> stretches_ = std::deque<Stretch>(1);  // the latest
  Bins starts_{};
  std::vector<Bins> warp_cycles_ = std::vector<Bins>(trace::kStalls.size() + 1);
  std::map<trace::KernelNumber, Bins> by_kernel_;
  std::map<std::string, Bins> counters_;
  std::array<Bins*, trace::Transfer::kCounters.size()> carried_{};  // among the counters
  trace::Counters counted_;
  trace::Cycle counted_until_ = 0;
};

}  // namespace warpglass::report
