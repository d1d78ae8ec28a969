#include "tools/cli/testbed.h"

#include <algorithm>
#include <iterator>
#include <set>

#include "base/support/outputs.h"
#include "base/support/text.h"
#include "sc_models/chip/config.h"
#include "sc_models/chip/rtl_sms.h"
#include "tb/benches/operations.h"
#include "tb/benches/sm/sm_runner.h"
#include "tb/loader/module_factory.h"
#include "tb/loader/sources.h"
#include "tb/pins/blocks.h"
#include "tb/pins/rtl_dispatch.h"

namespace warpglass::cli {
namespace {

// $readmemh opens its file only once the design runs, and may get the name from a parameter. So any
// string that names a file counts as an input.
void note_tables(const units::Source& source, const units::SourceTree& tree) {
  for (const units::Token& token : source.tokens) {
    if (unquoted(token).empty()) continue;
    std::filesystem::path table;
    try {
      table = tree.memory_file(std::string(unquoted(token)));
    } catch (const InputError&) {
      continue;
    }
    note_input(table);
  }
}

// Each block's bench that holds a file of the user's which is in none of `benches`, and that of the
// whole SM if a file is still left.
std::vector<std::string> sm_benches_for_users_files(const std::vector<std::string>& benches,
                                                    const Testbed& testbed) {
  units::Library library(testbed.options);
  const units::SourceTree& tree = library.rtl().sources();
  std::set<const units::Source*> untested(tree.users_sources().begin(), tree.users_sources().end());
  // Mere copies count only where the user has changed nothing yet.
  if (std::ranges::any_of(untested, &units::Source::is_users)) {
    std::erase_if(untested, [](const units::Source* source) { return !source->is_users; });
  }
  const auto strike_off = [&](const std::vector<std::string>& names) {
    for (const units::Design& design : testbed.designs(names)) {
      for (const units::Source* source : tree.used_by(design.top)) untested.erase(source);
    }
  };
  const auto is_needed = [&](const benches::SmBench& bench) {
    return !untested.empty() &&
           std::ranges::any_of(tree.used_by(bench.design({}).top),
                               [&](const units::Source* file) { return untested.contains(file); });
  };
  strike_off(benches);
  std::vector<std::string> needed;
  for (const benches::SmBench* bench : benches::sm_benches()) {
    if (bench->name == kWholeSm) strike_off(needed);  // it is the last
    if (is_needed(*bench)) needed.emplace_back(bench->name);
  }
  return needed;
}

}  // namespace

Testbed load_testbed(const std::string& gpu, const std::vector<std::string>& settings,
                     const std::filesystem::path& rtl_dir, const std::vector<std::string>& names) {
  const std::string sm_gpu = gpu.empty() ? "gf100" : gpu;
  const std::string units_gpu =
      gpu.empty() && std::ranges::none_of(names, benches::sm_bench_named) ? "gv100" : sm_gpu;
  const chip::Config config = chip::load_config(units_gpu, settings);
  Testbed testbed = {{config.name, target_of(config)},
                     dispatch_shape(config),
                     {.rtl_dir = rtl_dir, .sfu_tables = config.sfu_tables},
                     units_gpu,
                     sm_gpu,
                     settings};
  for (std::size_t unit = 0; unit < config.sm.units.size(); ++unit) {
    testbed.chip.lanes[unit] = config.sm.units[unit].lanes;
  }
  return testbed;
}

sm_pins::Shape Testbed::sm() const {
  return chip::rtl_sm_shape(chip::load_config(sm_gpu, settings));
}

std::vector<units::Design> Testbed::designs(const std::vector<std::string>& names) const {
  std::vector<units::Design> all;
  for (const std::string& name : names) {
    if (const units::ArithmeticBlock* const block = units::block_named(name)) {
      all.push_back(block->harness());
      continue;
    }
    if (const benches::SmBench* const bench = benches::sm_bench_named(name)) {
      all.push_back(bench->design(sm()));
      continue;
    }
    const isa::Unit unit = benches::unit_named(name);
    all.push_back(name == kDispatch ? units::dispatch_design(dispatch)
                                    : units::unit_design(unit, chip.lanes_of(unit)));
  }
  return all;
}

std::vector<units::Design> Testbed::designs(const eval::Program& program) const {
  std::vector<std::string> names;
  for (const isa::Operation operation : program.operations()) {
    const isa::Unit unit = isa::info(operation.opcode).unit();
    if (unit != isa::Unit::kNone) names.emplace_back(isa::name(unit));
  }
  return designs(names);
}

std::vector<std::string> named_benches(const std::vector<std::string>& names) {
  std::vector<std::string> all(isa::kUnitNames.begin(), isa::kUnitNames.end()), named;
  all.emplace_back(kDispatch);
  for (const units::ArithmeticBlock& block : units::blocks()) all.push_back(block.module);
  if (names.empty()) return all;
  for (const benches::SmBench* bench : benches::sm_benches()) all.emplace_back(bench->name);
  for (const std::string& name : names) {
    const units::ArithmeticBlock* const block = units::block_named(name);
    named.push_back(block != nullptr ? block->module : name);
    if (std::ranges::count(all, named.back()) != 0) continue;
    throw InputError("unknown unit {:?}; the nearest is {}", name, nearest(name, all));
  }
  return named;
}

std::vector<std::string> named_benches(const std::vector<std::string>& names,
                                       const Testbed& testbed) {
  std::vector<std::string> named = named_benches(names);
  std::erase_if(named, [&](const std::string& name) {
    const isa::Unit unit = benches::unit_named(name);
    if (unit == isa::Unit::kNone) return false;
    return (names.empty() ? testbed.chip.lanes[isa::mode(unit)] : testbed.chip.lanes_of(unit)) == 0;
  });
  if (names.empty() && !testbed.options.rtl_dir.empty()) {
    std::ranges::move(sm_benches_for_users_files(named, testbed), std::back_inserter(named));
  }
  return named;
}

std::vector<std::string> named_units(const std::vector<std::string>& names,
                                     const Testbed& testbed) {
  std::vector<std::string> named = named_benches(names, testbed);
  std::erase_if(named, [](const std::string& name) {
    return units::block_named(name) != nullptr || benches::sm_bench_named(name) != nullptr;
  });
  return named;
}

void announce_users_files(units::Library& library, const std::vector<units::Design>& designs) {
  const std::filesystem::path& folder = library.options().rtl_dir;
  if (folder.empty()) return;
  std::set<const units::Source*> used;
  std::string tops;
  for (const units::Design& design : designs) {
    for (const units::Source* source : library.rtl().sources().used_by(design.top))
      used.insert(source);
    if (tops.find(design.top) == std::string::npos) tops += (tops.empty() ? "" : ", ") + design.top;
  }
  for (const units::Source* source : library.rtl().sources().users_sources()) {
    if (used.contains(source)) {
      fmt::print(stderr, "warpglass: using {}\n", source->path.string());
      note_tables(*source, library.rtl().sources());
    } else if (source->is_users) {
      fmt::print(stderr, "warpglass: {} is no part of what is tested\n", source->path.string());
    }
  }
  if (std::ranges::any_of(used, &units::Source::in_users_folder)) return;
  throw InputError("{}: none of the folder's files is part of {}", folder.string(),
                   tops.empty() ? "this, which needs no unit" : tops);
}

}  // namespace warpglass::cli
