// The C++ side of textures on the host: channel formats by type, and the texture<> of CUDA 11.
#pragma once

#include "../texture_types.h"
#include "../vector_types.h"

namespace __warpglass {

// A texel's type is a number, or a vector of them.
template <class Texel, class = void>
struct Channels {
  typedef Texel Type;
  enum { kCount = 1, kIsVector = 0 };
};
template <class Texel>
struct Channels<Texel, decltype(void(sizeof(Texel::x)))> {
  typedef decltype(Texel::x) Type;
  enum { kCount = sizeof(Texel) / sizeof(Type), kIsVector = 1 };
};

// What a reference gives: its texel, or as many floats.
template <class Texel, cudaTextureReadMode kMode,
          int kFloats = Channels<Texel>::kCount * Channels<Texel>::kIsVector>
struct Fetched {
  typedef Texel Type;
};
#define WARPGLASS_NORMALISED(count, Floats)                   \
  template <class Texel>                                      \
  struct Fetched<Texel, cudaReadModeNormalizedFloat, count> { \
    typedef Floats Type;                                      \
  };
WARPGLASS_NORMALISED(0, float)
WARPGLASS_NORMALISED(1, float1)
WARPGLASS_NORMALISED(2, float2)
WARPGLASS_NORMALISED(4, float4)
#undef WARPGLASS_NORMALISED

inline cudaChannelFormatKind kind_of(const void*) { return cudaChannelFormatKindNone; }
#define WARPGLASS_KIND(Type, kind) \
  inline cudaChannelFormatKind kind_of(const Type*) { return cudaChannelFormatKind##kind; }
WARPGLASS_KIND(char, Signed)
WARPGLASS_KIND(signed char, Signed)
WARPGLASS_KIND(short, Signed)
WARPGLASS_KIND(int, Signed)
WARPGLASS_KIND(unsigned char, Unsigned)
WARPGLASS_KIND(unsigned short, Unsigned)
WARPGLASS_KIND(unsigned, Unsigned)
WARPGLASS_KIND(float, Float)
#undef WARPGLASS_KIND

inline cudaChannelFormatDesc format_of(int count, int bits, cudaChannelFormatKind kind) {
  const cudaChannelFormatDesc format = {bits, count > 1 ? bits : 0, count > 2 ? bits : 0,
                                        count > 3 ? bits : 0, kind};
  return format;
}

}  // namespace __warpglass

template <class Texel>
cudaChannelFormatDesc cudaCreateChannelDesc() {
  typedef __warpglass::Channels<Texel> Channels;
  return __warpglass::format_of(Channels::kCount, 8 * sizeof(typename Channels::Type),
                                __warpglass::kind_of((const typename Channels::Type*)0));
}
#define WARPGLASS_HALVES(name, count)                                     \
  inline cudaChannelFormatDesc cudaCreateChannelDesc##name() {            \
    return __warpglass::format_of(count, 16, cudaChannelFormatKindFloat); \
  }
WARPGLASS_HALVES(Half, 1)
WARPGLASS_HALVES(Half1, 1)
WARPGLASS_HALVES(Half2, 2)
WARPGLASS_HALVES(Half4, 4)
#undef WARPGLASS_HALVES

// In device code clang turns a variable of this type into the address of its descriptor.
template <class Texel, int kGeometry = cudaTextureType1D,
          cudaTextureReadMode kMode = cudaReadModeElementType>
struct
#ifdef __CUDACC__
    __attribute__((device_builtin_texture_type))
#endif
    __texture_reference : textureReference {
  __texture_reference(int normalise = 0, cudaTextureFilterMode filter = cudaFilterModePoint,
                      cudaTextureAddressMode address = cudaAddressModeClamp,
                      cudaChannelFormatDesc format = cudaCreateChannelDesc<Texel>())
      : textureReference{normalise,
                         filter,
                         {address, address, address},
                         format,
                         0,
                         0,
                         cudaFilterModePoint,
                         0,
                         0,
                         0,
                         0,
                         kMode} {}
};

// A program for CUDA 12 may have something of its own by this name.
#ifndef WARPGLASS_NO_TEXTURE_REFERENCES
template <class Texel, int kGeometry = cudaTextureType1D,
          cudaTextureReadMode kMode = cudaReadModeElementType>
using texture = __texture_reference<Texel, kGeometry, kMode>;
#endif

// Many programs have a `surface` of their own, so only one that lacks it is reworded to use this.
template <class Unused, int kGeometry = cudaSurfaceType1D>
struct
#ifdef __CUDACC__
    __attribute__((device_builtin_surface_type))
#endif
    __surface_reference : surfaceReference {
};

inline cudaError_t cudaBindSurfaceToArray(const surfaceReference& reference,
                                          cudaArray_const_t array,
                                          const cudaChannelFormatDesc& format = {}) {
  return cudaBindSurfaceToArray(&reference, array, &format);
}

inline cudaError_t cudaBindTexture(size_t* offset, const textureReference& reference,
                                   const void* texels, const cudaChannelFormatDesc& format,
                                   size_t bytes = 0xffffffff) {
  return cudaBindTexture(offset, &reference, texels, &format, bytes);
}
inline cudaError_t cudaBindTexture(size_t* offset, const textureReference& reference,
                                   const void* texels, size_t bytes = 0xffffffff) {
  return cudaBindTexture(offset, &reference, texels, &reference.channelDesc, bytes);
}
inline cudaError_t cudaBindTexture2D(size_t* offset, const textureReference& reference,
                                     const void* texels, const cudaChannelFormatDesc& format,
                                     size_t width, size_t height, size_t pitch) {
  return cudaBindTexture2D(offset, &reference, texels, &format, width, height, pitch);
}
inline cudaError_t cudaBindTexture2D(size_t* offset, const textureReference& reference,
                                     const void* texels, size_t width, size_t height,
                                     size_t pitch) {
  return cudaBindTexture2D(offset, reference, texels, reference.channelDesc, width, height, pitch);
}

// An array has its own format.
inline cudaError_t cudaBindTextureToArray(const textureReference& reference,
                                          cudaArray_const_t array,
                                          const cudaChannelFormatDesc& format = {}) {
  return cudaBindTextureToArray(&reference, array, &format);
}
inline cudaError_t cudaBindTextureToMipmappedArray(const textureReference& reference,
                                                   cudaMipmappedArray_const_t array,
                                                   const cudaChannelFormatDesc& format = {}) {
  return cudaBindTextureToMipmappedArray(&reference, array, &format);
}
inline cudaError_t cudaUnbindTexture(const textureReference& reference) {
  return cudaUnbindTexture(&reference);
}
