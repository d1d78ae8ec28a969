#include "sw/report/timeline.h"

#include <algorithm>

namespace warpglass::report {
namespace {

// The kernels share these equally. A span takes about a dozen bytes of the page.
constexpr std::size_t kMaxSpans = 300'000;
constexpr std::size_t kSpansPerLife = 8;

}  // namespace

const KernelTimeline& Timeline::of(trace::KernelNumber kernel) const {
  static const KernelTimeline none;
  return kernel < kernels_.size() ? kernels_[kernel] : none;
}

bool Timeline::has_room(const KernelTimeline& timeline) const {
  return timeline.spans.size() + kSpansPerLife * timeline.lives.size() <
         kMaxSpans / kernels_.size();
}

void Timeline::started(const trace::Track& warp, trace::Cycle /*cycle*/) {
  warp_slots_[warp.sm][warp.slot] = {};
  if (warp.kernel < kernels_.size()) return;
  kernels_.resize(warp.kernel + 1);
  for (KernelTimeline& timeline : kernels_) {
    while (!timeline.spans.empty() && !has_room(timeline)) {
      timeline.is_cut = true;
      timeline.spans.pop_back();
    }
    timeline.spans.shrink_to_fit();
  }
}

bool Timeline::add(const trace::Track& warp, trace::Cycle from, KernelTimeline::Span span) {
  KernelTimeline& timeline = kernels_[warp.kernel];
  const trace::Cycle end = from + std::max(span.cycles, 1U);
  if (timeline.is_cut || !watch_.shows(from * hot_clocks_per_cycle_, end * hot_clocks_per_cycle_)) {
    return false;
  }
  if (timeline.sm < 0) timeline.sm = int(watch_.sms.empty() ? warp.sm : watch_.sms.front());
  if (timeline.sm != int(warp.sm)) return false;
  timeline.is_cut = !has_room(timeline);
  if (timeline.is_cut) return false;

  int& life = warp_slots_[warp.sm][warp.slot].life;
  if (life < 0) {
    life = int(timeline.lives.size());
    timeline.lives.push_back({warp.slot, warp.grid->id, warp.block, warp.index, from});
  }
  span.life = life;
  timeline.spans.push_back(span);
  return true;
}

void Timeline::waited(const trace::Track& warp, const trace::Wait& wait) {
  add(warp, wait.from,
      {.pc = warp.pc_of(*wait.at),
       .cycles = std::uint32_t(wait.cycles),
       .kind = std::uint8_t(wait.stall),
       .detail = wait.cause == nullptr ? 0 : warp.pc_of(*wait.cause) + 1});
}

void Timeline::issued(const trace::Track& warp, const trace::Event& issue, bool is_paired) {
  const bool is_shown = add(warp, issue.cycle,
                            {.pc = warp.pc_of(*issue.instruction),
                             .cycles = is_paired ? 0U : 1U,
                             .kind = KernelTimeline::kIssue,
                             .detail = issue.lanes});
  if (is_shown && issue.instruction->footprint.writes_anything()) {
    warp_slots_[warp.sm][warp.slot].unfinished.push_back(
        {issue.instruction, kernels_[warp.kernel].spans.size() - 1, issue.cycle});
  }
}

void Timeline::executed(const trace::Track& warp, const trace::Event& event) {
  if (event.kind != trace::Event::Kind::kResult) return;
  std::vector<Unfinished>& unfinished = warp_slots_[warp.sm][warp.slot].unfinished;
  const auto found = std::ranges::find(unfinished, event.instruction, &Unfinished::instruction);
  if (found == unfinished.end()) return;
  std::vector<KernelTimeline::Span>& spans = kernels_[warp.kernel].spans;
  if (found->span < spans.size()) spans[found->span].latency = event.cycle - found->issued_at;
  unfinished.erase(found);
}

}  // namespace warpglass::report
