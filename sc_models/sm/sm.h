// A streaming multiprocessor: the SystemC shell, with its TLM socket, around the model or RTL.
#pragma once

#include <memory>

#include "sc_models/memory/link_port.h"
#include "sc_models/sm/processor.h"

namespace warpglass::sm {

class Sm : public sc_core::sc_module {
 public:
  // `period` is the scheduler clock's.
  Sm(const sc_core::sc_module_name& name, const Context& context, unsigned index,
     const sc_core::sc_time& period);

  tlm::tlm_initiator_socket<>& socket() { return port_.socket; }
  Processor& core() { return *core_; }
  bool is_rtl() const { return is_rtl_; }
  memory::Link& link() { return port_.link(); }

  // A quantum is open(), then run() if it is due, then close().
  void open() {
    if (port_.deliver()) core_->wake_at(port_.link().next_reply());
  }
  // Runs that quantum, and then as many as end by `limit`. It stops sooner if the chip has to see
  // its outbox, or might find it idle. Returns the cycle that it has reached.
  Cycle run(Cycle begin, Cycle end, Cycle limit) {
    const Cycle quantum = end - begin;
    core_->run(begin, end);
    for (; end + quantum <= limit && core_->outbox().empty() && !core_->blocks().empty();
         end += quantum) {
      port_.hold_until(end);
      core_->run(end, end + quantum);
    }
    return end;
  }
  void close() { port_.drain(); }
  memory::LinkPort& port() { return port_; }

 private:
  memory::LinkPort port_;
  const bool is_rtl_;
  const std::unique_ptr<Processor> core_;  // another thread's
};

}  // namespace warpglass::sm
