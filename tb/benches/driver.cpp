#include "tb/benches/driver.h"

#include <algorithm>
#include <utility>

#include "tb/pins/lane_ports.h"

namespace warpglass::benches {

Driver::Driver(units::Library& library, isa::Unit unit, unsigned lanes, Result& result,
               Monitor monitor)
    : kind_(unit), waves_(library.waves()), result_(result), monitor_(std::move(monitor)) {
  result.unit = unit;
  prepare(library, units::unit_design(unit, lanes), result);
  unit_ = library.make_unit(unit, lanes, std::string(isa::name(unit)));
  in_flight_.resize(unit_->depth());
}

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
  if (after_clock) after_clock();
  if (exit.last) {
    exit.job->widths = isa::widths(exit.job->operation);
    monitor_(*exit.job);
  }
  result_.count_clock();
}

}  // namespace warpglass::benches
