// What the headers of NVIDIA's libraries have here. A program may include them, and name their
// handles and statuses; the calls with which any use begins say what to do instead.
#pragma once

#include <stdint.h>

#include "../cuda_runtime.h"

#define WARPGLASS_ABSENT(advice) __attribute__((unavailable("not in Warpglass: " advice)))
#define WARPGLASS_LIBRARY(Handle, Status, success) \
  typedef struct Handle##_unused* Handle;          \
  typedef enum { success } Status;
#ifdef __cplusplus
#define WARPGLASS_ABSENT_CALL(Status, name, advice) Status name(...) WARPGLASS_ABSENT(advice);
#else
#define WARPGLASS_ABSENT_CALL(Status, name, advice) Status name() WARPGLASS_ABSENT(advice);
#endif
