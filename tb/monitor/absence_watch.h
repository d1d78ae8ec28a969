// Finds the threads of one block that a barrier or a warp collective counts on, and that do not
// come. Silicon often lets that pass, so it is no fault. A thread that exits early is excused.
#pragma once

#include <vector>

#include "tb/monitor/warnings.h"

namespace warpglass::simt {

class AbsenceWatch {
 public:
  void start() {
    exited_.clear();
    missed_.clear();
  }

  // Of a barrier for the whole block, at which `first` arrived first.
  void note_barrier(const Party& arriving, const Party& first, Warnings& warnings);
  void note_release(const Party& first, Warnings& warnings) const;

  // The lanes have joined their warp's rendezvous.
  void note_collective(const Party& arriving, Warnings& warnings);
  // A lane that reads one which is not there gets an unset value. `controls` is the source b.
  static void note_shuffle(const Party& shuffling, const isa::Row& controls, const isa::Row& masks,
                           Warnings& warnings);

  void note_exit(const Party& leaving, Warnings& warnings);

 private:
  // A warp with one program counter goes on without lanes that may yet turn out just to exit.
  struct Missed {
    Party meeting;
    LaneMask absent;
  };

  void miss(const Party& meeting, LaneMask absent);
  void warn_of_missed(const Party& arriving, Warnings& warnings) const;

  std::vector<Party> exited_;
  std::vector<Missed> missed_;
};

}  // namespace warpglass::simt
