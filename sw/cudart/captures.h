// Stream capture: which streams are recording into a graph, and what is forbidden meanwhile.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <thread>

#include "sw/cudart/work.h"

namespace warpglass::cudart {

struct Capture {
  StreamId origin;
  cudaStreamCaptureMode mode;
  std::thread::id thread = std::this_thread::get_id();
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusActive;  // None once it has ended
  Graph graph;

  // As CUDA does with a forbidden call: the capture can then only be ended, and gives no graph.
  [[noreturn]] void spoil(const std::string& what, const std::string& why, cudaError_t code);
};

// How far a stream, or an event that was recorded in it, has come.
struct CapturePoint {
  std::shared_ptr<Capture> capture;
  std::set<cudaGraphNode_t> last;
};

// Functions throw Failure with the code that CUDA gives.
class Captures {
 public:
  // What this thread lets pass in forbid_unsafe().
  static inline thread_local cudaStreamCaptureMode thread_mode = cudaStreamCaptureModeGlobal;

  void begin(StreamId stream, bool blocking, cudaStreamCaptureMode mode);
  Graph end(StreamId stream);
  void forget(StreamId stream);  // which is destroyed

  cudaStreamCaptureStatus status(StreamId stream) const;
  bool holds(StreamId stream) const { return members_.contains(stream); }
  bool holds_blocking() const;

  void add(StreamId stream, Work work);
  CapturePoint point_of(StreamId stream);  // empty if it is not being captured
  // The stream waits for an event, and is captured too from then on.
  void join(StreamId stream, bool blocking, const CapturePoint& point);

  // Each spoils the captures that the call `what` conflicts with, if there are any.
  void forbid_in(StreamId stream, const char* what);
  void forbid_legacy_stream();
  void forbid_all(const char* what);
  void forbid_unsafe(const char* what);  // as their modes say

 private:
  struct Member : CapturePoint {
    bool blocking;
  };

  Member& active(StreamId stream);
  void close(Capture& capture);
  void forbid(const std::function<bool(const Member&)>& conflicts, const char* what,
              const char* why, cudaError_t code);

  std::map<StreamId, Member> members_;
};

}  // namespace warpglass::cudart
