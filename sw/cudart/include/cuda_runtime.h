// Everything that a CUDA file may use without including it. The compiler reads this first.
// NVIDIA spreads it over many headers, whose names are links to this one.
#ifndef __CUDA_RUNTIME_H__  // programs test for this name
#define __CUDA_RUNTIME_H__

#include "cuda_runtime_api.h"

#ifdef __CUDACC__
#define __NVCC__ 1
#define __CUDACC_VER_MAJOR__ (CUDART_VERSION / 1000)
#define __CUDACC_VER_MINOR__ 0
#define __CUDACC_VER_BUILD__ 0

// The device's overloads come before the standard headers: clang takes a constexpr function such as
// std::exp for device code too, unless it has already seen a device version.
#include "warpglass/atomics.h"
#include "warpglass/intrinsics.h"
#include "warpglass/math.h"
#include "warpglass/ordered_atomics.h"
#include "warpglass/packed.h"
#include "warpglass/shifts.h"
#include "warpglass/textures.h"
#include "warpglass/threads.h"

// From GCC 14 on, constexpr functions such as std::clamp name this, though they never call it.
namespace std {
__device__ inline void __glibcxx_assert_fail() {}
}  // namespace std

// nvcc brings these in, and programs rely on it.
#include <assert.h>
#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include <limits>
#include <new>

// What <<<...>>> calls. The last two arguments let a launch that cannot fit be named by its line.
extern "C" unsigned __cudaPushCallConfiguration(
    dim3 grid, dim3 block, size_t shared_bytes = 0, cudaStream_t stream = 0,
    const char* file = __builtin_FILE(),
    int line = __builtin_LINE()) __asm__("__cudaPushCallConfigurationAt" WARPGLASS_STREAM_SUFFIX);

// The linker defines these bounds if there is any __managed__ variable.
extern "C" {
extern char __start_warpglass_managed[] __attribute__((weak, visibility("hidden")));
extern char __stop_warpglass_managed[] __attribute__((weak, visibility("hidden")));
void __cudaRegisterManagedSection(const void* start, const void* stop);
}
__attribute__((constructor(101))) static void __warpglass_register_managed() {
  __cudaRegisterManagedSection(__start_warpglass_managed, __stop_warpglass_managed);
}
#endif

// And NVIDIA's header these, for any compiler.
#include <limits.h>
#include <stdlib.h>

#ifdef __cplusplus
#include <initializer_list>
#include <utility>

#include "warpglass/overloads.h"
#include "warpglass/texture_references.h"
#endif

#endif
