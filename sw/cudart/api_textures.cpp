// The runtime API: texture and surface objects, and texture references. Each is a descriptor in
// device memory, whose address is its handle.
#include <bit>

#include "sw/cudart/session.h"

namespace warpglass::cudart {
namespace {

using isa::TextureDescriptor;

constexpr const char* kTexture = "a texture";
constexpr std::size_t kMostLinearTexels = 1 << 30, kMostPitchedRows = 1 << 17;

// Programs bind more bytes than they have, and references do by default, so a row ends with its
// allocation.
TextureDescriptor over_memory(const Context& context, const void* pointer,
                              const cudaChannelFormatDesc& format, std::size_t row_bytes,
                              std::size_t rows = 1, std::size_t pitch = 0) {
  TextureDescriptor texels = texel_format(format);
  const std::size_t unit = texels.texel_bytes();
  const Memory::Range* range = context.memory.find(address_of(pointer), unit);
  if (range == nullptr) refuse(kTexture, fmt::format("no allocation holds {}", pointer));
  const std::size_t offset = address_of(pointer) - range->start, room = range->bytes - offset;
  require(row_bytes >= unit && rows != 0 && rows <= kMostPitchedRows && pitch <= UINT32_MAX &&
          (address_of(pointer) | pitch) % unit == 0 && (rows == 1 || row_bytes <= pitch));
  texels.address = range->on_device + offset;
  texels.width = std::min(std::min(row_bytes, room) / unit, kMostLinearTexels);
  texels.height = rows;
  texels.pitch = rows > 1 ? pitch : 0;
  if (texels.bytes() > room) {
    refuse(kTexture,
           fmt::format("no allocation holds all {} bytes at {}", texels.bytes(), pointer));
  }
  return texels;
}

TextureDescriptor over_rows(const Context& context, const void* pointer,
                            const cudaChannelFormatDesc& format, std::size_t width,
                            std::size_t height, std::size_t pitch) {
  require(width <= kMostLinearTexels);
  return over_memory(context, pointer, format, width * texel_format(format).texel_bytes(), height,
                     pitch);
}

TextureDescriptor over_level(const Array& array) {
  const isa::TextureLevel level = array.layout();
  TextureDescriptor texels = array.texels;
  texels.address += level.offset;
  texels.width = level.width;
  texels.height = level.height;
  texels.depth = level.slices;
  texels.levels = 1;
  return texels;
}

isa::SurfaceDescriptor surface_over(const Array& array) {
  const isa::TextureLevel level = array.layout();
  return {.width = level.width * level.texel_bytes,
          .height = level.height,
          .slices = level.slices,
          .tiled_row_bytes = level.tiled ? std::uint32_t(level.row_bytes) : 0,
          .address = array.texels.address + level.offset,
          .slice_bytes = level.slice_bytes};
}

TextureDescriptor over_resource(const Context& context, const cudaResourceDesc& resource) {
  const auto& linear = resource.res.linear;
  const auto& rows = resource.res.pitch2D;
  switch (resource.resType) {
    case cudaResourceTypeArray: return over_level(context.textures.array(resource.res.array.array));
    case cudaResourceTypeMipmappedArray:
      return context.textures.mipmapped_array(resource.res.mipmap.mipmap).texels;
    case cudaResourceTypeLinear:
      return over_memory(context, linear.devPtr, linear.desc, linear.sizeInBytes);
    case cudaResourceTypePitch2D:
      return over_rows(context, rows.devPtr, rows.desc, rows.width, rows.height, rows.pitchInBytes);
  }
  throw Failure{cudaErrorInvalidValue};
}

// Linear memory is only fetched from, so it ignores filters.
TextureDescriptor sampled(TextureDescriptor texture, const cudaTextureDesc& how, bool is_linear) {
  texture.normalised_coordinates = how.normalizedCoords != 0;
  texture.normalised_values = how.readMode == cudaReadModeNormalizedFloat;
  texture.is_srgb = how.sRGB != 0;
  require(texture.gives_floats() || !texture.normalised_values, cudaErrorInvalidNormSetting);
  texture.magnify = texture.minify = isa::Filter::kPoint;
  texture.wrap.fill(isa::Wrap::kClamp);
  if (is_linear) return texture;

  require(unsigned(how.filterMode | how.mipmapFilterMode) <= cudaFilterModeLinear);
  require(texture.gives_floats() || how.filterMode == cudaFilterModePoint,
          cudaErrorInvalidFilterSetting);
  const bool may_be_cube = !texture.is_volume && texture.depth % 6 == 0;
  if (may_be_cube && how.seamlessCubemap != 0 && how.filterMode == cudaFilterModeLinear) {
    refuse(kTexture, "filtering across a cube's edges is not supported; clear seamlessCubemap",
           cudaErrorNotSupported);
  }
  for (unsigned axis = 0; axis < 3; ++axis) {
    const cudaTextureAddressMode mode = how.addressMode[axis];
    require(unsigned(mode) <= cudaAddressModeBorder);
    const bool can_repeat = texture.normalised_coordinates || mode == cudaAddressModeBorder;
    texture.wrap[axis] = can_repeat ? isa::Wrap(mode) : isa::Wrap::kClamp;
  }
  texture.magnify = texture.minify = isa::Filter(how.filterMode);
  texture.between_levels = isa::Filter(how.mipmapFilterMode);
  texture.border = std::bit_cast<decltype(texture.border)>(how.borderColor);
  texture.anisotropy = std::clamp(how.maxAnisotropy, 1U, isa::kMaxAnisotropy);
  texture.bias = how.mipmapLevelBias;
  texture.least_level = how.minMipmapLevelClamp;
  texture.greatest_level = how.maxMipmapLevelClamp;
  return texture;
}

TextureDescriptor sampled(const Textures::Binding& binding, const textureReference& reference) {
  const auto& [s, t, r] = reference.addressMode;
  return sampled(binding.texels,
                 {.addressMode = {s, t, r},
                  .filterMode = reference.filterMode,
                  .readMode = reference.readMode,
                  .sRGB = reference.sRGB,
                  .normalizedCoords = reference.normalized,
                  .maxAnisotropy = reference.maxAnisotropy,
                  .mipmapFilterMode = reference.mipmapFilterMode,
                  .mipmapLevelBias = reference.mipmapLevelBias,
                  .minMipmapLevelClamp = reference.minMipmapLevelClamp,
                  .maxMipmapLevelClamp = reference.maxMipmapLevelClamp},
                 binding.is_linear);
}

template <typename Descriptor>
auto bytes_of_descriptor(const Descriptor& descriptor) {
  return std::bit_cast<std::array<std::uint8_t, sizeof descriptor>>(descriptor);
}

isa::Address place_descriptor(Context& context, std::span<const std::uint8_t> bytes,
                              const std::string& label) {
  const auto address = context.device->allocate(bytes.size(), isa::Space::kGlobal, label);
  require(address.has_value(), cudaErrorMemoryAllocation);
  context.device->write(*address, bytes);
  return *address;
}

using Objects = std::map<isa::Address, Textures::Object>;

const Textures::Object& object_in(const Objects& objects, isa::Address handle) {
  const auto found = objects.find(handle);
  require(found != objects.end());
  return found->second;
}

cudaError_t destroy_object(Objects Textures::* objects, isa::Address handle) {
  return with_context([&](Context& context) {
    if (handle == 0) return;
    require((context.textures.*objects).erase(handle) != 0);
    context.streams.wait_for_all();
    context.device->free(handle);
  });
}

template <typename Texels>
cudaError_t bind_reference(const textureReference* reference, size_t* offset, bool is_linear,
                           Texels texels) {
  return with_context([&](Context& context) {
    require(reference != nullptr, cudaErrorInvalidTexture);
    const Textures::Binding binding = {texels(context), is_linear};
    sampled(binding, *reference);
    context.loader.variable(reference);
    context.textures.references[reference].binding = binding;
    if (offset != nullptr) *offset = 0;
  });
}

}  // namespace

// Kernels that were launched before still need the old descriptor, so they finish first.
void update_texture_references(Context& context) {
  for (auto& [reference, state] : context.textures.references) {
    decltype(state.on_device) wanted{};
    if (state.binding) wanted = bytes_of_descriptor(sampled(*state.binding, *reference));
    if (wanted == state.on_device) continue;
    context.streams.wait_for_all();
    context.device->write(context.loader.variable(reference).address, wanted);
    state.on_device = wanted;
  }
}

extern "C" {

// ---- Objects ----

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* object, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* sampling,
                                    const cudaResourceViewDesc* view) {
  return with_context([&](Context& context) {
    require(object != nullptr && resource != nullptr && sampling != nullptr);
    require(view == nullptr, cudaErrorNotSupported);
    const TextureDescriptor texture = sampled(over_resource(context, *resource), *sampling,
                                              resource->resType == cudaResourceTypeLinear);
    *object = place_descriptor(context, bytes_of_descriptor(texture), "a texture object");
    context.textures.objects[*object] = {*resource, *sampling};
  });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* object, const cudaResourceDesc* resource) {
  return with_context([&](Context& context) {
    require(object != nullptr && resource != nullptr && resource->resType == cudaResourceTypeArray);
    const isa::SurfaceDescriptor surface =
        surface_over(context.textures.array(resource->res.array.array));
    *object = place_descriptor(context, bytes_of_descriptor(surface), "a surface object");
    context.textures.surfaces[*object] = {*resource};
  });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t object) {
  return destroy_object(&Textures::objects, object);
}
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t object) {
  return destroy_object(&Textures::surfaces, object);
}

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc* resource,
                                             cudaTextureObject_t object) {
  return with_context([&](Context& context) {
    output(resource) = object_in(context.textures.objects, object).resource;
  });
}
cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc* sampling, cudaTextureObject_t object) {
  return with_context([&](Context& context) {
    output(sampling) = object_in(context.textures.objects, object).sampling;
  });
}
cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc* resource,
                                             cudaSurfaceObject_t object) {
  return with_context([&](Context& context) {
    output(resource) = object_in(context.textures.surfaces, object).resource;
  });
}

