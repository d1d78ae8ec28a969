// Finds the threads of one block that a barrier or a warp collective counts on, and that do not
// come. Silicon often lets that pass, so it is no fault. A thread that exits early is excused.
#pragma once

#include <array>
#include <vector>

#include "tb/monitor/unset_values.h"
#include "tb/monitor/warnings.h"

namespace warpglass::simt {

class AbsenceWatch {
 public:
  explicit AbsenceWatch(Warnings& warnings) : warnings_(warnings) {}

  void start(std::size_t warps);

  // Of a barrier for the whole block, at which `first` arrived first.
  void note_barrier(const Party& arriving, const Party& first);
  void note_release(const Party& first) const;
  // As Observer::on_collective(). A lane that shuffles from one that is absent gets an unset value.
  void note_collective(const Party& party, const isa::Row& masks, UnsetValues& unset);
  void note_exit(const Party& leaving);

  // The collective, or the WARPSYNC by itself, that the lane last came for.
  const Decoded& purpose(const Warp& warp, unsigned lane) const {
    return *arrivals_[warp.index()].purposes[lane];
  }

 private:
  // A warp with one program counter goes on without lanes that may yet turn out just to exit.
  struct Missed {
    Party meeting;
    LaneMask absent;
  };

  // What each lane of a warp last came for, and with which mask.
  struct Arrivals {
    std::array<const Decoded*, isa::kWarpSize> purposes;
    isa::Row masks;
    LaneMask redirected;  // by a BRDIV, to a copy of the collective that many places share
  };

  void note_arrival(const Party& arriving, const isa::Row& masks);
  void note_shuffle(const Party& shuffling, const isa::Row& masks, UnsetValues& unset) const;
  void miss(const Party& meeting, LaneMask absent);
  void warn_of_missed(const Party& arriving) const;
  Party first_waiting(Warp& warp, LaneMask among) const;
  LaneMask mask_of(const Party& party) const;

  Warnings& warnings_;
  std::vector<Arrivals> arrivals_;  // by warp
  std::vector<Party> exited_;
  std::vector<Missed> missed_;
};

}  // namespace warpglass::simt
