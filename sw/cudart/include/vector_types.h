// char1 to double4, their make_ functions, and dim3.
#pragma once

#include "host_defines.h"

// clang-format off
#define WARPGLASS_QUADRUPLE(name, suffix, Type, alignment)                                         \
  typedef struct __align__(alignment) name##suffix { Type x, y, z, w; } name##suffix;              \
  WARPGLASS_ANYWHERE name##suffix make_##name##suffix(Type x, Type y, Type z, Type w) {            \
    name##suffix v = {x, y, z, w};                                                                 \
    return v;                                                                                      \
  }

// Pairs and quadruples are aligned to their size, up to 16 bytes, so one access moves them.
#define WARPGLASS_VECTORS(name, Type)                                                              \
  typedef struct name##1 { Type x; } name##1;                                                      \
  typedef struct __align__(2 * sizeof(Type)) name##2 { Type x, y; } name##2;                       \
  typedef struct name##3 { Type x, y, z; } name##3;                                                \
  WARPGLASS_ANYWHERE name##1 make_##name##1(Type x) { name##1 v = {x}; return v; }                 \
  WARPGLASS_ANYWHERE name##2 make_##name##2(Type x, Type y) { name##2 v = {x, y}; return v; }      \
  WARPGLASS_ANYWHERE name##3 make_##name##3(Type x, Type y, Type z) {                              \
    name##3 v = {x, y, z};                                                                         \
    return v;                                                                                      \
  }                                                                                                \
  WARPGLASS_QUADRUPLE(name, 4, Type, sizeof(Type) < 4 ? 4 * sizeof(Type) : 16)

// CUDA 13 names the alignment of those that are longer.
#define WARPGLASS_LONG_VECTORS(name, Type)                                                         \
  WARPGLASS_VECTORS(name, Type)                                                                    \
  WARPGLASS_QUADRUPLE(name, 4_16a, Type, 16)                                                       \
  WARPGLASS_QUADRUPLE(name, 4_32a, Type, 32)
// clang-format on

WARPGLASS_VECTORS(char, signed char)
WARPGLASS_VECTORS(uchar, unsigned char)
WARPGLASS_VECTORS(short, short)
WARPGLASS_VECTORS(ushort, unsigned short)
WARPGLASS_VECTORS(int, int)
WARPGLASS_VECTORS(uint, unsigned)
WARPGLASS_LONG_VECTORS(long, long)
WARPGLASS_LONG_VECTORS(ulong, unsigned long)
WARPGLASS_LONG_VECTORS(longlong, long long)
WARPGLASS_LONG_VECTORS(ulonglong, unsigned long long)
WARPGLASS_VECTORS(float, float)
WARPGLASS_LONG_VECTORS(double, double)
#undef WARPGLASS_LONG_VECTORS
#undef WARPGLASS_VECTORS
#undef WARPGLASS_QUADRUPLE

typedef struct dim3 {
  unsigned x, y, z;
#ifdef __cplusplus
  __host__ __device__ constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1)
      : x(width), y(height), z(depth) {}
  __host__ __device__ constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  __host__ __device__ constexpr operator uint3() const { return uint3{x, y, z}; }
#endif
} dim3;
