// One DRAM channel as a TLM-2.0 target, on the DRAM clock.
//
// The controller runs a little behind simulated time, and issues many commands at each wake-up. The
// fixed delay that every response takes hides that lag.
#pragma once

#include <systemc>
#include <tlm>

#include "base/simt/sparse_memory.h"
#include "base/support/counters.h"
#include "sc_models/memory/dram_controller.h"
#include "sc_models/memory/protocol.h"
#include "sc_models/trace/transfer.h"

namespace warpglass::memory {

class DramChannel : public sc_core::sc_module {
 public:
  tlm::tlm_target_socket<> socket{"socket"};

  DramChannel(const sc_core::sc_module_name& name, const Config& config, std::uint64_t bytes);

  void report(trace::Counters& counters) const;
  // The DRAM clocks that those counts cover.
  std::uint64_t counted_clocks() const;
  void log_to(trace::TransferLog& log);

 private:
  Time receive(Payload& payload, Time time);
  void enqueue(Payload& payload, Time time);
  void run();
  void complete(Payload& payload, DramController::Clock end);

  Config::Dram config_;
  Time period_;
  unsigned lag_when_full_;  // in DRAM clocks
  simt::SparseMemory cells_;
  DramController controller_;
  Target port_;
  Alarm alarm_;
  Payload* stalled_ = nullptr;
  Time stalled_at_ = 0, last_run_ = 0;
};

}  // namespace warpglass::memory
