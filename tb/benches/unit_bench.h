// What differs from one execution unit's bench to the next: which operands are worth trying, and
// which situations must be seen before the unit counts as tested.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "tb/benches/coverage.h"
#include "tb/benches/random.h"
#include "tb/pins/execution_unit.h"

namespace warpglass::benches {

class UnitBench {
 public:
  virtual ~UnitBench() = default;

  // How often the opcode is drawn, against the unit's others.
  virtual unsigned weight(isa::Opcode /*opcode*/) const { return 1; }

  // Directed stimulus: values for source 0, 1 or 2. Every combination of them is tried.
  virtual std::vector<std::uint64_t> corners(isa::Operation operation, unsigned source) const = 0;

  // Constrained-random stimulus: operands for the job's active lanes.
  virtual void randomize(units::Job& job, Random& random) const = 0;

  // Coverage: counts what a job that has passed the scoreboard turned out to be.
  virtual void sample(const units::Job& job) = 0;
};

// One lane's operands.
struct Case {
  std::uint64_t a = 0, b = 0, c = 0;
};

// Writes only the words that the job's operation reads.
inline void put_case(units::Job& job, unsigned lane, const Case& operands) {
  const std::array<std::uint64_t, 3> values = {operands.a, operands.b, operands.c};
  for (unsigned source = 0; source < 3; ++source) {
    for (unsigned word = 0; word < job.widths.sources[source]; ++word) {
      job.in.sources[source][word][lane] = static_cast<std::uint32_t>(values[source] >> 32 * word);
    }
  }
}

inline Case case_at(const units::Job& job, unsigned lane) {
  const auto value = [&](unsigned source) {
    return isa::pair_at(job.in.sources[source].data(), lane) &
           ones(32 * job.widths.sources[source]);
  };
  return {value(0), value(1), value(2)};
}

// One lane's outputs. Those that the operation lacks mean nothing.
struct Answer {
  std::uint64_t d;
  bool p;
};

// For a unit whose lanes do not affect each other, which is all but the tensor core.
class LaneBench : public UnitBench {
 public:
  void randomize(units::Job& job, Random& random) const final {
    for (const unsigned lane : isa::each_bit(job.active)) {
      put_case(job, lane, random_case(job.operation, random));
    }
  }

  void sample(const units::Job& job) final {
    for (const unsigned lane : isa::each_bit(job.active)) {
      const std::uint64_t d = isa::pair_at(job.out.d.data(), lane) & ones(32 * job.widths.d);
      sample_case(job.operation, case_at(job, lane), {d, isa::has_lane(job.out.p, lane)});
    }
  }

 private:
  virtual Case random_case(isa::Operation operation, Random& random) const = 0;
  virtual void sample_case(isa::Operation operation, const Case& in, Answer out) = 0;
};

// Each adds its bins to `coverage`, and is in the file of its name.
std::unique_ptr<UnitBench> int32_bench(Coverage& coverage);
std::unique_ptr<UnitBench> float_bench(isa::Type type, Coverage& coverage);  // F32, F64 or F16x2
std::unique_ptr<UnitBench> convert_bench(Coverage& coverage);
std::unique_ptr<UnitBench> sfu_bench(Coverage& coverage);
std::unique_ptr<UnitBench> tensor_bench(Coverage& coverage);

}  // namespace warpglass::benches
