// One direction of the crossbar. A packet takes its sender's port for a clock a flit, queues for
// its receiver's port, and takes that for as long. Queues are at the outputs, so a busy receiver
// holds up no other until a sender's share of the buffer is full.
#pragma once

#include <cstdint>
#include <vector>

#include "sc_models/memory/protocol.h"
#include "sc_models/trace/transfer.h"

namespace warpglass::memory {

class Switch {
 public:
  struct Side {
    std::vector<Endpoint*> endpoints;
    std::vector<unsigned> ports;  // of each endpoint; several may share one
  };
  struct Parcel {
    Payload* payload;
    unsigned from, to, flits;
  };

  Switch(const char* name, Time period, unsigned queue_entries);
  void connect(const Side& senders, const Side& receivers);

  // As Endpoint::Handlers, for a sender and for a receiver.
  Time accept(const Parcel& parcel, Time time);
  void receiver_ready(unsigned to);

  // Each packet is logged as it takes its sender's port, or else its receiver's.
  void log_to(trace::TransferLog& log, trace::Transfer::Kind kind, bool at_sender) {
    (at_sender ? senders_log_ : receivers_log_) = &log;
    kind_ = kind;
  }

  std::uint64_t flits() const { return flits_; }
  std::uint64_t stalls() const { return stalls_; }

 private:
  struct Sender {
    Endpoint* endpoint;
    unsigned port;
    unsigned queued = 0;
    Parcel stalled{};
    Time stalled_at = kNever;
  };
  struct Receiver {
    Endpoint* endpoint;
    unsigned port;
  };
  struct Output {
    Time due = kNever;  // kNever while it is empty or blocked
    Time free = 0;
    bool listed = false;
    TimedQueue<Parcel> queue;
  };

  Time enter(const Parcel& parcel, Time time);
  void note(trace::TransferLog* log, const Parcel& parcel, Time start) const;
  void schedule(unsigned port);
  void run();
  void forward(Output& output, Time now);

  Time period_;
  unsigned queue_entries_;
  std::vector<Sender> senders_;
  std::vector<Receiver> receivers_;
  std::vector<Time> input_free_;
  std::vector<Output> outputs_;
  std::vector<unsigned> active_;  // outputs that may be due
  Alarm alarm_;
  std::uint64_t flits_ = 0, stalls_ = 0;
  trace::TransferLog *senders_log_ = nullptr, *receivers_log_ = nullptr;
  trace::Transfer::Kind kind_{};
};

}  // namespace warpglass::memory
