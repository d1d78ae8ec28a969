#include "tb/monitor/spin_watch.h"

namespace warpglass::simt {

void SpinWatch::compare(const Warp& warp) {
  const Reconvergence& flow = warp.flow();
  if (!has_state_) {
    registers_ = warp.registers();
    predicates_ = warp.predicates();
    paths_ = flow.paths();
    turn_state_ = flow.turn_state();
    has_state_ = true;
    state_is_settled_ = settled_;
  } else if (flow.pc() == paths_.front().pc && flow.turn_state() == turn_state_ &&
             warp.predicates() == predicates_ && warp.registers() == registers_ &&
             flow.paths() == paths_) {
    repeats_ = settled_ && state_is_settled_;
    suspicious_ = true;
    has_state_ = repeats_;
  }
}

}  // namespace warpglass::simt
