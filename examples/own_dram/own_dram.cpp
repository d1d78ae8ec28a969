// A DRAM channel of your own, as a standard TLM-2.0 target. Copy it, change it, and run any
// program:
//
//   warpglass run --plugin own_dram.cpp saxpy.cu
//
// This one has no banks or rows. It takes a request whenever its data bus is free, and answers a
// fixed time later. A protocol checker watches its socket, and stops the run at a broken rule.
#include <tlm_utils/peq_with_get.h>
#include <tlm_utils/simple_target_socket.h>

#include "base/simt/sparse_memory.h"
#include "sc_models/memory/plugin.h"

namespace {

using sc_core::SC_NS;
using sc_core::sc_time;
using Payload = tlm::tlm_generic_payload;

constexpr double kLatencyNs = 100, kBytesPerNs = 16;

class PipelinedDram : public sc_core::sc_module {
 public:
  tlm_utils::simple_target_socket<PipelinedDram> socket{"socket"};

  SC_HAS_PROCESS(PipelinedDram);
  PipelinedDram(const sc_core::sc_module_name& name, std::uint64_t bytes)
      : sc_module(name), cells_(bytes) {
    socket.register_nb_transport_fw(this, &PipelinedDram::nb_transport_fw);
    socket.register_transport_dbg(this, &PipelinedDram::access);  // the host's copies
    SC_METHOD(respond);
    sensitive << due_.get_event() << response_ended_;
    dont_initialize();
  }

 private:
  tlm::tlm_sync_enum nb_transport_fw(Payload& payload, tlm::tlm_phase& phase, sc_time& delay) {
    if (phase == tlm::END_RESP) {
      responding_ = false;
      response_ended_.notify(delay);
      return tlm::TLM_COMPLETED;
    }
    // A late END_REQ is the back-pressure: the next request cannot begin before it.
    const sc_time& now = sc_core::sc_time_stamp();
    bus_free_ =
        std::max(bus_free_, now + delay) + sc_time(payload.get_data_length() / kBytesPerNs, SC_NS);
    delay = bus_free_ - now;
    due_.notify(payload, delay + sc_time(kLatencyNs, SC_NS));
    phase = tlm::END_REQ;
    return tlm::TLM_UPDATED;
  }

  // One response at a time, too.
  void respond() {
    while (Payload* payload = responding_ ? nullptr : due_.get_next_transaction()) {
      access(*payload);
      tlm::tlm_phase phase = tlm::BEGIN_RESP;
      sc_time delay;
      responding_ = socket->nb_transport_bw(*payload, phase, delay) == tlm::TLM_ACCEPTED;
    }
  }

  unsigned access(Payload& payload) {
    std::uint8_t* cells = cells_.at(payload.get_address());
    std::uint8_t* data = payload.get_data_ptr();
    const std::uint8_t* enables = payload.get_byte_enable_ptr();
    for (unsigned i = 0; i < payload.get_data_length(); ++i) {
      if (enables != nullptr && enables[i % payload.get_byte_enable_length()] == 0) continue;
      if (payload.is_read()) data[i] = cells[i];
      if (payload.is_write()) cells[i] = data[i];
    }
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
    return payload.get_data_length();
  }

  warpglass::simt::SparseMemory cells_;
  tlm_utils::peq_with_get<Payload> due_{"due"};
  sc_core::sc_event response_ended_;
  sc_time bus_free_;
  bool responding_ = false;
};

}  // namespace

sc_core::sc_module* warpglass_make_dram(const char* name, std::uint64_t bytes,
                                        tlm::tlm_initiator_socket<>& from) {
  auto* dram = new PipelinedDram(name, bytes);
  from.bind(dram->socket);
  return dram;
}
