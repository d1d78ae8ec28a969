// The runtime API: streams and events.
#include "sw/cudart/session.h"

namespace warpglass::cudart {
namespace {

Event& event_of(Context& context, cudaEvent_t handle) {
  const auto found = context.events.find(handle);
  require(found != context.events.end(), cudaErrorInvalidResourceHandle);
  return found->second;
}

double seconds_of(Context& context, cudaEvent_t handle) {
  const Event& event = event_of(context, handle);
  require(event.timed && event.seconds, cudaErrorInvalidResourceHandle);
  require(context.streams.poll({event.ticket}), cudaErrorNotReady);
  return *event.seconds;
}

// What kernels printed comes before what the function prints.
void enqueue_on_host(Context& context, cudaStream_t stream, const Streams::Action& function) {
  context.streams.enqueue(stream, Streams::HostFunction{[&context, function] {
                            context.flush_output();
                            function();
                          }});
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
    context.streams.require_live(stream);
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
  return with_context(
      [&](Context& context) { context.streams.wait(context.streams.outstanding(stream)); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return with_context([&](Context& context) {
    require(context.streams.poll(context.streams.outstanding(stream)), cudaErrorNotReady);
  });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return with_context([&](Context& context) {
    require(flags == 0);
    const Event& awaited = event_of(context, event);
    if (const Streams::Capture capture = awaited.capture.lock(); context.streams.is_open(capture)) {
      context.streams.begin_capture(stream, capture);
    } else {
      require(!context.streams.capture_of(stream) || context.streams.finished({awaited.ticket}),
              cudaErrorStreamCaptureIsolation);
      context.streams.enqueue(stream, [] {}, awaited.ticket);
    }
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return with_context([&](Context& context) {
    require(function != nullptr);
    enqueue_on_host(context, stream, [=] { function(data); });
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                                  unsigned flags) {
  return with_context([&](Context& context) {
    require(callback != nullptr && flags == 0);
    enqueue_on_host(context, stream, [=] { callback(stream, cudaSuccess, data); });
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
    Event& recorded = event_of(context, event);
    recorded = {.timed = recorded.timed, .capture = context.streams.capture_of(stream)};
    if (!recorded.capture.expired()) return;
    const auto seconds = std::make_shared<double>();
    recorded.ticket = context.streams.enqueue(
        stream, [&context, seconds] { *seconds = context.device->seconds(); });
    recorded.seconds = seconds;
  });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  if (flags == cudaEventRecordDefault) return cudaEventRecord(event, stream);
  return Session::call([](Session&) { throw Failure{cudaErrorNotSupported}; });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return with_context(
      [&](Context& context) { context.streams.wait({event_of(context, event).ticket}); });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return with_context([&](Context& context) {
    require(context.streams.poll({event_of(context, event).ticket}), cudaErrorNotReady);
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
