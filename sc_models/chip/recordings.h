// The files in which a run's devices follow one another, as they do after cudaDeviceReset.
#pragma once

#include <cstdint>
#include <memory>

#include "sc_models/memory/l2_ledger.h"
#include "tb/waves/waves.h"

namespace warpglass::chip {

// The first device opens what its options ask for, and each goes on where the last one stopped.
struct Recordings {
  std::shared_ptr<memory::L2Trace> l2_trace;
  std::shared_ptr<units::Waves> waves;
  std::uint64_t hot_clocks = 0;  // that the devices before this one lived for

  // Completes the files. Throws InputError.
  void finish() const {
    if (waves) waves->finish();
    if (l2_trace) l2_trace->finish();
  }
};

}  // namespace warpglass::chip
