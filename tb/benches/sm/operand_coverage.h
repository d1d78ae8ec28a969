// What the bench of operand_stage must have seen. It looks only at the ports.
#pragma once

#include <array>
#include <deque>
#include <vector>

#include "tb/benches/coverage.h"
#include "tb/benches/sm/operand_pins.h"
#include "tb/pins/sm_shape.h"

namespace warpglass::benches::operands {

class Bins {
 public:
  Bins(const Shape& shape, Coverage& coverage);

  void sample(const Inputs& in, const Outputs& out);

 private:
  // Of a register or a predicate.
  struct History {
    enum State { kNeverUsed, kLeftByAnother, kPartlyWritten, kWritten } state = kNeverUsed;
    std::uint64_t written_at = 0;

    void restart() { state = state == kNeverUsed ? kNeverUsed : kLeftByAnother; }
    void write(isa::LaneMask lanes, std::uint64_t clock);
  };

  void sample_issue(const Issued& issued);
  void sample_read(const History& history, unsigned column);
  void sample_exits(const Inputs& in, const Outputs& out);
  void sample_results(const Inputs& in, const Outputs& out);

  CoverPoint &sources_, &reads_, &operations_, &results_, &grants_, &stage_;
  CoverPoint* overlap_ = nullptr;  // if two warps can be in the stage at once

  std::uint64_t clock_ = 0, last_retirement_ = 0;
  bool is_issue_new_ = true;
  std::vector<History> registers_;
  std::vector<std::array<History, kPt>> predicates_;  // of each warp
  std::deque<Issued> held_;                           // oldest first
};

}  // namespace warpglass::benches::operands
