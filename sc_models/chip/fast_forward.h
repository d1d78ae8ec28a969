// Runs chosen kernels of a timed device on the functional engine, in no simulated time.
//
// That engine has a flat memory of its own, and device memory moves there and back whenever the
// engine changes. So kernels of the two kinds take turns, and never overlap.
#pragma once

#include <deque>
#include <optional>

#include "sc_models/chip/block_runner.h"
#include "sc_models/memory/memory_system.h"

namespace warpglass::chip {

class FastForward {
 public:
  struct Launch {
    simt::Grid grid;
    Occupancy fit;
  };

  FastForward(const Config& config, const LaunchChoice& choice,
              const simt::Allocations& allocations, GigaThread& giga_thread,
              memory::MemorySystem& timed_memory, simt::Host& host, BlockRunner::Hooks hooks)
      : choice_(choice),
        allocations_(allocations),
        giga_thread_(giga_thread),
        timed_memory_(timed_memory),
        runner_(config, allocations, giga_thread, host, std::move(hooks)) {}

  void hold(Launch launch) { held_.push_back(std::move(launch)); }
  // The oldest launch that is held, if its engine is in use or can now be changed to.
  std::optional<Launch> release();

  // The functional engine, while it is the one in use.
  BlockRunner* runner() const { return in_use_; }
  std::uint64_t instructions() const { return runner_.instructions(); }

 private:
  void move_memory(bool to_runner);

  const LaunchChoice& choice_;
  const simt::Allocations& allocations_;
  const GigaThread& giga_thread_;
  memory::MemorySystem& timed_memory_;
  BlockRunner runner_;
  BlockRunner* in_use_ = nullptr;
  std::deque<Launch> held_;
};

}  // namespace warpglass::chip
