// A chip file's keys as they are written.
#pragma once

#include "sc_models/chip/config.h"

namespace warpglass::chip {

// Of a preset or a chip file, with the files that it extends. Unlike load_config, this derives no
// key from another, and does not ask whether they fit together. Throws InputError.
Config read_chip_file(const std::string& gpu);

}  // namespace warpglass::chip
