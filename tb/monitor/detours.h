// Tells a thread that goes round a barrier or a warp collective from one that exits early.
#pragma once

#include <vector>

#include "base/simt/program.h"

namespace warpglass::simt {

// For each pc, whether a thread that is there while others are at `meeting` has gone round it. It
// has if it is past the point where its way and theirs become one again, and there is work left
// from that point on.
std::vector<bool> find_detours(const Program& program, const Decoded& meeting);

}  // namespace warpglass::simt
