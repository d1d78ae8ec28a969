// The runtime API: arrays, whose texels lie in tiles, and their formats.
#include <algorithm>
#include <bit>

#include "sw/cudart/session.h"

namespace warpglass::cudart {
namespace {

// As the CUDA programming guide gives them for each compute capability.
struct ArrayLimits {
  int row, width, height, volume, layered, layers;
};
ArrayLimits array_limits(unsigned major) {
  if (major < 2) return {8192, 65536, 32768, 2048, 8192, 512};
  if (major < 6) return {65536, 65536, 65535, 2048, 16384, 2048};
  return {131072, 131072, 65536, 16384, 32768, 2048};
}

void check_extent(const cudaExtent& extent, unsigned flags, const ArrayLimits& most) {
  const auto fits = [&](std::size_t width, std::size_t height, std::size_t depth) {
    return extent.width <= width && extent.height <= height && extent.depth <= depth;
  };
  const bool is_layered = (flags & cudaArrayLayered) != 0;
  require(extent.width != 0 && flags < 2 * cudaArrayTextureGather);
  if ((flags & cudaArrayCubemap) != 0) {
    require(extent.width == extent.height &&
            (is_layered ? extent.depth % 6 == 0 : extent.depth == 6));
  }
  if ((flags & (cudaArrayLayered | cudaArrayCubemap)) != 0) {
    require(extent.depth != 0 && fits(most.layered, most.layered, most.layers));
  } else if (extent.depth != 0) {
    require(extent.height != 0 && fits(most.volume, most.volume, most.volume));
  } else {
    require(fits(extent.height == 0 ? most.row : most.width, most.height, 0));
  }
}

std::uintptr_t add_array(Context& context, const Array& array) {
  context.textures.arrays[context.textures.next_array] = array;
  return context.textures.next_array++;
}

// The levels of a mipmapped array have the handles that follow its own.
std::uintptr_t allocate_array(Context& context, const cudaChannelFormatDesc* format,
                              cudaExtent extent, unsigned levels, unsigned flags,
                              Array::Kind kind) {
  require(format != nullptr);
  check_extent(extent, flags,
               array_limits(context.device->properties().target.compute_capability / 10));
  isa::TextureDescriptor texels = texel_format(*format);
  texels.width = extent.width;
  texels.height = std::max<std::size_t>(extent.height, 1);
  texels.depth = std::max<std::size_t>(extent.depth, 1);
  texels.is_tiled = texels.height > 1;
  texels.is_volume = (flags & (cudaArrayLayered | cudaArrayCubemap)) == 0;
  const unsigned longest =
      std::max({texels.width, texels.height, texels.is_volume ? texels.depth : 1});
  texels.levels = std::clamp<unsigned>(
      levels, 1, std::min<unsigned>(std::bit_width(longest), isa::kMaxTextureLevels));

  const auto address = context.device->allocate(texels.bytes(), isa::Space::kGlobal, "a cudaArray");
  require(address.has_value(), cudaErrorMemoryAllocation);
  texels.address = *address;
  const std::uintptr_t handle = add_array(context, {texels, *format, extent, flags, kind});
  for (unsigned i = 0; kind == Array::kMipmapped && i < texels.levels; ++i) {
    const isa::TextureLevel level = texels.level(i);
    const cudaExtent size = {level.width, extent.height != 0 ? level.height : 0,
                             extent.depth != 0 ? level.slices : 0};
    add_array(context, {texels, *format, size, flags, Array::kLevel, i});
  }
  return handle;
}

cudaError_t free_array(const void* handle, Array::Kind kind) {
  return with_context([&](Context& context) {
    if (handle == nullptr) return;
    auto& arrays = context.textures.arrays;
    const auto found = arrays.find(address_of(handle));
    require(found != arrays.end() && found->second.kind == kind, cudaErrorInvalidResourceHandle);
    context.streams.captures.forbid_unsafe("cudaFreeArray");
    context.streams.wait_for_all();
    context.device->free(found->second.texels.address);
    arrays.erase(found,
                 std::next(found, 1 + (kind == Array::kPlain ? 0 : found->second.texels.levels)));
  });
}

}  // namespace

const Array& Textures::array(const void* handle) const {
  const auto found = arrays.find(address_of(handle));
  require(found != arrays.end() && found->second.kind != Array::kMipmapped,
          cudaErrorInvalidResourceHandle);
  return found->second;
}

const Array& Textures::mipmapped_array(const void* handle) const {
  const auto found = arrays.find(address_of(handle));
  require(found != arrays.end() && found->second.kind == Array::kMipmapped,
          cudaErrorInvalidResourceHandle);
  return found->second;
}

isa::TextureDescriptor texel_format(const cudaChannelFormatDesc& format) {
  const auto [x, y, z, w, kind] = format;
  const bool is_float = kind == cudaChannelFormatKindFloat;
  require(unsigned(kind) <= cudaChannelFormatKindFloat &&
              (x == 32 || x == 16 || (x == 8 && !is_float)) && z == w &&
              (y == x ? z == x || z == 0 : y == 0 && z == 0),
          cudaErrorInvalidChannelDescriptor);
  const unsigned size = std::countr_zero(unsigned(x) / 8);
  return {
      .channel = isa::Channel(is_float ? isa::mode(isa::Channel::kF16) + size - 1
                                       : 2 * size + unsigned{kind == cudaChannelFormatKindSigned}),
      .channels = std::uint8_t((x + y + z + w) / x)};
}

void describe_texture_limits(cudaDeviceProp& p) {
  const auto [row, width, height, volume, layered, layers] = array_limits(p.major);
  const auto set = [](int* to, std::initializer_list<int> values) {
    std::ranges::copy(values, to);
  };
  p.textureAlignment = p.surfaceAlignment = 256;
  p.texturePitchAlignment = 32;
  p.maxTexture1DLinear = 1 << 27;
  p.maxTexture1D = p.maxSurface1D = row;
  p.maxTexture1DMipmap = p.maxTextureCubemap = p.maxSurfaceCubemap = layered;
  for (int* to : {p.maxTexture2D, p.maxSurface2D}) set(to, {width, height});
  for (int* to : {p.maxTexture2DMipmap, p.maxTexture2DGather}) set(to, {layered, layered});
  set(p.maxTexture2DLinear, {width, height, 1 << 20});
  for (int* to : {p.maxTexture3D, p.maxTexture3DAlt, p.maxSurface3D})
    set(to, {volume, volume, volume});
  for (int* to : {p.maxTexture1DLayered, p.maxSurface1DLayered}) set(to, {layered, layers});
  for (int* to : {p.maxTexture2DLayered, p.maxSurface2DLayered})
    set(to, {layered, layered, layers});
  for (int* to : {p.maxTextureCubemapLayered, p.maxSurfaceCubemapLayered})
    set(to, {layered, layers / 6 * 6});
}

extern "C" {

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                            cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format,
                              cudaExtent extent, unsigned flags) {
  return outside_capture("cudaMalloc3DArray", [&](Context& context) {
    output(array) = nullptr;
    *array = cudaArray_t(allocate_array(context, format, extent, 1, flags, Array::kPlain));
  });
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width,
                            size_t height, unsigned flags) {
  return cudaMalloc3DArray(array, format, {width, height, 0}, flags);
}

cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t* array,
                                     const cudaChannelFormatDesc* format, cudaExtent extent,
                                     unsigned levels, unsigned flags) {
  return outside_capture("cudaMallocMipmappedArray", [&](Context& context) {
    output(array) = nullptr;
    *array = cudaMipmappedArray_t(
        allocate_array(context, format, extent, levels, flags, Array::kMipmapped));
  });
}

cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t* array, cudaMipmappedArray_const_t whole,
                                       unsigned level) {
  return with_context([&](Context& context) {
    require(level < context.textures.mipmapped_array(whole).texels.levels);
    output(array) = cudaArray_t(address_of(whole) + 1 + level);
  });
}

cudaError_t cudaFreeArray(cudaArray_t array) { return free_array(array, Array::kPlain); }
cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t array) {
  return free_array(array, Array::kMipmapped);
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent, unsigned* flags,
                             cudaArray_t handle) {
  return with_context([&](Context& context) {
    const Array& array = context.textures.array(handle);
    if (format != nullptr) *format = array.format;
    if (extent != nullptr) *extent = array.extent;
    if (flags != nullptr) *flags = array.flags;
  });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
  return with_context(
      [&](Context& context) { output(format) = context.textures.array(array).format; });
}

}  // extern "C"
}  // namespace warpglass::cudart
