// The tasks of `warpglass verify` that run the SM, or one of its blocks.
#pragma once

#include <cstdint>
#include <string>

#include "tb/benches/sm/sm_bench.h"
#include "tools/cli/verify_tasks.h"

namespace warpglass::cli {

Task sm_bench_task(const benches::SmBench& bench, const sm_pins::Shape& shape, std::uint64_t count);

// Runs a file of assembly in the whole SM's bench. Throws InputError.
Task sm_program_task(const std::string& file, const sm_pins::Shape& shape);

}  // namespace warpglass::cli
