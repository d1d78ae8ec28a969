// cuBLAS is not provided.
#pragma once

#include "cuComplex.h"
#include "warpglass/absent.h"
#ifdef __cplusplus
#include "cuda_fp16.h"
#endif

WARPGLASS_LIBRARY(cublasHandle_t, cublasStatus_t, CUBLAS_STATUS_SUCCESS)
typedef cublasHandle_t cublasLtHandle_t, cublasXtHandle_t;
#define WARPGLASS_CUBLAS(name)                \
  WARPGLASS_ABSENT_CALL(cublasStatus_t, name, \
                        "write the product as a kernel, or call a BLAS on the host")
WARPGLASS_CUBLAS(cublasCreate)
WARPGLASS_CUBLAS(cublasCreate_v2)
WARPGLASS_CUBLAS(cublasInit)
WARPGLASS_CUBLAS(cublasLtCreate)
WARPGLASS_CUBLAS(cublasXtCreate)
WARPGLASS_CUBLAS(cublasSgemm)
WARPGLASS_CUBLAS(cublasDgemm)
WARPGLASS_CUBLAS(cublasGemmEx)
