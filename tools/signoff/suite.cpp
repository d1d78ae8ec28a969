#include "tools/signoff/suite.h"

#include <algorithm>
#include <set>

#include "sc_models/chip/config.h"
#include "sc_models/units/duts.h"
#include "tb/benches/datapath_bench.h"
#include "tb/benches/dispatch_bench.h"
#include "tb/benches/operations.h"
#include "tb/benches/sm/sm_runner.h"
#include "tb/pins/rtl_dispatch.h"

namespace warpglass::signoff {
namespace {

// No preset has an odd count of schedulers, or both pairs and exclusive instructions.
constexpr isa::DispatchShape kOddShape = {3, 9, 128, 3, 0b110, 2, 0b001, 7};

// What GF100 leaves idle or unbuilt: the other policy, a cache that thrashes, and an absent unit.
constexpr sm_pins::Shape kOddSm = {
    .round_robin = true, .icache_sets = 1, .icache_ways = 2, .fp64 = {0, 11}};

Bench datapath_bench(isa::Unit unit, unsigned lanes, benches::Plan plan) {
  if (plan.count == 0) plan.count = benches::default_count(unit);
  return {units::unit_design(unit, lanes),
          [=, operations = benches::legal_operations(unit)](units::Library& library) {
            benches::Result result;
            run_datapath_bench(datapath_dut(library, unit, lanes), operations, plan, result);
          }};
}

Bench block_bench(const units::ArithmeticBlock& block, benches::Plan plan) {
  if (plan.count == 0) plan.count = benches::kBlockCases;
  return {block.harness(), [plan, &block](units::Library& library) {
            benches::Result result;
            run_block_bench(block_dut(library, block), plan, result);
          }};
}

Bench dispatch_bench(const isa::DispatchShape& shape, benches::Plan plan) {
  if (plan.count == 0) plan.count = benches::kDispatchCases;
  return {units::dispatch_design(shape), [=](units::Library& library) {
            benches::Result result;
            run_dispatch_bench(dispatch_dut(library, shape), plan, result);
          }};
}

Bench sm_bench(const benches::SmBench& bench, const sm_pins::Shape& shape, benches::Plan plan) {
  if (plan.count == 0) plan.count = bench.cases;
  return {bench.design(shape), [plan, &bench, shape](units::Library& library) {
            benches::Result result;
            run_sm_bench(bench, sm_dut(library, bench, shape), plan, result, false, nullptr);
          }};
}

}  // namespace

std::vector<Bench> suite(const std::vector<std::string>& units, unsigned lanes,
                         benches::Plan plan) {
  std::vector<Bench> all;
  for (const std::string& name : units) {
    if (const units::ArithmeticBlock* const block = units::block_named(name)) {
      all.push_back(block_bench(*block, plan));
      continue;
    }
    if (const benches::SmBench* const bench = benches::sm_bench_named(name)) {
      all.push_back(sm_bench(*bench, {}, plan));
      if (name == "front_end" || name == "execute_stage")
        all.push_back(sm_bench(*bench, kOddSm, plan));
      continue;
    }
    if (const isa::Unit unit = benches::unit_named(name); unit != isa::Unit::kNone) {
      all.push_back(datapath_bench(unit, lanes, plan));
      continue;
    }
    for (const std::string& preset : chip::preset_names()) {
      all.push_back(dispatch_bench(dispatch_shape(chip::load_config(preset)), plan));
    }
    all.push_back(dispatch_bench(kOddShape, plan));
  }
  return all;
}

units::SourceList sources_of(const std::vector<Bench>& suite, const units::SourceTree& tree) {
  units::SourceList all = tree.used_by("isa_pkg");
  for (const Bench& bench : suite) {
    for (const units::Source* source : tree.used_by(bench.design.top)) {
      if (std::ranges::count(all, source) == 0) all.push_back(source);
    }
  }
  return all;
}

units::SourceList subjects_of(const std::vector<Bench>& suite, const units::SourceTree& tree) {
  std::set<const units::Source*> of_units;
  const auto add_unit = [&](const std::string& top) {
    for (const units::Source* source : tree.used_by(top)) of_units.insert(source);
  };
  add_unit("dispatch_unit");
  for (const std::string_view name : isa::kUnitNames) {
    add_unit(units::unit_design(benches::unit_named(name), 1).top);
  }
  for (const Bench& bench : suite) {
    if (benches::sm_bench_named(bench.design.top) != nullptr) continue;
    for (const units::Source* source : tree.used_by(bench.design.top)) of_units.erase(source);
  }
  units::SourceList all = sources_of(suite, tree);
  std::erase_if(all, [&](const units::Source* source) { return of_units.contains(source); });
  return all;
}

}  // namespace warpglass::signoff
