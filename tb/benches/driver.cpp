#include "tb/benches/driver.h"

#include <algorithm>
#include <utility>

#include "tb/pins/lane_ports.h"

namespace warpglass::benches {

Driver::Driver(isa::Unit kind, std::unique_ptr<units::ExecutionUnit> unit, units::Waves* waves,
               Result& result, Monitor monitor)
    : kind_(kind),
      unit_(std::move(unit)),
      waves_(waves),
      result_(result),
      monitor_(std::move(monitor)),
      in_flight_(unit_->depth()) {}

void Driver::issue(const units::Job& job) {
  units::Job& entering = in_flight_[issued_++ % in_flight_.size()] = job;
  // Drive every word of every port, those that the operation must ignore included.
  if (kind_ != isa::Unit::kTensor) entering.widths.sources = units::lane_words(kind_).sources;
  result_.unit.store(kind_, std::memory_order_relaxed);
  unit_->start(entering);
  idle(std::min(unit_->beats(job.operation), job.beat_limit));
}

void Driver::idle(unsigned clocks) {
  for (; clocks > 0; --clocks) clock();
}

void Driver::clock() {
  if (waves_ != nullptr) waves_->set_cycle(result_.cycles);
  const units::Exit exit = unit_->clock();
  if (exit.last) {
    exit.job->widths = isa::widths(exit.job->operation);
    monitor_(*exit.job);
  }
  result_.count_clock();
}

}  // namespace warpglass::benches
