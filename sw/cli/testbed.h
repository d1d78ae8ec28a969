// What `eval` and `verify` need of a chip: its units, without the chip around them.
#pragma once

#include <string>
#include <vector>

#include "sc_models/units/library.h"
#include "tb/eval/machine.h"

namespace warpglass::cli {

struct Testbed {
  eval::Chip chip;
  isa::DispatchShape dispatch;
  units::LibraryOptions options;
};

// Throws InputError.
Testbed load_testbed(const std::string& gpu, const std::vector<std::string>& settings,
                     const std::filesystem::path& rtl_dir);

inline constexpr std::string_view kDispatch = "dispatch";

// The names, or with none those of all the units. Throws InputError for one that is unknown.
std::vector<std::string> named_units(const std::vector<std::string>& names);

// The same, of the units that this chip has.
std::vector<std::string> named_units(const std::vector<std::string>& names, const Testbed& testbed);

// On standard error.
void list_replaced_files(const units::Library& library);

}  // namespace warpglass::cli
