// Executes one instruction on the golden simulator, and holds the SM's record against it.
#pragma once

#include "tb/golden/datapaths.h"
#include "tb/golden/execute.h"
#include "tb/lockstep/error_tally.h"
#include "tb/lockstep/memory_model.h"

namespace warpglass::lockstep {

class Stepper {
 public:
  Stepper(const golden::Datapaths& datapaths, const simt::Allocations& allocations,
          MemoryModel& memory, unsigned mhz)
      : datapaths_(datapaths), allocations_(allocations), memory_(memory), mhz_(mhz) {}

  // The record is the warp's next, and its turn has come. Throws a Mismatch, or the golden
  // simulator's Fault.
  void step(const Step& step, const Retirement& record);

  // The SM's results from these units, one bit each, are taken as they come. Those of an SM in RTL,
  // which nothing else compares, go to `errors`.
  void approximate(unsigned units, ErrorTally* errors) {
    approximate_units_ = units;
    errors_ = errors;
  }
  // Grows whenever a store or an atomic changes a byte of shared or local memory.
  std::uint64_t changes() const { return changes_; }

 private:
  static void follow_path(const Step& step, const Retirement& record);
  void compute(const Step& step, const Retirement& record);
  void access_memory(const Step& step, const Retirement& record);
  void form_addresses(const Step& step, const Retirement& record);
  void check_stored(const Step& step, const Retirement& record) const;
  void access_local(const Step& step, unsigned lane, const std::array<isa::Row, 4>& loaded);
  void sample(const Step& step, const Retirement& record);
  simt::Time follow_clock(const Step& step, const Retirement& record) const;
  void steer(const Step& step, isa::LaneMask lanes);
  static void expect_no_fault(const Step& step, const Retirement& record);
  static void check_results(const Step& step, const Retirement& record, isa::LaneMask lanes);

  const golden::Datapaths& datapaths_;
  const simt::Allocations& allocations_;
  MemoryModel& memory_;
  const unsigned mhz_;
  unsigned approximate_units_ = 0;
  ErrorTally* errors_ = nullptr;
  std::uint64_t changes_ = 0;
  isa::Operands operands_{};
  isa::Results results_{};
  simt::Access access_{};
};

}  // namespace warpglass::lockstep
