// Programs include this out of habit. The driver API that NVIDIA's version declares is not
// provided.
#pragma once

#include <stdint.h>

#include "cuda_runtime.h"

#define CUDA_VERSION CUDART_VERSION
