// NVML is not provided.
#pragma once

#include "warpglass/absent.h"

WARPGLASS_LIBRARY(nvmlDevice_t, nvmlReturn_t, NVML_SUCCESS)
#define WARPGLASS_NVML(name) \
  WARPGLASS_ABSENT_CALL(nvmlReturn_t, name, "use cudaGetDeviceProperties and cudaMemGetInfo")
WARPGLASS_NVML(nvmlInit)
WARPGLASS_NVML(nvmlInit_v2)
