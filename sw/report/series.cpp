#include "sw/report/series.h"

#include <algorithm>
#include <ranges>

namespace warpglass::report {
namespace {

// A transfer is told at most a DRAM latency late.
constexpr std::size_t kStretchesKept = 256;

// Copies happen in the time that is cut out. Cycles are counted in lumps, and warp_cycles() has
// them.
bool is_read_as_it_goes(const std::string& counter) {
  return !counter.starts_with("host.") && !counter.ends_with("_cycles") &&
         !trace::Transfer::adds_to(counter);
}

}  // namespace

using trace::Cycle;

void Series::make_room(Cycle end) {
  const auto halve = [](Bins& bins, auto merge) {
    for (std::size_t i = 0; i < kBins; ++i) {
      bins[i] = i < kBins / 2 ? merge(bins[2 * i], bins[2 * i + 1]) : 0;
    }
  };
  for (; end > kBins << shift_; ++shift_) {
    for (Bins& bins : warp_cycles_) halve(bins, std::plus());
    for (auto& [kernel, bins] : by_kernel_) halve(bins, std::plus());
    for (auto& [name, bins] : counters_) halve(bins, std::plus());
    halve(starts_, [](double first, double /*second*/) { return first; });
  }
}

void Series::spread(Bins& bins, double begin, double end, double per_cycle) const {
  for (Cycle bin = Cycle(begin) >> shift_; begin < end; ++bin) {
    const double stop = std::min(end, double((bin + 1) << shift_));
    bins[bin] += per_cycle * (stop - begin);
    begin = stop;
  }
}

// A chip with a warp on it has work, so a warp's life lies in one stretch.
void Series::count_warp(const trace::Track& warp, std::size_t state, Cycle from, Cycle cycles) {
  const Cycle begin = from - stretches_.back().cut, end = begin + cycles;
  make_room(end);
  spread(warp_cycles_[state], double(begin), double(end), 1);
  spread(by_kernel_[warp.kernel], double(begin), double(end), 1);
}

void Series::waited(const trace::Track& warp, const trace::Wait& wait) {
  count_warp(warp, static_cast<unsigned>(wait.stall), wait.from, wait.cycles);
}

void Series::issued(const trace::Track& warp, const trace::Event& issue, bool is_paired) {
  if (!is_paired) count_warp(warp, trace::kStalls.size(), issue.cycle, 1);
}

void Series::carried(const trace::Transfer& transfer,
                     std::optional<trace::KernelNumber> /*kernel*/) {
  Bins*& bins = carried_[transfer.kind];
  if (bins == nullptr) bins = &counters_[trace::Transfer::kCounters[transfer.kind]];
  for (const auto& [begin, end, cut] : stretches_ | std::views::reverse) {
    if (double(end) <= transfer.from) break;
    const double from = std::max(transfer.from, double(begin)),
                 to = std::min(transfer.to, double(end));
    spread(*bins, from - double(cut), to - double(cut),
           transfer.amount / (transfer.to - transfer.from));
  }
}

void Series::reached(Cycle cycle) {
  Stretch& stretch = stretches_.back();
  make_room(cycle - stretch.cut);
  std::size_t bin = bins();
  for (stretch.end = cycle; bin < bins(); ++bin)
    starts_[bin] = double((bin << shift_) + stretch.cut);
  if (cycles() - counted_until_ >= bin_cycles()) read_counters();
}

void Series::resumed(Cycle cycle) {
  stretches_.push_back({cycle, cycle, cycle - cycles()});
  if (stretches_.size() > kStretchesKept) stretches_.pop_front();
}

// Memory finishes a quantum after the SMs have, so there may be more to count in no more time.
void Series::settled(Cycle /*cycle*/) {
  if (cycles() == 0) return;
  counted_until_ = std::min(counted_until_, cycles() - std::min(cycles(), bin_cycles()));
  read_counters();
}

void Series::read_counters() {
  trace::Counters now = tracker_.counters();
  for (const auto& [name, count] : now) {
    if (count <= counted_[name] || !is_read_as_it_goes(name)) continue;
    spread(counters_[name], double(counted_until_), double(cycles()),
           double(count - counted_[name]) / double(cycles() - counted_until_));
  }
  counted_ = std::move(now);
  counted_until_ = cycles();
}

}  // namespace warpglass::report
