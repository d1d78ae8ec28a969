// Runs each execution unit's bench on the RTL as it is, and with faults planted in it.
#include "base/support/errors.h"
#include "sc_models/units/duts.h"
#include "sc_models/units/twin_unit.h"
#include "tb/benches/datapath_bench.h"
#include "tb/benches/exact.h"
#include "tb/benches/operations.h"
#include "tests/planted_fault.h"
#include "tests/testing.h"

namespace warpglass::testing {
namespace {

using benches::Exact;
using benches::kFp32;
using benches::Tail;
using isa::Unit;

TEST_CASE("Each unit agrees with its golden model and hits every bin") {
  // A Volta partition's widths, which are built with the product.
  const auto [unit, lanes] = GENERATE(table<Unit, unsigned>({{Unit::kInt32, 16},
                                                             {Unit::kFp32, 16},
                                                             {Unit::kFp64, 8},
                                                             {Unit::kFp16, 16},
                                                             {Unit::kConvert, 4},
                                                             {Unit::kSfu, 4},
                                                             {Unit::kTensor, 2}}));
  CAPTURE(isa::name(unit));
  units::Library library({});
  benches::Result result;
  const benches::Plan plan = {.count = benches::default_count(unit)};
  benches::run_datapath_bench(datapath_dut(library, unit, lanes), benches::legal_operations(unit),
                              plan, result);
  CHECK(result.cases >= plan.count);
  CHECK(result.coverage.missed_bins() == std::vector<std::string>{});
}

TEST_CASE("The bench catches faults that few operands show") {
  struct Fault {
    Unit unit;
    const char *file, *right, *wrong;
  };
  const Fault fault = GENERATE(values<Fault>({
      // Bits that are shifted out of the adder leave no sticky bit.
      {Unit::kFp32, "core/fp_fma.sv", " | sum_t'(lost)", ""},
      // The adder is one bit too narrow for the product of the least subnormal.
      {Unit::kFp32, "core/fp_fma.sv", "ExtraBits = 3", "ExtraBits = 2"},
      // The sign of an exact zero follows the rounding mode of the operation behind.
      {Unit::kFp64, "core/fp_fma.sv", "s2_q.finish.round == ", "mods_i.round == "},
      // A tie is rounded up.
      {Unit::kTensor, "common/round_pkg.sv", "guard & (sticky | last)", "guard"},
  }));
  CAPTURE(fault.wrong);
  const PlantedFault planted(fault.file, fault.right, fault.wrong);
  units::Library library({.rtl_dir = planted.path()});
  benches::Result result;
  CHECK_THROWS_WITH(benches::run_datapath_bench(datapath_dut(library, fault.unit, 1),
                                                benches::legal_operations(fault.unit),
                                                {.count = 100'000}, result),
                    mentions("differs from the golden model"));
}

TEST_CASE("The bench catches a missing reset whatever the seed") {
  const PlantedFault planted("common/delay_line.sv", "if (!rst_ni)", "if (1'b0)");
  units::Library library({.rtl_dir = planted.path()});
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    benches::Result result;
    CHECK_THROWS_AS(
        benches::run_datapath_bench(datapath_dut(library, Unit::kFp32, 1),
                                    benches::legal_operations(Unit::kFp32), {seed, 10}, result),
        RtlError);
  }
}

// The golden model behind a delay line, but for one bit of every thousandth job.
class Flawed final : public units::ExecutionUnit {
 public:
  explicit Flawed(const golden::Datapaths& datapaths)
      : twin_(units::make_twin(datapaths, Unit::kFp32, 16)) {}

  unsigned depth() const override { return twin_->depth(); }
  unsigned beats(isa::Operation operation) const override { return twin_->beats(operation); }
  void start(units::Job& job) override { twin_->start(job); }
  units::Exit clock() override {
    const units::Exit exit = twin_->clock();
    if (exit.last && ++jobs_ % 1000 == 0) exit.job->out.d[0][3] ^= 1;
    return exit;
  }

 private:
  std::unique_ptr<units::ExecutionUnit> twin_;
  unsigned jobs_ = 0;
};

TEST_CASE("A bench judges any unit that it is handed") {
  lockstep::ResultChecker checker;
  const benches::DatapathDut dut = {
      Unit::kFp32, 16, [&](std::uint64_t) { return std::make_unique<Flawed>(checker.datapaths()); },
      checker};
  benches::Result result;
  CHECK_THROWS_WITH(benches::run_datapath_bench(dut, benches::legal_operations(Unit::kFp32),
                                                {.count = 200'000}, result),
                    mentions("differs from the golden model in lane 3"));
}

TEST_CASE("A seed fixes the stimulus") {
  const auto table_for = [](std::uint64_t seed) {
    units::Library twins({.rtl = false});
    benches::Result result;
    benches::run_datapath_bench(datapath_dut(twins, Unit::kInt32, 16),
                                benches::legal_operations(Unit::kInt32), {seed, 5000}, result);
    return result.coverage.table();
  };
  CHECK(table_for(7) == table_for(7));
  CHECK(table_for(7) != table_for(8));
}

TEST_CASE("Coverage names the bins that were missed") {
  benches::Coverage coverage;
  benches::CoverPoint& cross = coverage.add("rounding", {"exact", "tie"}, {"rn", "rz"});
  cross.hit(0, 0);
  cross.hit(0, 1);
  cross.hit(1, 0);
  cross.hit_if(false, 1, 1);
  CHECK(coverage.bin_count() == 4);
  CHECK(coverage.missed_bins() == std::vector<std::string>{"rounding: tie, rz"});
  CHECK_THAT(coverage.table(), mentions("missed"));
}

TEST_CASE("An exact sum keeps what decides its rounding") {
  const auto tail_of = [](std::uint32_t a, std::uint32_t b) {
    return (Exact::of(kFp32, a) + Exact::of(kFp32, b)).tail_below(-23);
  };
  CHECK(tail_of(0x3f800000, 0x34000000) == Tail::kNone);
  CHECK(tail_of(0x3f800000, 0x33800000) == Tail::kTieEven);
  CHECK(tail_of(0x3f800001, 0x33800000) == Tail::kTieOdd);
  CHECK(tail_of(0x3f800000, 0x33800001) == Tail::kTiePlusSticky);
  CHECK(tail_of(0x3f800000, 0x00000001) == Tail::kStickyOnly);
  CHECK(tail_of(0x3f800001, 0x80000001) == Tail::kAboveHalf);
  CHECK((Exact::of(kFp32, 0x3fffffff) * Exact::of(kFp32, 0xbfffffff)).truncated(kFp32) ==
        0xc07ffffe);
}

}  // namespace
}  // namespace warpglass::testing
