// Explains a crash of the host on a device pointer.
#pragma once

#include "base/support/signals.h"
#include "sw/cudart/memory.h"

namespace warpglass::cudart {

// In the handler of the crash. Says nothing if the address is not the device's.
void explain_stray_access(SignalDetails signal, const Memory* memory);

}  // namespace warpglass::cudart
