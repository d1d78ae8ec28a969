// Finds one block's reads of memory that nothing wrote, and its overruns of shared arrays.
#pragma once

#include "base/simt/access.h"
#include "base/simt/allocations.h"
#include "tb/monitor/unset_values.h"
#include "tb/monitor/warnings.h"

namespace warpglass::simt {

class MemoryWatch {
 public:
  // One access, and where what is found about it goes.
  struct Subject {
    const Warp& warp;
    const Decoded& instruction;
    const Access& access;
    const Extent& extent;
    UnsetValues& unset;
    Warnings& warnings;
  };

  void start(const Grid& grid, bool is_shared_written) {
    shared_.start(0, grid.shared_bytes);
    if (is_shared_written) shared_.mark_all();
  }

  // Throws a Fault for a write outside the shared array that was meant.
  void note_access(const Subject& subject, const Allocations& allocations) {
    if (subject.access.shared != 0) note_shared(subject);
    const WrittenBytes* allocation = subject.extent.allocation;
    if (subject.access.global != 0 && (allocation == nullptr || !allocation->all())) {
      note_global(subject, allocations);
    }
  }

 private:
  void note_shared(const Subject& subject);
  static void note_global(const Subject& subject, const Allocations& allocations);

  WrittenBytes shared_;
};

}  // namespace warpglass::simt
