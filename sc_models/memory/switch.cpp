// Port timing and back-pressure of a switch.
#include "sc_models/memory/switch.h"

#include <algorithm>
#include <utility>

namespace warpglass::memory {

Switch::Switch(const char* name, Time period, unsigned queue_entries)
    : period_(period), queue_entries_(queue_entries), alarm_(name, [this] { run(); }) {}

void Switch::connect(const Side& senders, const Side& receivers) {
  for (unsigned i = 0; i < senders.endpoints.size(); ++i) {
    senders_.push_back({senders.endpoints[i], senders.ports[i]});
  }
  for (unsigned i = 0; i < receivers.endpoints.size(); ++i) {
    receivers_.push_back({receivers.endpoints[i], receivers.ports[i]});
  }
  input_free_.resize(std::ranges::max(senders.ports) + 1);
  outputs_.resize(std::ranges::max(receivers.ports) + 1);
}

Time Switch::accept(const Parcel& parcel, Time time) {
  Sender& sender = senders_[parcel.from];
  if (sender.queued < queue_entries_) return enter(parcel, time);
  sender.stalled = parcel;
  sender.stalled_at = time;
  ++stalls_;
  return kNever;
}

// Returns the time at which the last flit has left the sender.
Time Switch::enter(const Parcel& parcel, Time time) {
  Sender& sender = senders_[parcel.from];
  Time& free = input_free_[sender.port];
  const Time start = time <= free ? free : next_edge(time, period_) * period_;
  free = start + parcel.flits * period_;
  ++sender.queued;
  flits_ += parcel.flits;
  note(senders_log_, parcel, start);

  const unsigned port = receivers_[parcel.to].port;
  outputs_[port].queue.push(start + period_, parcel);
  schedule(port);
  return free;
}

void Switch::note(trace::TransferLog* log, const Parcel& parcel, Time start) const {
  if (log == nullptr) return;
  log->add(kind_, parcel.flits, L2Extension::of(*parcel.payload).kernel, start,
           start + parcel.flits * period_);
}

void Switch::receiver_ready(unsigned to) {
  const unsigned port = receivers_[to].port;
  if (outputs_[port].due == kNever) schedule(port);
}

void Switch::schedule(unsigned port) {
  Output& output = outputs_[port];
  if (output.queue.empty()) return;
  output.due = std::max(output.queue.next_time(), output.free);
  if (!std::exchange(output.listed, true)) active_.push_back(port);
  alarm_.set(output.due);
}

void Switch::run() {
  const Time now = time_now();
  Time next = kNever;
  for (std::size_t i = 0; i < active_.size();) {
    Output& output = outputs_[active_[i]];
    if (output.due <= now) forward(output, now);
    if (output.due != kNever) {
      if (output.due == now + period_) prefetch(*output.queue.front().payload);
      next = std::min(next, output.due);
      ++i;
    } else {
      output.listed = false;
      active_[i] = active_.back();
      active_.pop_back();
    }
  }
  alarm_.set(next);
}

void Switch::forward(Output& output, Time now) {
  Endpoint& receiver = *receivers_[output.queue.front().to].endpoint;
  if (!receiver.ready()) {
    output.due = kNever;
    return;
  }
  const Parcel parcel = output.queue.pop();
  const Time duration = parcel.flits * period_;
  note(receivers_log_, parcel, now);
  receiver.send(*parcel.payload, now + duration);
  // A slow receiver paces the port: a packet like this one would arrive just as it is free.
  output.free = std::max(now + 2 * duration, receiver.last_end()) - duration;
  output.due = std::max(output.queue.next_time(), output.free);

  Sender& sender = senders_[parcel.from];
  --sender.queued;
  if (const Time time = std::exchange(sender.stalled_at, kNever); time != kNever) {
    sender.endpoint->release(enter(sender.stalled, std::max(time, now)));
  }
}

}  // namespace warpglass::memory
