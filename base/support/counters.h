// Statistics: event counts under dotted names, such as "l2.read_hits".
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace warpglass::trace {

// Models count in plain fields, and add them to one of these only when asked.
using Counters = std::map<std::string, std::uint64_t>;

}  // namespace warpglass::trace
