// The arrays, texture objects and texture references of a context.
#pragma once

#include <map>
#include <optional>

#include "base/isa/kernel.h"
#include "base/isa/texture.h"
#include "sw/cudart/failure.h"

namespace warpglass::cudart {

class Context;

// A mipmapped array, or one level of an array. Its handle is a number.
struct Array {
  isa::TextureDescriptor texels;  // of the whole allocation
  cudaChannelFormatDesc format;
  cudaExtent extent;  // as the program sees it: 0 for a dimension that it lacks
  unsigned flags;
  enum Kind { kPlain, kMipmapped, kLevel } kind;
  unsigned level = 0;

  isa::TextureLevel layout() const { return texels.level(level); }
};

struct Textures {
  struct Object {
    cudaResourceDesc resource;
    cudaTextureDesc sampling;
  };
  struct Binding {
    isa::TextureDescriptor texels;
    bool is_linear;
  };
  struct Reference {
    std::optional<Binding> binding;
    std::array<std::uint8_t, sizeof(isa::TextureDescriptor)> on_device{};
  };

  // Throw Failure unless the handle names one.
  const Array& array(const void* handle) const;
  const Array& mipmapped_array(const void* handle) const;

  std::map<std::uintptr_t, Array> arrays;
  std::uintptr_t next_array = 1;
  std::map<isa::Address, Object> objects, surfaces;
  std::map<const textureReference*, Reference> references;
};

// One texel of this format. Throws Failure if textures have no such format.
isa::TextureDescriptor texel_format(const cudaChannelFormatDesc& format);

// A program may change a reference's fields at any time; they take effect at the next launch.
void update_texture_references(Context& context);

void describe_texture_limits(cudaDeviceProp& properties);

}  // namespace warpglass::cudart
