// The dispatch unit of the `model` engine: the golden scheduler behind the SM's interface.
#pragma once

#include "tb/golden/scheduler.h"
#include "tb/pins/dispatch_unit.h"

namespace warpglass::units {

class DispatchTwin final : public DispatchUnit {
 public:
  explicit DispatchTwin(const isa::DispatchShape& shape) : scheduler_(shape) {}

  bool decode(unsigned warp, std::span<const isa::Predecoded> instructions, bool is_new) override {
    return scheduler_.decode(warp, instructions, is_new);
  }
  void release(unsigned warp, const isa::Footprint& footprint, isa::Released what) override {
    scheduler_.release(warp, footprint, what);
  }
  std::span<const isa::Issue> clock(unsigned stalled_ports) override {
    return scheduler_.clock(stalled_ports);
  }
  bool idle() const override { return scheduler_.idle(); }

 private:
  golden::Scheduler scheduler_;
};

}  // namespace warpglass::units
