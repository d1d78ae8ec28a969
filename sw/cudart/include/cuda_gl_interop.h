// Sharing memory with OpenGL is not provided.
#pragma once

#include "warpglass/absent.h"

typedef struct cudaGraphicsResource* cudaGraphicsResource_t;
#define WARPGLASS_GL(name) \
  WARPGLASS_ABSENT_CALL(cudaError_t, name, "copy the pixels to the host with cudaMemcpy")
WARPGLASS_GL(cudaGLSetGLDevice)
WARPGLASS_GL(cudaGLRegisterBufferObject)
WARPGLASS_GL(cudaGraphicsGLRegisterBuffer)
WARPGLASS_GL(cudaGraphicsGLRegisterImage)
