// What every bench is given, and what it gives back.
//
// A bench is a function of a design under test (dut.h) and a plan. It makes stimulus from the
// plan's seed, drives the design with it, checks each response against a golden model, and counts
// in coverage bins what it has seen. At the first difference it throws RtlError.
#pragma once

#include <atomic>
#include <cstdint>
#include <exception>

#include "base/isa/opcode.h"
#include "base/support/counters.h"
#include "tb/benches/coverage.h"

namespace warpglass::benches {

// The same plan gives the same run, and a larger count only makes it longer.
struct Plan {
  std::uint64_t seed = 1;
  std::uint64_t count = 0;  // cases: a lane's result in a datapath, an issue in the dispatch unit
};

struct PastLastCycle : std::exception {};

// Kept up to date while the bench runs, so that it stands when the bench throws. Another thread
// watches the atomic members.
struct Result {
  std::atomic<std::uint64_t> seed = 0;    // of the part that is running
  std::atomic<std::uint64_t> cases = 0;   // checked so far
  std::atomic<std::uint64_t> cycles = 0;  // clocks completed: the number of the one in progress
  std::atomic<isa::Unit> unit = isa::Unit::kNone;  // being clocked; none for the dispatch unit
  Coverage coverage;
  trace::Counters errors;  // of approximate units

  // For repeating a run only as far as it got before: a clock beyond this one throws PastLastCycle.
  std::uint64_t last_cycle = UINT64_MAX;

  void count_clock() {
    if (cycles++ > last_cycle) throw PastLastCycle();
  }
};

}  // namespace warpglass::benches
