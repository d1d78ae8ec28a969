#include "sw/scene/texture.h"

#include <bit>
#include <cstring>

#include "base/support/errors.h"

namespace warpglass::scene {
namespace {

using Bytes = std::vector<std::uint8_t>;
using graphics::Format;

unsigned level_count(const Texture& texture) {
  const bool has_levels =
      texture.filtering == Filtering::kTrilinear && !texture.is_target && !texture.texels.empty();
  return has_levels ? std::bit_width(std::max(texture.width, texture.height)) : 1;
}

// Each texel is the mean of those that it covers: four, or at an odd side up to nine.
template <typename Channel>
Bytes halved(const Bytes& from, unsigned width, unsigned height, const Texture& texture) {
  const unsigned channels = channels_of(texture.format);
  const unsigned new_width = std::max(width / 2, 1U), new_height = std::max(height / 2, 1U);
  const auto first = [](unsigned at, unsigned size, unsigned new_size) {
    return at * size / new_size;
  };
  Bytes to;
  for (unsigned row = 0; row < texture.faces * new_height; ++row) {
    const unsigned top = first(row, height, new_height),
                   bottom = first(row + 1, height, new_height);
    for (unsigned i = 0; i < new_width * channels; ++i) {
      const unsigned left = first(i / channels, width, new_width);
      const unsigned right = first(i / channels + 1, width, new_width);
      double sum = 0;
      for (std::size_t y = top; y < bottom; ++y) {
        for (std::size_t x = left; x < right; ++x) {
          Channel value;
          std::memcpy(&value, &from[((y * width + x) * channels + i % channels) * sizeof value],
                      sizeof value);
          sum += value;
        }
      }
      const auto mean = Channel(sum / ((bottom - top) * (right - left)) +
                                (std::is_integral_v<Channel> ? 0.5 : 0));
      const auto bytes = std::bit_cast<std::array<std::uint8_t, sizeof mean>>(mean);
      for (const std::uint8_t byte : bytes) to.push_back(byte);
    }
  }
  return to;
}

}  // namespace

void Texture::add_face(const Image& image) {
  if (!texels.empty() && (image.width != width || image.height != height)) {
    throw InputError("the faces of a cube must be the same size");
  }
  width = image.width;
  height = image.height;
  texels.insert(texels.end(), image.rgba.begin(), image.rgba.end());
}

unsigned channels_of(Format format) {
  return format == Format::kR32f ? 1 : format == Format::kRg32f ? 2 : 4;
}

std::vector<Bytes> mipmaps(const Texture& texture) {
  std::vector<Bytes> levels = {texture.texels};
  const auto halve = texture.format == Format::kRgba8 ? halved<std::uint8_t> : halved<float>;
  for (unsigned i = 0; i + 1 < level_count(texture); ++i) {
    levels.push_back(halve(levels.back(), std::max(texture.width >> i, 1U),
                           std::max(texture.height >> i, 1U), texture));
  }
  return levels;
}

isa::TextureDescriptor descriptor_of(const Texture& texture) {
  const graphics::Surface rows{.format = texture.format, .width = texture.width};
  const isa::Filter filter =
      texture.filtering == Filtering::kPoint ? isa::Filter::kPoint : isa::Filter::kLinear;
  return {.width = texture.width,
          .height = texture.height,
          .depth = texture.faces,
          .pitch = texture.is_target ? std::uint32_t(rows.pitch()) : 0,
          .border = std::bit_cast<std::array<std::uint32_t, 4>>(texture.border),
          .channel = texture.format == Format::kRgba8     ? isa::Channel::kU8
                     : texture.format == Format::kRgba16f ? isa::Channel::kF16
                                                          : isa::Channel::kF32,
          .channels = std::uint8_t(channels_of(texture.format)),
          .levels = std::uint8_t(level_count(texture)),
          .anisotropy = std::uint8_t(texture.anisotropy),
          .wrap = {texture.wrap, texture.wrap, texture.wrap},
          .magnify = filter,
          .minify = filter,
          .between_levels = filter,
          .is_tiled = !texture.is_target};
}

Bytes laid_out(const Texture& texture, const isa::TextureDescriptor& descriptor) {
  Bytes bytes(descriptor.bytes());
  unsigned index = 0;
  for (const Bytes& texels : mipmaps(texture)) {
    const isa::TextureLevel level = descriptor.level(index++);
    for (std::size_t i = 0; i < texels.size() / level.texel_bytes; ++i) {
      const std::size_t row = i / level.width;
      std::memcpy(&bytes[level.texel_at(i % level.width, row % level.height, row / level.height)],
                  &texels[i * level.texel_bytes], level.texel_bytes);
    }
  }
  return bytes;
}

}  // namespace warpglass::scene
