// What the dispatch bench must have seen happen. A shape has points for the features it has.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "tb/benches/coverage.h"
#include "tb/benches/dispatch_stimulus.h"
#include "tb/golden/scheduler.h"

namespace warpglass::benches {

class DispatchCoverage {
 public:
  // The names of its points start with `prefix`.
  DispatchCoverage(const isa::DispatchShape& shape, const std::string& prefix, Coverage& coverage);

  // Once a clock, with issues that were found correct.
  void sample(DispatchInputs inputs, std::span<const isa::Issue> issues);

 private:
  // A scheduler in the clock being sampled.
  struct View {
    unsigned free_ports = 0;
    unsigned wanted_ports = 0;     // by warps without a hazard
    unsigned exclusive_ports = 0;  // the same, for exclusive instructions
    unsigned eligible_warps = 0;   // how many have no hazard and a free port
    const isa::Issue* issue = nullptr;
  };

  std::vector<View> look(unsigned stalled_ports, std::span<const isa::Issue> issues) const;
  void sample_inputs(const DispatchInputs& inputs);
  void sample_hazard(unsigned warp);
  void sample_issue(const View& view);
  void sample_sharing(std::span<const View> views);
  void sample_exclusive(std::span<const View> views);
  void sample_pair(unsigned warp, bool paired);
  bool issued_last_clock(unsigned warp) const { return (last_issued_ >> warp & 1) != 0; }

  isa::DispatchShape shape_;
  golden::Scheduler state_;  // only to see what the unit chose from
  std::uint64_t last_issued_ = 0;
  DispatchInputs last_inputs_;
  std::vector<unsigned> late_readers_;     // by warp: buffered, or in flight
  std::vector<unsigned> last_busy_ports_;  // by scheduler

  CoverPoint &register_hazard_, &other_hazard_, &input_, &issue_, &port_;
  CoverPoint *sharing_ = nullptr, *exclusive_ = nullptr, *pair_ = nullptr;
};

}  // namespace warpglass::benches
