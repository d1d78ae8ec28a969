// Finds local variables that device code reads before anything can have set them. clang's own
// warning misses arrays, structures, and `sum = sum + x` in a loop.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace warpglass::cli {

// One such read of each variable, as FILE:LINE. Takes LLVM IR as clang first writes it, with line
// tables. A read counts only if, on every path, its first time comes before any write that could
// reach it, and before the variable's address goes anywhere.
std::set<std::string> unset_reads(std::string_view ir);

}  // namespace warpglass::cli
