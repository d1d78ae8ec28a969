// cuRAND's host API is not provided.
#pragma once

#include "warpglass/absent.h"

WARPGLASS_LIBRARY(curandGenerator_t, curandStatus_t, CURAND_STATUS_SUCCESS)
enum { CURAND_RNG_PSEUDO_DEFAULT = 100, CURAND_RNG_PSEUDO_XORWOW };
#define WARPGLASS_CURAND(name)                \
  WARPGLASS_ABSENT_CALL(curandStatus_t, name, \
                        "draw in a kernel, with curand_init of <curand_kernel.h>")
WARPGLASS_CURAND(curandCreateGenerator)
WARPGLASS_CURAND(curandCreateGeneratorHost)
WARPGLASS_CURAND(curandGetDirectionVectors32)
WARPGLASS_CURAND(curandGetDirectionVectors64)
WARPGLASS_CURAND(curandCreatePoissonDistribution)
