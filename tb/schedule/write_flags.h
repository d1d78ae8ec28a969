// Verilator puts off each write to an array until all reads are done, and raises a flag for it.
#pragma once

#include <vector>

#include "tb/schedule/code.h"

namespace warpglass::schedule {

// Writes that always happen together, as those of an unrolled loop do, get one flag and one test.
void merge_write_flags(const Code& code, std::vector<Logic>& flip_flops);

}  // namespace warpglass::schedule
