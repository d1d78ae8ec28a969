// Finds one block's reads of memory that nothing wrote, and its overruns of shared arrays.
#pragma once

#include "base/simt/access.h"
#include "base/simt/allocations.h"
#include "tb/monitor/warnings.h"

namespace warpglass::simt {

// The first and last byte that a warp's access reaches, if one allocation or space holds them all.
struct Extent {
  std::uint64_t first = 1, last = 0;
  const WrittenBytes* allocation = nullptr;

  bool is_known() const { return first <= last; }
};

class MemoryWatch {
 public:
  void start(const Grid& grid) { shared_.start(0, grid.shared_bytes); }
  void assume_shared_written() { shared_.mark_all(); }

  // Throws a Fault for a write outside the shared array that was meant.
  void note_access(Warp& warp, const Decoded& instruction, const Access& access,
                   const Extent& extent, const Allocations& allocations, Warnings& warnings) {
    if (access.shared != 0) note_shared(warp, instruction, access, extent, warnings);
    if (access.global != 0 && (extent.allocation == nullptr || !extent.allocation->all())) {
      note_global(warp, instruction, access, extent, allocations, warnings);
    }
  }

 private:
  void note_shared(Warp& warp, const Decoded& instruction, const Access& access,
                   const Extent& extent, Warnings& warnings);
  static void note_global(Warp& warp, const Decoded& instruction, const Access& access,
                          const Extent& extent, const Allocations& allocations, Warnings& warnings);

  WrittenBytes shared_;
};

}  // namespace warpglass::simt
