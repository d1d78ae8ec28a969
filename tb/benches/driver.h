// The driver and monitor of a datapath bench: it clocks one unit, feeds it jobs, and hands each job
// on as its result leaves the pipeline.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "tb/benches/bench.h"
#include "tb/pins/execution_unit.h"
#include "tb/waves/waves.h"

namespace warpglass::benches {

class Driver {
 public:
  using Monitor = std::function<void(const units::Job&)>;

  // Counts its clocks in `result`, and tells them to the `waves`, if there are any.
  Driver(isa::Unit kind, std::unique_ptr<units::ExecutionUnit> unit, units::Waves* waves,
         Result& result, Monitor monitor);

  units::ExecutionUnit& unit() { return *unit_; }

  // Clocks until the job has entered, so the next one follows it back to back.
  void issue(const units::Job& job);

  // Clocks with nothing to do: bubbles.
  void idle(unsigned clocks);

  // Clocks until the last job has left.
  void drain() { idle(unit_->depth() - 1); }

 private:
  void clock();

  isa::Unit kind_;
  std::unique_ptr<units::ExecutionUnit> unit_;
  units::Waves* waves_;
  Result& result_;
  Monitor monitor_;
  std::vector<units::Job> in_flight_;  // a ring
  std::size_t issued_ = 0;
};

}  // namespace warpglass::benches
