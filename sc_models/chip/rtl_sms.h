// Which of a chip's SMs are whole RTL, and with what parameters.
#pragma once

#include <string>

#include "sc_models/chip/config.h"
#include "sc_models/chip/device.h"
#include "tb/pins/sm_shape.h"

namespace warpglass::units {
class Library;
}

namespace warpglass::chip {

// Throws InputError, naming each key, for a chip that rtl/sm cannot be.
sm_pins::Shape rtl_sm_shape(const Config& config);

// A file of the user's that a whole SM uses, and none of the chip's units; empty if there is none.
std::string users_file_of_sm(units::Library& library);

// As many as the options ask for, or else one if there is such a file. Throws InputError if the
// chip cannot have them.
unsigned rtl_sms_of(const Config& config, const Options& options, units::Library& library);

}  // namespace warpglass::chip