// ---- References ----

cudaError_t cudaBindTexture(size_t* offset, const textureReference* reference, const void* texels,
                            const cudaChannelFormatDesc* format, size_t bytes) {
  return bind_reference(reference, offset, true, [&](const Context& context) {
    return over_memory(context, texels, output(format), bytes);
  });
}
cudaError_t cudaBindTexture2D(size_t* offset, const textureReference* reference, const void* texels,
                              const cudaChannelFormatDesc* format, size_t width, size_t height,
                              size_t pitch) {
  return bind_reference(reference, offset, false, [&](const Context& context) {
    return over_rows(context, texels, output(format), width, height, pitch);
  });
}
cudaError_t cudaBindTextureToArray(const textureReference* reference, cudaArray_const_t array,
                                   const cudaChannelFormatDesc* /*format*/) {
  return bind_reference(reference, nullptr, false, [&](const Context& context) {
    return over_level(context.textures.array(array));
  });
}
cudaError_t cudaBindTextureToMipmappedArray(const textureReference* reference,
                                            cudaMipmappedArray_const_t array,
                                            const cudaChannelFormatDesc* /*format*/) {
  return bind_reference(reference, nullptr, false, [&](const Context& context) {
    return context.textures.mipmapped_array(array).texels;
  });
}

// Kernels that were launched before still need the old descriptor.
cudaError_t cudaBindSurfaceToArray(const surfaceReference* reference, cudaArray_const_t array,
                                   const cudaChannelFormatDesc* /*format*/) {
  return with_context([&](Context& context) {
    const isa::SurfaceDescriptor surface = surface_over(context.textures.array(array));
    context.streams.wait_for_all();
    context.device->write(context.loader.variable(reference).address, bytes_of_descriptor(surface));
  });
}

cudaError_t cudaUnbindTexture(const textureReference* reference) {
  return with_context([&](Context& context) {
    require(reference != nullptr, cudaErrorInvalidTexture);
    context.textures.references[reference].binding.reset();
  });
}

cudaError_t cudaGetTextureReference(const textureReference** reference, const void* symbol) {
  return with_context([&](Context& context) {
    context.loader.variable(symbol);
    output(reference) = static_cast<const textureReference*>(symbol);
  });
}

// Any texel's address can be bound as it is.
cudaError_t cudaGetTextureAlignmentOffset(size_t* offset, const textureReference* reference) {
  return with_context([&](Context& context) {
    require(context.textures.references[reference].binding.has_value(),
            cudaErrorInvalidTextureBinding);
    output(offset) = 0;
  });
}

}  // extern "C"
}  // namespace warpglass::cudart
