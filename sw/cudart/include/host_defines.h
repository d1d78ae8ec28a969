// CUDA's qualifiers. Outside CUDA source, most of them mean nothing.
#pragma once

#ifdef __CUDACC__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __maxnreg__(count) _Pragma("message \"__maxnreg__ is ignored: use -maxrregcount\"")
// The runtime knows a managed variable by the section that the host's stand-in for it lies in.
#ifdef __CUDA_ARCH__
#define __managed__ __device__
#else
#define __managed__ __device__ __attribute__((section("warpglass_managed")))
#endif
#else
#define __managed__
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __launch_bounds__(...)
#define __maxnreg__(count)
#endif

#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __grid_constant__
#define CUDART_CB
#define CUDARTAPI

// A function of these headers has no source lines of its own, so a fault inside one is reported at
// the line that called it.
#ifdef __clang__
#define WARPGLASS_INLINE __inline__ __attribute__((always_inline, nodebug))
#else
#define WARPGLASS_INLINE __inline__
#endif
#define WARPGLASS_DEVICE static WARPGLASS_INLINE __device__
#define WARPGLASS_ANYWHERE static WARPGLASS_INLINE __host__ __device__

#ifdef __cplusplus
#define WARPGLASS_DEFAULT(value) = value
#else
#define WARPGLASS_DEFAULT(value)
#endif
