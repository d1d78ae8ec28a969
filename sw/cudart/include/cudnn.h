// cuDNN is not provided.
#pragma once

#include "warpglass/absent.h"

WARPGLASS_LIBRARY(cudnnHandle_t, cudnnStatus_t, CUDNN_STATUS_SUCCESS)
#define WARPGLASS_CUDNN(name) \
  WARPGLASS_ABSENT_CALL(cudnnStatus_t, name, "write the layer as a kernel")
WARPGLASS_CUDNN(cudnnCreate)
