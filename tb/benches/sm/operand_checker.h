// Holds operand_stage to the rules of its ports (docs/sm/operand_stage.md). It knows nothing of
// banks, and its limits on time are loose, so another design with the same ports can pass.
#pragma once

#include <array>
#include <deque>
#include <optional>
#include <vector>

#include "tb/benches/sm/operand_model.h"

namespace warpglass::benches::operands {

class Checker {
 public:
  explicit Checker(const Shape& shape);

  // Throws RtlError.
  void check(const Inputs& in, const Outputs& out);

 private:
  struct Held {
    Expected expected;
    unsigned unoffered = 0;    // clocks in which it was its warp's next, and its exit was unused
    unsigned passed_over = 0;  // others that took its exit meanwhile
  };

  template <typename Item>
  struct Due {
    Item item;
    std::uint64_t since;
  };

  void check_issue(const Inputs& in, const Outputs& out);
  void check_exit(unsigned exit, const std::optional<Offer>& offer, bool ready);
  void check_progress(const Inputs& in, const Outputs& out);
  void check_grants(const Inputs& in, const Outputs& out);
  void check_retired(const Outputs& out);
  void check_written(const Outputs& out);
  void check_bank_conflict(const Outputs& out) const;
  void check_idle(const Inputs& in, const Outputs& out);

  unsigned collectors_;
  unsigned patience_;  // clocks in which one bank could fill all the collectors, and some more
  Model model_;
  std::uint64_t clock_ = 0;

  std::vector<std::deque<Held>> held_;  // of each warp, from when it is first offered to the stage
  unsigned held_count_ = 0;
  unsigned halves_offered_ = 0;  // of those, the ones that the stage has yet to take
  unsigned issue_wait_ = 0;
  std::array<std::optional<Operation>, kExits> refused_;
  std::optional<unsigned> awaits_upper_;  // this warp's

  std::array<unsigned, kSources> result_wait_{};
  std::deque<Due<Retired>> to_retire_;
  std::deque<Due<ResultRow>> to_show_;
  unsigned quiet_ = 0;  // clocks since anything happened
};

}  // namespace warpglass::benches::operands
