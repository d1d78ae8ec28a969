// Random programs for the whole SM. Their values are anything, and so may depend on races, which
// the retirement checker follows. But whatever the values are, no program faults or runs for ever.
#pragma once

#include <cstdint>
#include <string_view>

#include "tb/benches/sm/whole/program_text.h"
#include "tb/pins/sm_shape.h"

namespace warpglass::benches {

// While a kernel runs, the bench plays another SM that writes to its buffer of this name.
inline constexpr std::string_view kContestedBuffer = "contested";

// One to four kernels that fit an SM of that shape.
ProgramText random_program(std::uint64_t seed, const sm_pins::Shape& shape);

}  // namespace warpglass::benches
