#include "sc_models/trace/log.h"

#include "tb/golden/block.h"

namespace warpglass::trace {

Event& Log::append(Event::Kind kind, const simt::Warp& warp, Cycle now,
                   const simt::Decoded* instruction, isa::LaneMask lanes) {
  Event& event = events_.all.emplace_back();
  event.cycle = now;
  event.instruction = instruction;
  event.lanes = lanes;
  event.kind = kind;
  event.slot = warp.seat().slot;
  return event;
}

void Log::start(const simt::Warp& warp, Cycle now) {
  append(Event::Kind::kStart, warp, now, nullptr, warp.flow().live());
  events_.starts.push_back({&warp.grid(), &warp, warp.block().coordinates(), warp.index()});
}

void Log::issue(const simt::Warp& warp, Cycle now, Event::Port port) {
  append(Event::Kind::kIssue, warp, now, &warp.next(), warp.flow().active()).port = port;
}

}  // namespace warpglass::trace
