// What `eval` and `verify` need of a chip: its units, without the chip around them.
#pragma once

#include <string>
#include <vector>

#include "sc_models/units/library.h"
#include "tb/pins/sm_shape.h"
#include "tools/eval/machine.h"

namespace warpglass::cli {

struct Testbed {
  eval::Chip chip;
  isa::DispatchShape dispatch;
  units::LibraryOptions options;
  std::string gpu, sm_gpu;  // as for --gpu
  std::vector<std::string> settings;

  // Throws InputError, naming the key, if the RTL SM cannot be this chip's.
  sm_pins::Shape sm() const;

  // Of the benches with these names, and of those that the program can use.
  std::vector<units::Design> designs(const std::vector<std::string>& names) const;
  std::vector<units::Design> designs(const eval::Program& program) const;
};

// With no `gpu` the SM is GF100's, and so are the units if `names` has a bench of the SM's; else
// they are GV100's. Throws InputError.
Testbed load_testbed(const std::string& gpu, const std::vector<std::string>& settings,
                     const std::filesystem::path& rtl_dir,
                     const std::vector<std::string>& names = {});

inline constexpr std::string_view kDispatch = "dispatch", kWholeSm = "sm";

// The names, or with none those of all the units that this chip has. Throws InputError.
std::vector<std::string> named_units(const std::vector<std::string>& names, const Testbed& testbed);

// A bench is named after its unit, or after its block's module, whose "wg_" may be left out. Gives
// the full names, or with none those of all but the SM's, which take long to build. Throws
// InputError for one that is unknown.
std::vector<std::string> named_benches(const std::vector<std::string>& names);

// The same, less the units that this chip lacks. With no names, it adds the SM's benches that it
// takes to reach all of the user's files.
std::vector<std::string> named_benches(const std::vector<std::string>& names,
                                       const Testbed& testbed);

// Says on standard error which of the user's files are part of these designs, and which are not.
// Throws InputError if none is.
void announce_users_files(units::Library& library, const std::vector<units::Design>& designs);

}  // namespace warpglass::cli
