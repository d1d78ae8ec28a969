// `verify sm`: random programs on the whole SM, with every instruction checked as it retires.
//
//   random_program.h  the stimulus: programs, as assembly
//   program_run.h     the SM among its mocks, the checker and the watchdog
//   whole_coverage.h  the bins
//   shrink.h          makes a failing program small
#pragma once

#include <cstdint>

#include "tb/benches/sm/sm_bench.h"
#include "tb/benches/sm/whole/device_image.h"

namespace warpglass::benches {

// A case is a warp instruction. Each program has a seed of its own, which gives the next one's, and
// starts at cycle 0 on a fresh SM. So a failure leaves in the result a seed whose first program it
// is.
extern const SmBench kWholeSmBench;

// The same with one given program. Throws RtlError; or else, if the program is to blame, InputError
// or a simt::Fault.
void run_given_program(const SmDut& dut, const Assembly& program, std::uint64_t seed,
                       Result& result);

}  // namespace warpglass::benches
