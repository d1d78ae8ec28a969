// The data ports of the tensor unit. In each beat, each of its cores takes one product.
#pragma once

#include <algorithm>

#include "tb/loader/module.h"
#include "tb/pins/beat_line.h"
#include "tb/pins/tensor_routing.h"

namespace warpglass::units {

constexpr unsigned tensor_beats(isa::Operation operation, unsigned cores) {
  return (tensor_products(operation) + cores - 1) / cores;
}

class TensorPorts {
 public:
  TensorPorts(Module& module, unsigned cores)
      : cores_(cores),
        a_(module.input("a_i", 32 * kTensorFactorWords * cores).words()),
        b_(module.input("b_i", 32 * kTensorFactorWords * cores).words()),
        c_(module.input("c_i", 32 * kTensorAccumulatorWords * cores).words()),
        d_(module.output("d_o", 32 * kTensorAccumulatorWords * cores).words()) {}

  unsigned beats(isa::Operation operation) const { return tensor_beats(operation, cores_); }

  void drive(const Beat& beat) const {
    for (unsigned core = 0; core < busy_cores(beat); ++core) {
      gather_tensor_product(beat.job->operation, beat.index * cores_ + core, beat.job->in,
                            a_ + core * kTensorFactorWords, b_ + core * kTensorFactorWords,
                            c_ + core * kTensorAccumulatorWords);
    }
  }

  // A product's results are spread over the warp, so no lane counts as complete before the last.
  isa::LaneMask collect(const Beat& beat) const {
    for (unsigned core = 0; core < busy_cores(beat); ++core) {
      scatter_tensor_product(beat.job->operation, beat.index * cores_ + core,
                             d_ + core * kTensorAccumulatorWords, beat.job->out);
    }
    return beat.last() ? isa::kAllLanes : 0;
  }

 private:
  unsigned busy_cores(const Beat& beat) const {
    return std::min(cores_, tensor_products(beat.job->operation));
  }

  unsigned cores_;
  std::uint32_t *a_, *b_, *c_;
  const std::uint32_t* d_;
};

}  // namespace warpglass::units
