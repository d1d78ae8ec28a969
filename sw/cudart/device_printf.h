// Formatting for a kernel's printf.
#pragma once

#include <string>

#include "base/simt/host.h"

namespace warpglass::cudart {

// The text that starts at `address` in the calling thread's memory, as far as it can be read.
std::string read_string(const simt::HostCall& call, isa::Address address);

// Appends the call's text to `out`. Returns what CUDA's printf does: the number of arguments, -1
// for a null format, or -2 if an argument cannot be read.
int format_printf(const simt::HostCall& call, std::string& out);

}  // namespace warpglass::cudart
