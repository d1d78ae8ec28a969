// Joins an SM's link to a TLM-2.0 socket.
//
// At the start of each quantum the owner calls deliver(), steps the SM through the quantum, and
// calls drain(). Between the two the SM may run on any thread. So it may, too, between the halves
// of drain(), collect() and send().
#pragma once

#include <memory>
#include <systemc>
#include <tlm>

#include "sc_models/memory/config.h"
#include "sc_models/memory/link.h"

namespace warpglass::memory {

class LinkPort : public sc_core::sc_module {
 public:
  tlm::tlm_initiator_socket<> socket{"socket"};

  // `period` is the scheduler clock's: cycle n is at time n * period.
  LinkPort(const sc_core::sc_module_name& name, const Config& config,
           const sc_core::sc_time& period);
  ~LinkPort() override;

  Link& link() { return link_; }

  // Shows the SM the replies that have arrived. True if there were any.
  bool deliver() {
    const bool any = !arrived_.empty();
    while (!arrived_.empty()) {
      const Arrival arrival = arrived_.pop();
      link_.reply(*arrival.packet, arrival.cycle);
    }
    return any;
  }

  // Sends the SM's new requests, each at its stamped time.
  void drain() {
    collect();
    send();
  }

  // Takes the requests from the link. Those that were taken before must have been sent.
  bool collect() {
    if (link_.requests().empty()) return false;
    std::swap(collected_, link_.requests());
    return true;
  }
  void send();

  // For an SM that runs ahead: its requests so far are set aside until `cycle`, when collect_held()
  // takes them.
  void hold_until(Cycle cycle);
  bool collect_held(Cycle now);

 private:
  struct Arrival {
    Packet* packet;
    Cycle cycle;
  };
  struct Held {
    Cycle until, stamp;
    Packet* packet;
  };
  class Transport;

  Link link_;
  Ring<Held> held_;
  // Used while the SM runs, and so kept off the host's cache lines that hold the link.
  alignas(64) Ring<Arrival> arrived_;
  TimedQueue<Packet*> collected_;
  std::unique_ptr<Transport> transport_;
};

}  // namespace warpglass::memory
