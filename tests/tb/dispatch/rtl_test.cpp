// Runs the dispatch bench on the RTL as it is, and with faults planted in it.
#include "base/support/errors.h"
#include "base/support/files.h"
#include "sc_models/chip/config.h"
#include "sc_models/units/duts.h"
#include "tb/benches/dispatch_bench.h"
#include "tests/planted_fault.h"
#include "tests/tb/dispatch/shapes.h"
#include "tests/testing.h"

namespace warpglass::testing {
namespace {

// Shapes that a student might set: they are quick to verilate, and few counts are powers of two.
constexpr isa::DispatchShape kOdd{3, 15, 64, 3, 0b101, 2, 0b010, 7};
constexpr isa::DispatchShape kSmall{1, 3, 64, 2, 0, 1};

void check_against_golden(const isa::DispatchShape& shape) {
  units::Library library({});
  benches::Result result;
  benches::run_dispatch_bench(dispatch_dut(library, shape), {.count = benches::kDispatchCases / 2},
                              result);
  CHECK(result.coverage.missed_bins() == std::vector<std::string>{});
}

TEST_CASE("The RTL of each preset agrees with the golden scheduler and hits every bin") {
  for (const std::string& preset : chip::preset_names()) {
    CAPTURE(preset);
    check_against_golden(chip::dispatch_shape(chip::load_config(preset)));
  }
}

TEST_CASE("The RTL of an odd shape agrees with the golden scheduler and hits every bin") {
  check_against_golden(kOdd);
}

TEST_CASE("A scoreboard that overlooks an operand is caught unless checking is off") {
  const PlantedFault fault("dispatch/dispatch_pkg.sv", "overlap(sources[0], y) || ", "");
  units::Library checked({.rtl_dir = fault.path()});
  benches::Result result;
  CHECK_THROWS_WITH(
      benches::run_dispatch_bench(dispatch_dut(checked, kSmall), {.count = 10'000}, result),
      mentions("read-after-write hazard on R"));

  units::Library unchecked({.check = false, .rtl_dir = fault.path()});
  const auto unit = unchecked.make_dispatch(kSmall, "dispatch");
  for (const isa::Predecoded next : {to(kCore, 1, writes(1)), to(kCore, 1, reads(1))}) {
    unit->decode(0, {&next, 1}, false);
    unit->clock(0);
    CHECK(unit->clock(0).size() == 1);
  }
}

TEST_CASE("An arbiter without a reset is caught") {
  const PlantedFault fault("common/wg_round_robin.sv", "if (!rst_ni)", "if (1'b0)");
  units::Library library({.rtl_dir = fault.path()});
  benches::Result result;
  CHECK_THROWS_WITH(benches::run_dispatch_bench(dispatch_dut(library, {2, 2, 4, 2, 0b10, 1}),
                                                {.count = 1}, result),
                    mentions("turn"));
}

TEST_CASE("An issue that cannot be carried out is an error even with checking off") {
  const PlantedFault fault("common/wg_priority_select.sv", "request_i & ~above", "request_i");
  units::Library library({.check = false, .rtl_dir = fault.path()});
  const auto unit = library.make_dispatch(kSmall, "dispatch");
  const isa::Predecoded either{.ports = 0b11};
  unit->decode(2, {&either, 1}, false);
  unit->clock(0);
  CHECK_THROWS_WITH(unit->clock(0), mentions("warp 2 issued to ports 0b11"));
}

TEST_CASE("A policy may idle up to the bound, and no longer") {
  const auto clocks_to_issue = [](unsigned idles) {
    const PlantedFault policy(
        "dispatch/warp_policy.sv", "assign choice_o = stays ? greedy_q : oldest;",
        fmt::format("int idled_q; always_ff @(posedge clk_i) idled_q <= eligible_i != '0 ? "
                    "idled_q + 1 : 0; assign choice_o = idled_q < {} ? '0 : oldest;",
                    idles));
    units::Library library({.rtl_dir = policy.path()});
    const auto unit = library.make_dispatch(kSmall, "dispatch");
    const isa::Predecoded only = to(kCore);
    unit->decode(1, {&only, 1}, true);
    unsigned clocks = 0;
    for (; unit->clock(0).empty(); ++clocks) REQUIRE_FALSE(unit->idle());
    return clocks;
  };
  constexpr unsigned kBound = isa::DispatchShape::kLongestIdle;
  CHECK(clocks_to_issue(kBound) == 1 + kBound);
  CHECK_THROWS_WITH(clocks_to_issue(kBound + 1), mentions("warp 1 is starved"));
}

TEST_CASE("A policy for the earlier dispatch unit is refused, with the way to upgrade it") {
  const TemporaryDir folder;
  write_file(folder.path() / "mine.sv",
             GENERATE("module warp_policy(output logic choice_o, retry_choice_o); endmodule\n",
                      "module warp_queue(output logic place_o); endmodule\n"));
  CHECK_THROWS_WITH(units::Library({.rtl_dir = folder.path()}).make_dispatch(kSmall, "dispatch"),
                    mentions("mine.sv:1") && mentions("CHANGELOG.md"));
}

TEST_CASE("An impossible shape is refused by both engines") {
  units::Library library({.rtl = GENERATE(false, true)});
  CHECK_THROWS_WITH(library.make_dispatch({5, 48, 64, 4, 0, 1}, "dispatch"),
                    mentions("same number of warps"));
  CHECK_THROWS_AS(library.make_dispatch({1, 65, 64, 4, 0, 1}, "dispatch"), InputError);
}

}  // namespace
}  // namespace warpglass::testing
