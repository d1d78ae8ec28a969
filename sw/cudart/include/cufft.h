// cuFFT is not provided.
#pragma once

#include "cuComplex.h"
#include "warpglass/absent.h"

WARPGLASS_LIBRARY(cufftHandle, cufftResult, CUFFT_SUCCESS)
typedef enum { CUFFT_R2C, CUFFT_C2R, CUFFT_C2C, CUFFT_D2Z, CUFFT_Z2D, CUFFT_Z2Z } cufftType;
typedef float cufftReal;
typedef double cufftDoubleReal;
typedef cuComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;
#define WARPGLASS_CUFFT(name)              \
  WARPGLASS_ABSENT_CALL(cufftResult, name, \
                        "write the transform as a kernel, or call FFTW on the host")
WARPGLASS_CUFFT(cufftCreate)
WARPGLASS_CUFFT(cufftPlan1d)
WARPGLASS_CUFFT(cufftPlan2d)
WARPGLASS_CUFFT(cufftPlan3d)
WARPGLASS_CUFFT(cufftPlanMany)
