// For the benches of units that take an operation_t and give a result_t: makes up tickets, and puts
// each instruction's result together from its parts, in whatever order they come.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>

#include "tb/benches/random.h"
#include "tb/benches/sm/clocked_block.h"
#include "tb/pins/sm_types.h"

namespace warpglass::benches {

struct UnitCase {
  isa::Operation operation;
  sm_pins::Operation pins;
  sm_pins::Operands operands;
  isa::Results expected, actual;
  std::uint64_t taken, first_offered;  // the clocks of the operation, and of its result

  // Throws RtlError at the first wrong lane.
  void check() const;
};

class ResultScoreboard {
 public:
  // With a new ticket, and random lanes, predicate and operands.
  UnitCase make_case(isa::Operation operation, sm_pins::Target target, Random& random);

  void add(const UnitCase& taken, std::uint64_t now);
  // Call it for each result on offer. Returns the case once its last part has passed.
  std::optional<UnitCase> observe(const sm_pins::Result& result, const isa::Row& row, bool passes,
                                  std::uint64_t now);

  bool is_empty() const { return waiting_.empty(); }
  void check_progress(const ClockedBlock& block) const;

 private:
  struct Waiting {
    UnitCase unit_case;
    std::array<isa::LaneMask, 4> unwritten{};  // by word
  };

  std::map<std::uint32_t, Waiting> waiting_;  // by the ticket's order
  std::uint32_t order_ = 0;
};

}  // namespace warpglass::benches
