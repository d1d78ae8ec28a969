// What kernels do with textures and surfaces.
#pragma once

#include "texture_references.h"

namespace __warpglass {

// TEX gives 32 bits a channel, of the kind that the texture's descriptor says.
template <class Texel>
WARPGLASS_DEVICE Texel texel_of(const unsigned (&words)[4]) {
  typename Channels<Texel>::Type channels[Channels<Texel>::kCount];
  for (int i = 0; i < Channels<Texel>::kCount; ++i) {
    __builtin_memcpy(&channels[i], &words[i], sizeof channels[i]);
  }
  Texel texel;
  __builtin_memcpy(&texel, channels, sizeof texel);
  return texel;
}

template <class Reference>
WARPGLASS_DEVICE cudaTextureObject_t handle_of(Reference reference) {
  cudaTextureObject_t handle;
  asm("mov.b64 %0, %1;" : "=l"(handle) : "l"(reference));
  return handle;
}

}  // namespace __warpglass

#define WARPGLASS_LIST(...) __VA_ARGS__

// Each function has three forms: on an object, with the result through a pointer, on a reference.
// clang-format off
#define WARPGLASS_FORMS(name, parameters, arguments)                                               \
  template <class Texel>                                                                           \
  WARPGLASS_DEVICE void name(Texel* result, cudaTextureObject_t object, WARPGLASS_LIST parameters) { \
    *result = name<Texel>(object, WARPGLASS_LIST arguments);                                       \
  }                                                                                                \
  template <class Texel, int kGeometry, cudaTextureReadMode kMode>                                 \
  WARPGLASS_DEVICE typename __warpglass::Fetched<Texel, kMode>::Type name(                         \
      __texture_reference<Texel, kGeometry, kMode> reference, WARPGLASS_LIST parameters) {         \
    return name<typename __warpglass::Fetched<Texel, kMode>::Type>(                                \
        __warpglass::handle_of(reference), WARPGLASS_LIST arguments);                              \
  }

#define WARPGLASS_TEX(instruction, rest, ...)                                                      \
  asm(instruction " {%0, %1, %2, %3}, [%4, " rest ";"                                              \
      : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3]) : "l"(object), __VA_ARGS__)

#define WARPGLASS_SAMPLE(name, parameters, arguments, ...)                                         \
  template <class Texel>                                                                           \
  WARPGLASS_DEVICE Texel name(cudaTextureObject_t object, WARPGLASS_LIST parameters) {             \
    unsigned words[4];                                                                             \
    WARPGLASS_TEX(__VA_ARGS__);                                                                    \
    return __warpglass::texel_of<Texel>(words);                                                    \
  }                                                                                                \
  WARPGLASS_FORMS(name, parameters, arguments)

