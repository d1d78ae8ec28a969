// cuSPARSE is not provided.
#pragma once

#include "cublas_v2.h"
#include "warpglass/absent.h"

WARPGLASS_LIBRARY(cusparseHandle_t, cusparseStatus_t, CUSPARSE_STATUS_SUCCESS)
#define WARPGLASS_CUSPARSE(name)                \
  WARPGLASS_ABSENT_CALL(cusparseStatus_t, name, \
                        "write the operation as a kernel, or do it on the host")
WARPGLASS_CUSPARSE(cusparseCreate)
