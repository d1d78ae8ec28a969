// The crossbar between the SMs and the L2 slices, on the core clock. Requests and responses cross
// separate switches, so neither can block the other. A slice sees its own addresses.
#pragma once

#include <deque>
#include <systemc>
#include <tlm>

#include "base/support/counters.h"
#include "sc_models/memory/address_map.h"
#include "sc_models/memory/switch.h"
#include "sc_models/memory/tlb.h"

namespace warpglass::memory {

class Crossbar : public sc_core::sc_module {
 public:
  sc_core::sc_vector<tlm::tlm_target_socket<>> from_sms;
  sc_core::sc_vector<tlm::tlm_initiator_socket<>> to_slices;

  Crossbar(const sc_core::sc_module_name& name, const Config& config, unsigned sms,
           unsigned graphics_sockets);

  // Untimed, for bytes that lie in one line.
  void debug(tlm::tlm_command command, std::uint64_t address, std::span<std::uint8_t> bytes);

  void report(trace::Counters& counters) const;
  void log_to(trace::TransferLog& log);

 private:
  Time route_request(unsigned sm, Payload& payload, Time time);
  unsigned flits(unsigned bytes) const;

  AddressMap map_;
  Tlb tlb_;
  unsigned port_bytes_;
  bool sms_have_fewer_ports_;  // than the slices
  Switch requests_, responses_;
  std::deque<Target> sms_;
  std::deque<Initiator> slices_;
};

}  // namespace warpglass::memory