// At level 0, at a given level, and with gradients. The place always has four operands.
#define WARPGLASS_GEOMETRY(name, geometry, Gradient, parameters, arguments, ...)                   \
  WARPGLASS_SAMPLE(name, parameters, arguments, "tex." geometry ".v4.u32.f32", "{%5, %6, %7, %8}]", \
                   __VA_ARGS__)                                                                    \
  WARPGLASS_SAMPLE(name##Lod, (WARPGLASS_LIST parameters, float level),                            \
                   (WARPGLASS_LIST arguments, level), "tex.level." geometry ".v4.u32.f32",         \
                   "{%5, %6, %7, %8}], %9", __VA_ARGS__, "f"(level))                               \
  WARPGLASS_SAMPLE(name##Grad, (WARPGLASS_LIST parameters, Gradient across, Gradient down),        \
                   (WARPGLASS_LIST arguments, across, down), "tex.grad." geometry ".v4.u32.f32",   \
                   "{%5, %6, %7, %8}], {%9, %10, %11, %11}, {%12, %13, %14, %14}", __VA_ARGS__,    \
                   WARPGLASS_##Gradient(across), WARPGLASS_##Gradient(down))
#define WARPGLASS_float(v) "f"(v), "f"(v), "f"(v)
#define WARPGLASS_float2(v) "f"(v.x), "f"(v.y), "f"(v.y)
#define WARPGLASS_float4(v) "f"(v.x), "f"(v.y), "f"(v.z)

WARPGLASS_SAMPLE(tex1Dfetch, (int x), (x), "tex.1d.v4.u32.s32", "{%5}]", "r"(x))
WARPGLASS_GEOMETRY(tex1D, "1d", float, (float x), (x), "f"(x), "f"(x), "f"(x), "f"(x))
WARPGLASS_GEOMETRY(tex2D, "2d", float2, (float x, float y), (x, y), "f"(x), "f"(y), "f"(y), "f"(y))
WARPGLASS_GEOMETRY(tex3D, "3d", float4, (float x, float y, float z), (x, y, z),
                   "f"(x), "f"(y), "f"(z), "f"(z))
WARPGLASS_GEOMETRY(texCubemap, "cube", float4, (float x, float y, float z), (x, y, z),
                   "f"(x), "f"(y), "f"(z), "f"(z))
WARPGLASS_GEOMETRY(tex1DLayered, "a1d", float, (float x, int layer), (x, layer),
                   "r"(layer), "f"(x), "f"(x), "f"(x))
WARPGLASS_GEOMETRY(tex2DLayered, "a2d", float2, (float x, float y, int layer), (x, y, layer),
                   "r"(layer), "f"(x), "f"(y), "f"(y))
WARPGLASS_GEOMETRY(texCubemapLayered, "acube", float4, (float x, float y, float z, int layer),
                   (x, y, z, layer), "r"(layer), "f"(x), "f"(y), "f"(z))

template <class Texels>
WARPGLASS_DEVICE Texels tex2Dgather(cudaTextureObject_t object, float x, float y, int channel = 0) {
  unsigned words[4];
  if (channel == 0) WARPGLASS_TEX("tld4.r.2d.v4.u32.f32", "{%5, %6}]", "f"(x), "f"(y));
  else if (channel == 1) WARPGLASS_TEX("tld4.g.2d.v4.u32.f32", "{%5, %6}]", "f"(x), "f"(y));
  else if (channel == 2) WARPGLASS_TEX("tld4.b.2d.v4.u32.f32", "{%5, %6}]", "f"(x), "f"(y));
  else WARPGLASS_TEX("tld4.a.2d.v4.u32.f32", "{%5, %6}]", "f"(x), "f"(y));
  return __warpglass::texel_of<Texels>(words);
}

// A surface moves 1 to 16 bytes, which travel here in up to four words.
#define WARPGLASS_SURFACE_ACCESS(ACCESS, geometry)                                                 \
  if (mode == cudaBoundaryModeZero) { WARPGLASS_SIZED(ACCESS, geometry, ".zero") }                 \
  else if (mode == cudaBoundaryModeClamp) { WARPGLASS_SIZED(ACCESS, geometry, ".clamp") }          \
  else { WARPGLASS_SIZED(ACCESS, geometry, ".trap") }
#define WARPGLASS_SIZED(ACCESS, geometry, boundary)                                                \
  if (sizeof(Value) == 1) ACCESS(geometry ".b8" boundary, "{%0}");                                 \
  if (sizeof(Value) == 2) ACCESS(geometry ".b16" boundary, "{%0}");                                \
  if (sizeof(Value) == 4) ACCESS(geometry ".b32" boundary, "{%0}");                                \
  if (sizeof(Value) == 8) ACCESS(geometry ".v2.b32" boundary, "{%0, %1}");                         \
  if (sizeof(Value) == 16) ACCESS(geometry ".v4.b32" boundary, "{%0, %1, %2, %3}");
#define WARPGLASS_SULD(form, data)                                                                 \
  asm volatile("suld.b." form " " data ", [%4, {%5, %6, %7, %7}];"                                 \
               : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])                    \
               : "l"(object), "r"(place[0]), "r"(place[1]), "r"(place[2]) : "memory")
