// The dispatch unit of the `model` engine: the golden scheduler behind the SM's interface.
#pragma once

#include "tb/golden/scheduler.h"
#include "tb/pins/dispatch_unit.h"

namespace warpglass::units {

class DispatchTwin final : public DispatchUnit {
 public:
  explicit DispatchTwin(const isa::DispatchShape& shape) : scheduler_(shape) {}

  void offer(unsigned warp, std::span<const isa::Offer> window, bool is_new) override {
    scheduler_.offer(warp, window, is_new);
  }
  void release(unsigned warp, const isa::Footprint& footprint) override {
    scheduler_.release(warp, footprint);
  }
  std::span<const isa::Issue> clock(unsigned stalled_ports) override {
    return scheduler_.clock(stalled_ports);
  }
  bool idle() const override { return scheduler_.idle(); }

 private:
  golden::Scheduler scheduler_;
};

}  // namespace warpglass::units
