// The events that take some work to describe. None of this runs unless a sink is watching.
#include "sc_models/sm/access_cost.h"
#include "sc_models/sm/core.h"

namespace warpglass::sm {

void Core::log_issue(const simt::Warp& warp, unsigned port) {
  const unsigned stalled = memory_port_is_full() ? 1U << ports_.index(Port::kMemory) : 0;
  isa::Predecoded needs;
  ports_.predecode(warp.next(), warp.flow().pc() == 0, needs);
  log().issue(warp, now_, {std::uint8_t(port), needs.hold, needs.exclusive, std::uint8_t(stalled)});
}

void Core::log_transfer(const Transfer& transfer) {
  trace::AccessCost& cost = log()
                                .append(Happened::kResult, *transfer.owner, now_ + kCheck,
                                        transfer.instruction, transfer.lanes)
                                .cost;
  if (!transfer.is_shuffle) cost = cost_of(transfer.access, transfer.shared_passes, banks_);
  cost.busy_clocks = float(transfer.busy_clocks);
}

void Core::log_lookup(const simt::TextureAccess& access) {
  log()
      .append(Happened::kResult, access.warp(), now_ + kCheck, &access.instruction(),
              access.lanes())
      .cost.busy_clocks = float(texture_.finished_cycles() * config_.hot_clocks_per_cycle);
}

}  // namespace warpglass::sm
