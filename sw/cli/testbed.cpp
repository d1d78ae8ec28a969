#include "sw/cli/testbed.h"

#include <algorithm>

#include "sc_models/chip/config.h"
#include "sw/support/text.h"
#include "tb/benches/operations.h"

namespace warpglass::cli {

Testbed load_testbed(const std::string& gpu, const std::vector<std::string>& settings,
                     const std::filesystem::path& rtl_dir) {
  const chip::Config config = chip::load_config(gpu, settings);
  Testbed testbed = {{config.name, target_of(config)},
                     dispatch_shape(config),
                     {.rtl_dir = rtl_dir, .sfu_tables = config.sfu_tables}};
  for (std::size_t unit = 0; unit < config.sm.units.size(); ++unit) {
    testbed.chip.lanes[unit] = config.sm.units[unit].lanes;
  }
  return testbed;
}

std::vector<std::string> named_units(const std::vector<std::string>& names) {
  std::vector<std::string> all(isa::kUnitNames.begin(), isa::kUnitNames.end());
  all.emplace_back(kDispatch);
  for (const std::string& name : names) {
    if (std::ranges::count(all, name) != 0) continue;
    throw InputError("unknown unit {:?}; the nearest is {}", name, nearest(name, all));
  }
  return names.empty() ? all : names;
}

std::vector<std::string> named_units(const std::vector<std::string>& names,
                                     const Testbed& testbed) {
  std::vector<std::string> units = named_units(names);
  std::erase_if(units, [&](const std::string& name) {
    if (name == kDispatch) return false;
    const isa::Unit unit = benches::unit_named(name);
    return (names.empty() ? testbed.chip.lanes[isa::mode(unit)] : testbed.chip.lanes_of(unit)) == 0;
  });
  return units;
}

void list_replaced_files(const units::Library& library) {
  for (const std::string& file : library.replaced_files()) {
    fmt::print(stderr, "warpglass: using {}\n", file);
  }
}

}  // namespace warpglass::cli
