#include "sc_models/units/twin_unit.h"

#include <stdexcept>

#include "tb/pins/beat_line.h"
#include "tb/pins/tensor_ports.h"

namespace warpglass::units {

unsigned twin_depth(isa::Unit unit) {
  switch (unit) {
    case isa::Unit::kInt32: return 2;
    case isa::Unit::kFp32:
    case isa::Unit::kFp64:
    case isa::Unit::kFp16:
    case isa::Unit::kTensor: return 4;
    case isa::Unit::kConvert: return 5;
    case isa::Unit::kSfu: return 6;
    case isa::Unit::kNone: break;
  }
  throw std::invalid_argument("only an execution unit has a twin");
}

namespace {

class Twin : public ExecutionUnit {
 public:
  Twin(const golden::Datapaths& datapaths, isa::Unit unit)
      : datapaths_(datapaths), line_(twin_depth(unit)) {}

  unsigned depth() const final { return line_.depth(); }
  void start(Job& job) final { line_.start(job, beats(job.operation)); }

 protected:
  const golden::Datapaths& datapaths_;
  BeatLine line_;
};

class LaneTwin final : public Twin {
 public:
  LaneTwin(const golden::Datapaths& datapaths, isa::Unit unit, unsigned lanes)
      : Twin(datapaths, unit), lanes_(lanes), beats_(isa::kWarpSize / lanes) {}

  unsigned beats(isa::Operation) const override { return beats_; }

  Exit clock() override {
    const Beat& beat = line_.advance();
    if (beat.job == nullptr) return {};
    const isa::LaneMask lanes = isa::first_lanes(lanes_) << beat.index * lanes_;
    if (beat.index == 0) evaluated_ = 0;
    if ((lanes & evaluated_) == 0) evaluate_entered(*beat.job);
    return {beat.job, lanes, beat.last()};
  }

 private:
  // The operands of a beat that has yet to enter may still be on their way from another unit.
  void evaluate_entered(Job& job) {
    const Beat& next = line_.entering();
    const isa::LaneMask entered =
        next.job == &job ? isa::first_lanes(next.index * lanes_) : isa::kAllLanes;
    const isa::LaneMask fresh = entered & ~evaluated_;
    if (evaluated_ == 0) {
      datapaths_.evaluate(job.operation, job.active & fresh, job.in, job.out);
    } else {
      isa::Results more;
      datapaths_.evaluate(job.operation, job.active & fresh, job.in, more);
      for (unsigned lane : isa::each_bit(job.active & fresh)) {
        for (unsigned row = 0; row < job.widths.d; ++row) job.out.d[row][lane] = more.d[row][lane];
      }
      job.out.p = (job.out.p & evaluated_) | (more.p & fresh);
    }
    evaluated_ = entered;
  }

  unsigned lanes_;
  unsigned beats_;
  isa::LaneMask evaluated_ = 0;  // of the job that is leaving
};

class TensorTwin final : public Twin {
 public:
  TensorTwin(const golden::Datapaths& datapaths, unsigned cores)
      : Twin(datapaths, isa::Unit::kTensor), cores_(cores) {}

  unsigned beats(isa::Operation operation) const override {
    return tensor_beats(operation, cores_);
  }

  Exit clock() override {
    const Beat& beat = line_.advance();
    if (beat.job == nullptr || !beat.last()) return {beat.job};
    datapaths_.evaluate(beat.job->operation, isa::kAllLanes, beat.job->in, beat.job->out);
    return {beat.job, isa::kAllLanes, true};
  }

 private:
  unsigned cores_;
};

}  // namespace

std::unique_ptr<ExecutionUnit> make_twin(const golden::Datapaths& datapaths, isa::Unit unit,
                                         unsigned lanes) {
  if (unit == isa::Unit::kTensor) return std::make_unique<TensorTwin>(datapaths, lanes);
  return std::make_unique<LaneTwin>(datapaths, unit, lanes);
}

}  // namespace warpglass::units
