// A step of the build: verilates the units of every preset, and the blocks, into
// lib/warpglass/units.
#include <cstdio>

#include "base/support/errors.h"
#include "base/support/files.h"
#include "sc_models/chip/config.h"
#include "sc_models/units/library.h"
#include "tb/loader/module_factory.h"
#include "tb/pins/blocks.h"

int main() {
  using namespace warpglass;
  try {
    std::vector<units::Design> designs;
    for (const std::string& preset : chip::preset_names()) {
      for (units::Design& design : chip::designs_of(chip::load_config(preset))) {
        designs.push_back(std::move(design));
      }
    }
    for (const units::ArithmeticBlock& block : units::blocks()) designs.push_back(block.harness());
    units::Library({}).rtl().prebuild(designs, install_dir() / "lib" / "warpglass" / "units");
  } catch (const Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
  return 0;
}
