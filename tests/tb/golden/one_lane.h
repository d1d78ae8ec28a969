// One lane of an INT32, floating-point or conversion instruction, through the golden models.
#pragma once

#include "tb/benches/unit_bench.h"
#include "tb/golden/datapaths.h"

namespace warpglass::testing {

// Whatever the operation should not read holds garbage.
inline benches::Answer run_lane(isa::Operation operation, const benches::Case& operands,
                                bool p = false) {
  constexpr unsigned kLane = 21;
  units::Job job{.operation = operation, .widths = isa::widths(operation)};
  for (isa::RowPair& source : job.in.sources) {
    for (isa::Row& row : source) row.fill(0xdeadbeef);
  }
  benches::put_case(job, kLane, operands);
  job.in.p = p ? isa::lane_bit(kLane) : ~isa::lane_bit(kLane);

  static const golden::Datapaths datapaths;
  datapaths.evaluate(operation, isa::lane_bit(kLane), job.in, job.out);
  return {isa::pair_at(job.out.d.data(), kLane) & benches::ones(32 * job.widths.d),
          isa::has_lane(job.out.p, kLane)};
}

inline std::uint64_t result(isa::Opcode opcode, isa::Modifiers mods, std::uint64_t a,
                            std::uint64_t b = 0, std::uint64_t c = 0) {
  return run_lane({opcode, mods}, {a, b, c}).d;
}

inline constexpr isa::Modifiers kPlain;

}  // namespace warpglass::testing
