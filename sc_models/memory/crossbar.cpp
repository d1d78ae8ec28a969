// Routes payloads, and counts their flits.
#include "sc_models/memory/crossbar.h"

#include <algorithm>

#include "sc_models/memory/simulation.h"

namespace warpglass::memory {

Crossbar::Crossbar(const sc_core::sc_module_name& name, const Config& config, unsigned sms,
                   unsigned graphics_sockets)
    : sc_module(name),
      from_sms("from_sm", sms + graphics_sockets),
      to_slices("to_slice", config.l2.slices),
      map_(config),
      tlb_(config.tlb, from_sms.size(), period_of(config.core_mhz).value()),
      port_bytes_(config.crossbar.port_bytes),
      sms_have_fewer_ports_((sms - 1) / config.crossbar.sms_per_port + 1 < config.l2.slices),
      requests_("requests", period_of(config.core_mhz).value(), config.crossbar.queue_entries),
      responses_("responses", period_of(config.core_mhz).value(), config.crossbar.queue_entries) {
  Switch::Side sm_side, slice_side;
  for (unsigned sm = 0; sm < from_sms.size(); ++sm) {
    sm_side.ports.push_back(sm < 2 * sms ? sm % sms / config.crossbar.sms_per_port : sm - sms);
    const Endpoint::Handlers handlers{
        [this, sm](Payload& payload, Time time) { return route_request(sm, payload, time); },
        [this, sm] { responses_.receiver_ready(sm); }};
    sm_side.endpoints.push_back(&sms_.emplace_back(from_sms[sm], config.memory_bytes(), handlers,
                                                   std::bind_front(&Crossbar::debug, this)));
  }
  for (unsigned slice = 0; slice < config.l2.slices; ++slice) {
    const Endpoint::Handlers handlers{
        [this, slice](Payload& payload, Time time) {
          const L2Extension& route = L2Extension::of(payload);
          return responses_.accept({&payload, slice, route.sm, route.response_flits}, time);
        },
        [this, slice] { requests_.receiver_ready(slice); }};
    slice_side.ports.push_back(slice);
    slice_side.endpoints.push_back(&slices_.emplace_back(to_slices[slice], handlers));
  }
  requests_.connect(sm_side, slice_side);
  responses_.connect(slice_side, sm_side);
}

// Data moves in whole sectors. An address or an acknowledgement alone takes one flit.
Time Crossbar::route_request(unsigned sm, Payload& payload, Time time) {
  unsigned out = 0, back = 0;
  if (const AtomicBatch* atomics = atomics_of(payload)) {
    out = atomics->operand_bytes();
    back = atomics->result_bytes();
  } else {
    (payload.is_read() ? back : out) = count_sectors(bytes_of(payload).sectors()) * kSectorBytes;
  }
  L2Extension& route = L2Extension::of(payload);
  route.sm = sm;
  route.response_flits = flits(back);
  route.address = payload.get_address();
  // Code and constants have translations of their own, which a launch sets up.
  route.late = route.is_read_only ? 0 : tlb_.delay(sm, route.address, time);

  const AddressMap::Place place = map_.in_slice(payload.get_address());
  payload.set_address(place.address);
  return requests_.accept({&payload, sm, place.slice, flits(out)}, time);
}

unsigned Crossbar::flits(unsigned bytes) const {
  return std::max(1U, (bytes + port_bytes_ - 1) >> std::countr_zero(port_bytes_));
}

void Crossbar::debug(tlm::tlm_command command, std::uint64_t address,
                     std::span<std::uint8_t> bytes) {
  const AddressMap::Place place = map_.in_slice(address);
  slices_[place.slice].debug(command, place.address, bytes);
}

void Crossbar::log_to(trace::TransferLog& log) {
  requests_.log_to(log, trace::Transfer::kRequest, sms_have_fewer_ports_);
  responses_.log_to(log, trace::Transfer::kResponse, !sms_have_fewer_ports_);
}

void Crossbar::report(trace::Counters& counters) const {
  counters["crossbar.request_flits"] += requests_.flits();
  counters["crossbar.response_flits"] += responses_.flits();
  counters["tlb.sm_misses"] += tlb_.counts().sm_misses;
  counters["tlb.walks"] += tlb_.counts().walks;
  counters["crossbar.stalls"] += requests_.stalls() + responses_.stalls();
}

}  // namespace warpglass::memory
