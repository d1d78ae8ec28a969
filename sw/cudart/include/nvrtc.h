// NVRTC is not provided.
#pragma once

#include "warpglass/absent.h"

WARPGLASS_LIBRARY(nvrtcProgram, nvrtcResult, NVRTC_SUCCESS)
#define WARPGLASS_NVRTC(name)              \
  WARPGLASS_ABSENT_CALL(nvrtcResult, name, \
                        "put the kernel in a .cu file, and compile it with the program")
WARPGLASS_NVRTC(nvrtcCreateProgram)
