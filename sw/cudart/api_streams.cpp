// The runtime API: streams and events.
#include "sw/cudart/session.h"

namespace warpglass::cudart {
namespace {

Event& event_of(Context& context, cudaEvent_t handle) {
  const auto found = context.events.find(handle);
  require(found != context.events.end(), cudaErrorInvalidResourceHandle);
  return found->second;
}

// For a call that asks whether it has happened.
const Event& live_event(Context& context, cudaEvent_t handle, const char* call) {
  const Event& event = event_of(context, handle);
  if (const std::shared_ptr<Capture>& capture = event.captured.capture) {
    require(capture->status != cudaStreamCaptureStatusNone);
    capture->spoil(call, "its event was recorded in a capture", cudaErrorCapturedEvent);
  }
  return event;
}

Streams::Tickets awaited(Context& context, cudaEvent_t event, const char* call) {
  const Streams::Ticket ticket = live_event(context, event, call).ticket;
  context.streams.captures.forbid_unsafe(call);
  return {ticket};
}

Streams::Tickets awaited(Context& context, cudaStream_t stream, const char* call) {
  const StreamId id = context.streams.use(stream);
  context.streams.captures.forbid_in(id, call);
  context.streams.captures.forbid_unsafe(call);
  return context.streams.outstanding(id);
}

double seconds_of(Context& context, cudaEvent_t handle) {
  const Event event = live_event(context, handle, "cudaEventElapsedTime");
  require(event.timed && event.seconds, cudaErrorInvalidResourceHandle);
  require(context.streams.finished({event.ticket}) || context.streams.poll({event.ticket}),
          cudaErrorNotReady);
  return *event.seconds;
}

}  // namespace

extern "C" {

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return with_context([&](Context& context) {
    require(flags <= cudaStreamNonBlocking);
    output(stream) = context.streams.create(flags != cudaStreamNonBlocking);
  });
}

// There is one priority, to which any other is clamped.
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int /*priority*/) {
  return cudaStreamCreateWithFlags(stream, flags);
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return with_context([&](Context& context) {
    context.streams.id_of(stream);
    output(priority) = 0;
  });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return with_context([&](Context& context) {
    output(flags) = context.streams.is_blocking(stream) ? cudaStreamDefault : cudaStreamNonBlocking;
  });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return with_context([&](Context& context) { context.streams.destroy(stream); });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return with_context([&](Context& context) {
    context.streams.wait(awaited(context, stream, "cudaStreamSynchronize"));
  });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return with_context([&](Context& context) {
    require(context.streams.poll(awaited(context, stream, "cudaStreamQuery")), cudaErrorNotReady);
  });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return with_context([&](Context& context) {
    require(flags == 0);
    Streams& streams = context.streams;
    const Event& other = event_of(context, event);
    const StreamId id = streams.use(stream);
    if (const std::shared_ptr<Capture>& capture = other.captured.capture) {
      if (id == Streams::kLegacy && capture->status != cudaStreamCaptureStatusNone) {
        capture->spoil("cudaStreamWaitEvent", "the default stream cannot join a capture",
                       cudaErrorStreamCaptureImplicit);
      }
      streams.captures.join(id, streams.is_blocking(stream), other.captured);
    } else if (!streams.captures.holds(id)) {
      streams.enqueue(stream, [] {}, other.ticket);
    } else if (other.ticket != 0) {
      streams.captures.point_of(id).capture->spoil(
          "cudaStreamWaitEvent", "its event was recorded outside the stream's capture",
          cudaErrorStreamCaptureIsolation);
    }
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return with_context([&](Context& context) {
    require(function != nullptr);
    context.streams.enqueue(stream, HostFunction{[=] { function(data); }});
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                                  unsigned flags) {
  return with_context([&](Context& context) {
    require(callback != nullptr && flags == 0);
    context.streams.captures.forbid_in(context.streams.use(stream), "cudaStreamAddCallback");
    const auto call = [=](cudaError_t status) { callback(stream, status, data); };
    context.streams.enqueue(stream, HostFunction{[=] { call(cudaSuccess); }, call});
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return with_context([&](Context& context) {
    require(flags <= (cudaEventBlockingSync | cudaEventDisableTiming));
    output(event) = reinterpret_cast<cudaEvent_t>(++context.handles_created);
    context.events[*event] = {.timed = (flags & cudaEventDisableTiming) == 0};
  });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return with_context([&](Context& context) {
    require(context.events.erase(event) != 0, cudaErrorInvalidResourceHandle);
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return with_context([&](Context& context) {
    Event recorded = {.timed = event_of(context, event).timed,
                      .captured = context.streams.captures.point_of(context.streams.use(stream))};
    if (!recorded.captured.capture) {
      recorded.seconds = std::make_shared<double>();
      recorded.ticket = context.streams.enqueue(
          stream, [&context, seconds = recorded.seconds] { *seconds = context.device->seconds(); });
    }
    event_of(context, event) = recorded;
  });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  if (flags == cudaEventRecordDefault) return cudaEventRecord(event, stream);
  return Session::call([](Session&) { throw Failure{cudaErrorNotSupported}; });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return with_context([&](Context& context) {
    context.streams.wait(awaited(context, event, "cudaEventSynchronize"));
  });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return with_context([&](Context& context) {
    require(context.streams.poll(awaited(context, event, "cudaEventQuery")), cudaErrorNotReady);
  });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return with_context([&](Context& context) {
    const double start_seconds = seconds_of(context, start);
    output(milliseconds) = float((seconds_of(context, end) - start_seconds) * 1000);
  });
}

}  // extern "C"
}  // namespace warpglass::cudart
