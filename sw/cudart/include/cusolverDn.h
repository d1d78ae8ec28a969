// cuSOLVER is not provided.
#pragma once

#include "cusparse.h"
#include "warpglass/absent.h"

WARPGLASS_LIBRARY(cusolverDnHandle_t, cusolverStatus_t, CUSOLVER_STATUS_SUCCESS)
typedef cusolverDnHandle_t cusolverSpHandle_t;
#define WARPGLASS_CUSOLVER(name)                \
  WARPGLASS_ABSENT_CALL(cusolverStatus_t, name, \
                        "write the solver as kernels, or call LAPACK on the host")
WARPGLASS_CUSOLVER(cusolverDnCreate)
WARPGLASS_CUSOLVER(cusolverSpCreate)