#define WARPGLASS_SUST(form, data)                                                                 \
  asm volatile("sust.b." form " [%4, {%5, %6, %7, %7}], " data ";"                                 \
               :: "r"(words[0]), "r"(words[1]), "r"(words[2]), "r"(words[3]), "l"(object),         \
                  "r"(place[0]), "r"(place[1]), "r"(place[2]) : "memory")

#define WARPGLASS_SURFACE(name, geometry, parameters, arguments, ...)                              \
  template <class Value>                                                                           \
  WARPGLASS_DEVICE Value name##read(cudaSurfaceObject_t object, WARPGLASS_LIST parameters,         \
                                    cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {         \
    const int place[3] = {__VA_ARGS__};                                                            \
    unsigned words[4];                                                                             \
    WARPGLASS_SURFACE_ACCESS(WARPGLASS_SULD, geometry)                                             \
    Value value;                                                                                   \
    __builtin_memcpy(&value, words, sizeof value);                                                 \
    return value;                                                                                  \
  }                                                                                                \
  template <class Value>                                                                           \
  WARPGLASS_DEVICE void name##read(Value* value, cudaSurfaceObject_t object,                       \
                                   WARPGLASS_LIST parameters,                                      \
                                   cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {          \
    *value = name##read<Value>(object, WARPGLASS_LIST arguments, mode);                            \
  }                                                                                                \
  template <class Value>                                                                           \
  WARPGLASS_DEVICE void name##write(Value value, cudaSurfaceObject_t object,                       \
                                    WARPGLASS_LIST parameters,                                     \
                                    cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {         \
    static_assert(16 % sizeof(Value) == 0, "a surface holds 1, 2, 4, 8 or 16 bytes at a place");   \
    const int place[3] = {__VA_ARGS__};                                                            \
    unsigned words[4] = {};                                                                        \
    __builtin_memcpy(words, &value, sizeof value);                                                 \
    WARPGLASS_SURFACE_ACCESS(WARPGLASS_SUST, geometry)                                             \
  }                                                                                                \
  template <class Value, int kGeometry, class... Place>                                            \
  WARPGLASS_DEVICE Value name##read(__surface_reference<void, kGeometry> from, Place... place) {   \
    return name##read<Value>(__warpglass::handle_of(from), place...);                              \
  }                                                                                                \
  template <class Value, int kGeometry, class... Place>                                            \
  WARPGLASS_DEVICE void name##read(Value* value, __surface_reference<void, kGeometry> from,        \
                                   Place... place) {                                               \
    *value = name##read<Value>(__warpglass::handle_of(from), place...);                            \
  }                                                                                                \
  template <class Value, int kGeometry, class... Place>                                            \
  WARPGLASS_DEVICE void name##write(Value value, __surface_reference<void, kGeometry> to,          \
                                    Place... place) {                                              \
    name##write(value, __warpglass::handle_of(to), place...);                                      \
  }

WARPGLASS_SURFACE(surf1D, "1d", (int x), (x), x)
WARPGLASS_SURFACE(surf2D, "2d", (int x, int y), (x, y), x, y)
WARPGLASS_SURFACE(surf3D, "3d", (int x, int y, int z), (x, y, z), x, y, z)
WARPGLASS_SURFACE(surf1DLayered, "a1d", (int x, int layer), (x, layer), layer, x)
WARPGLASS_SURFACE(surf2DLayered, "a2d", (int x, int y, int layer), (x, y, layer), layer, x, y)
WARPGLASS_SURFACE(surfCubemap, "a2d", (int x, int y, int face), (x, y, face), face, x, y)
WARPGLASS_SURFACE(surfCubemapLayered, "a2d", (int x, int y, int face), (x, y, face), face, x, y)
// clang-format on
