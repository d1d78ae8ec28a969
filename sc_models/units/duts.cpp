#include "sc_models/units/duts.h"

#include "tb/pins/rtl_dispatch.h"

namespace warpglass::units {

benches::DatapathDut datapath_dut(Library& library, isa::Unit unit, unsigned lanes) {
  const Design design = unit_design(unit, lanes);
  library.prepare({&design, 1});
  const auto power_up = [&library, unit, lanes](std::uint64_t seed) {
    library.set_random_state(seed);
    return library.make_unit(unit, lanes, std::string(isa::name(unit)));
  };
  return {unit, lanes, power_up, library.checker(), library.has_unknowns(design), library.waves()};
}

benches::BlockDut block_dut(Library& library, const ArithmeticBlock& block) {
  const Design design = block.harness();
  library.prepare({&design, 1});
  const auto power_up = [&library, &block](std::uint64_t seed) {
    library.set_random_state(seed);
    return library.load(block.harness(), block.module);
  };
  return {block, power_up, library.has_unknowns(design), library.waves()};
}

benches::DispatchDut dispatch_dut(Library& library, const isa::DispatchShape& shape) {
  const Design design = dispatch_design(shape);
  library.prepare({&design, 1});
  const auto power_up = [&library, shape](std::uint64_t seed, isa::IssuePolicy policy,
                                          const std::string& instance) {
    isa::DispatchShape with_policy = shape;
    with_policy.policy = policy;
    library.set_random_state(seed);
    return library.make_dispatch(with_policy, instance);
  };
  return {shape, power_up, library.has_unknowns(design), library.waves()};
}

benches::SmDut sm_dut(Library& library, const benches::SmBench& bench,
                      const sm_pins::Shape& shape) {
  const Design design = bench.design(shape);
  library.prepare({&design, 1});
  const auto power_up = [&library, &bench, design](std::uint64_t seed) {
    library.set_random_state(seed);
    return library.load(design, std::string(bench.name));
  };
  return {shape, power_up};
}

}  // namespace warpglass::units
