// A texture as TEX finds it in device memory: its descriptor, and where its texels lie.
// docs/textures.md gives the rules of sampling.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/isa/operation.h"

namespace warpglass::isa {

enum class Channel : std::uint8_t { kU8, kS8, kU16, kS16, kU32, kS32, kF16, kF32 };
enum class Wrap : std::uint8_t { kRepeat, kClamp, kMirror, kBorder };
enum class Filter : std::uint8_t { kPoint, kLinear };

inline constexpr unsigned kMaxTextureLevels = 17, kMaxAnisotropy = 16;

// A tile is one cache line, 32 bytes of 4 rows. Each of its sectors holds 16 bytes of 2 rows.
inline constexpr unsigned kTileRowBytes = 32, kTileRows = 4, kTileBytes = 128;

// One level of detail. It holds all its slices: those of a volume, or the layers and faces.
struct TextureLevel {
  std::uint64_t offset;  // from the texture's address
  std::uint32_t width, height, slices;
  std::uint32_t texel_bytes;
  std::uint64_t row_bytes, slice_bytes;
  bool tiled;

  std::uint64_t end() const { return offset + slices * slice_bytes; }

  // From the texture's address, for byte `x` of a row.
  std::uint64_t byte_at(std::uint64_t x, std::uint32_t y, std::uint32_t slice) const {
    const std::uint64_t start = offset + slice * slice_bytes;
    if (!tiled) return start + y * row_bytes + x;
    const std::uint64_t in_tile = (y & 2) << 5 | (x & 16) << 1 | (y & 1) << 4 | (x & 15);
    return start + (y - y % kTileRows) * row_bytes + x / kTileRowBytes * kTileBytes + in_tile;
  }
  std::uint64_t texel_at(std::uint32_t x, std::uint32_t y, std::uint32_t slice) const {
    return byte_at(std::uint64_t{x} * texel_bytes, y, slice);
  }
};

// A texture's handle is the generic address of these 64 bytes, which is a multiple of 64. The
// defaults describe packed rows of RGBA8, read as floats from 0 to 1. Row 0 is at coordinate 0.
struct TextureDescriptor {
  std::uint64_t address = 0;  // generic; a multiple of the texel's size
  std::uint32_t width = 1, height = 1;
  std::uint32_t depth = 1;  // of a volume; else layers, six for each cube: +x -x +y -y +z -z
  std::uint32_t pitch = 0;  // bytes from row to row of an untiled level 0; 0 for packed rows
  std::array<std::uint32_t, 4> border{};       // as TEX returns it
  float bias = 0;                              // added to the level of detail,
  float least_level = 0, greatest_level = 64;  // which is then clamped
  Channel channel = Channel::kU8;
  std::uint8_t channels = 4;  // 1, 2 or 4; the missing ones read as 0, 0, 1
  std::uint8_t levels = 1;    // each half the size of the last, rounded down
  std::uint8_t anisotropy = 1;
  std::array<Wrap, 3> wrap{};
  Filter magnify = Filter::kLinear, minify = Filter::kLinear, between_levels = Filter::kLinear;
  bool is_tiled = false;
  bool is_volume : 1 = false;              // levels halve the depth too
  bool normalised_coordinates : 1 = true;  // from 0 to 1, not in texels
  bool normalised_values : 1 = true;       // 8- and 16-bit integers read as floats up to 1
  bool is_srgb : 1 = false;                // so are the first three kU8 channels, less their gamma
  std::uint8_t reserved : 4 = 0;

  unsigned channel_bytes() const {
    constexpr std::array<unsigned, 8> kBytes = {1, 1, 2, 2, 4, 4, 2, 4};
    return kBytes[mode(channel)];
  }
  unsigned texel_bytes() const { return channels * channel_bytes(); }
  bool gives_floats() const {
    return channel >= Channel::kF16 || (normalised_values && channel < Channel::kU32);
  }

  // Levels follow each other, each from a multiple of 128 bytes.
  TextureLevel level(unsigned index) const {
    const auto round_up = [](std::uint64_t n, unsigned unit) {
      return (n + unit - 1) / unit * unit;
    };
    TextureLevel at{.texel_bytes = texel_bytes(), .tiled = is_tiled};
    for (unsigned i = 0; i <= index; ++i) {
      at.offset = round_up(at.end(), kTileBytes);
      at.width = std::max(width >> i, 1U);
      at.height = std::max(height >> i, 1U);
      at.slices = is_volume ? std::max(depth >> i, 1U) : depth;
      at.row_bytes =
          round_up(std::uint64_t{at.width} * at.texel_bytes, is_tiled ? kTileRowBytes : 1);
      if (i == 0 && !is_tiled && pitch != 0) at.row_bytes = pitch;
      at.slice_bytes = at.row_bytes * round_up(at.height, is_tiled ? kTileRows : 1);
    }
    return at;
  }
  // From its address to the end of its last texel or tile.
  std::uint64_t bytes() const {
    const TextureLevel last = level(levels - 1);
    return last.end() - (is_tiled ? 0 : last.row_bytes - std::uint64_t{last.width} * texel_bytes());
  }
};
static_assert(sizeof(TextureDescriptor) == 64);

// What a surface's handle points at.
struct SurfaceDescriptor {
  std::uint32_t width, height, slices;  // the width is in bytes
  std::uint32_t tiled_row_bytes;        // 0 if each slice is one plain row
  std::uint64_t address, slice_bytes;
};

}  // namespace warpglass::isa
