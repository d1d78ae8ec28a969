#include "sw/cudart/captures.h"

#include <algorithm>
#include <utility>

namespace warpglass::cudart {

void Capture::spoil(const std::string& what, const std::string& why, cudaError_t code) {
  status = cudaStreamCaptureStatusInvalidated;
  refuse(what, why, code);
}

void Captures::begin(StreamId stream, bool blocking, cudaStreamCaptureMode mode) {
  require(unsigned(mode) <= cudaStreamCaptureModeRelaxed);
  require(!holds(stream), cudaErrorIllegalState);
  members_[stream] = {{std::make_shared<Capture>(Capture{stream, mode})}, blocking};
}

Graph Captures::end(StreamId stream) {
  require(holds(stream), cudaErrorIllegalState);
  const CapturePoint point = members_.at(stream);
  Capture& capture = *point.capture;
  constexpr const char* kCall = "cudaStreamEndCapture";
  if (capture.origin != stream) {
    capture.spoil(kCall, "the capture began in another stream", cudaErrorStreamCaptureUnmatched);
  }
  const bool is_whole = capture.status == cudaStreamCaptureStatusActive;
  Graph graph = std::exchange(capture.graph, {});
  close(capture);
  if (capture.mode != cudaStreamCaptureModeRelaxed &&
      capture.thread != std::this_thread::get_id()) {
    refuse(kCall, "another thread began the capture", cudaErrorStreamCaptureWrongThread);
  }
  require(is_whole, cudaErrorStreamCaptureInvalidated);

  std::set<cudaGraphNode_t> awaited = point.last;
  for (const auto& [handle, node] : graph) awaited.insert(node.after.begin(), node.after.end());
  if (awaited.size() != graph.size()) {
    refuse(kCall, "the first stream must wait for an event after the other streams' work",
           cudaErrorStreamCaptureUnjoined);
  }
  return graph;
}

void Captures::close(Capture& capture) {
  capture.status = cudaStreamCaptureStatusNone;
  std::erase_if(members_,
                [&](const auto& entry) { return entry.second.capture.get() == &capture; });
}

void Captures::forget(StreamId stream) {
  const auto member = members_.extract(stream);
  if (member && member.mapped().capture->origin == stream) close(*member.mapped().capture);
}

cudaStreamCaptureStatus Captures::status(StreamId stream) const {
  return holds(stream) ? members_.at(stream).capture->status : cudaStreamCaptureStatusNone;
}

bool Captures::holds_blocking() const {
  return std::ranges::any_of(members_, [](const auto& entry) { return entry.second.blocking; });
}

Captures::Member& Captures::active(StreamId stream) {
  require(status(stream) == cudaStreamCaptureStatusActive, cudaErrorStreamCaptureInvalidated);
  return members_.at(stream);
}

void Captures::add(StreamId stream, Work work) {
  Member& member = active(stream);
  member.last = {
      append(member.capture->graph, {{std::move(work)}, {member.last.begin(), member.last.end()}})};
}

CapturePoint Captures::point_of(StreamId stream) {
  return holds(stream) ? active(stream) : CapturePoint{};
}

void Captures::join(StreamId stream, bool blocking, const CapturePoint& point) {
  require(point.capture->status != cudaStreamCaptureStatusNone);
  members_.try_emplace(stream, Member{{point.capture}, blocking});
  Member& member = active(stream);
  if (member.capture != point.capture) {
    point.capture->status = cudaStreamCaptureStatusInvalidated;
    member.capture->spoil("cudaStreamWaitEvent", "the event belongs to another capture",
                          cudaErrorStreamCaptureMerge);
  }
  member.last.insert(point.last.begin(), point.last.end());
}

void Captures::forbid(const std::function<bool(const Member&)>& conflicts, const char* what,
                      const char* why, cudaError_t code) {
  bool any = false;
  for (const auto& [stream, member] : members_) {
    if (!conflicts(member)) continue;
    member.capture->status = cudaStreamCaptureStatusInvalidated;
    any = true;
  }
  if (any) refuse(what, why, code);
}

void Captures::forbid_in(StreamId stream, const char* what) {
  if (!holds(stream)) return;
  active(stream).capture->spoil(what, "its stream is being captured",
                                cudaErrorStreamCaptureUnsupported);
}

void Captures::forbid_legacy_stream() {
  forbid(&Member::blocking, "a use of the default stream",
         "it would wait for a stream that is being captured", cudaErrorStreamCaptureImplicit);
}

void Captures::forbid_all(const char* what) {
  forbid([](const Member&) { return true; }, what, "a stream is being captured",
         cudaErrorStreamCaptureUnsupported);
}

void Captures::forbid_unsafe(const char* what) {
  if (thread_mode == cudaStreamCaptureModeRelaxed) return;
  const auto conflicts = [](const Member& member) {
    const Capture& capture = *member.capture;
    return capture.thread == std::this_thread::get_id()
               ? capture.mode != cudaStreamCaptureModeRelaxed
               : capture.mode == cudaStreamCaptureModeGlobal && thread_mode == capture.mode;
  };
  forbid(conflicts, what, "a stream is being captured, and not in cudaStreamCaptureModeRelaxed",
         cudaErrorStreamCaptureUnsupported);
}

}  // namespace warpglass::cudart
