// NCCL is not provided.
#pragma once

#include "warpglass/absent.h"

WARPGLASS_LIBRARY(ncclComm_t, ncclResult_t, ncclSuccess)
#define WARPGLASS_NCCL(name) \
  WARPGLASS_ABSENT_CALL(ncclResult_t, name, "there is one device, so use cudaMemcpy")
WARPGLASS_NCCL(ncclGetUniqueId)
WARPGLASS_NCCL(ncclCommInitAll)
WARPGLASS_NCCL(ncclCommInitRank)
