// A scene's textures, any of which a pass may also draw into.
#pragma once

#include <string>
#include <vector>

#include "base/isa/texture.h"
#include "sc_models/graphics/commands.h"
#include "sw/scene/image.h"

namespace warpglass::scene {

struct AntiAliasing {
  unsigned samples = 1, extra_samples = 0;
};

inline const std::vector<std::string> kMsaaNames = {"1", "2", "4", "8"};
inline const std::vector<std::string> kCsaaNames = {"8", "16", "16q", "32"};
inline AntiAliasing msaa(std::size_t name) { return {1U << name}; }
inline AntiAliasing csaa(std::size_t name) {
  return std::array<AntiAliasing, 4>{{{4, 4}, {4, 12}, {8, 8}, {8, 24}}}[name];
}

enum class Filtering { kPoint, kBilinear, kTrilinear };

struct Texture {
  std::string name;
  graphics::Format format = graphics::Format::kRgba8;
  unsigned width = 0, height = 0;
  unsigned faces = 1;                // 6 for a cube
  std::vector<std::uint8_t> texels;  // in packed rows, face after face; empty for zeros

  Filtering filtering = Filtering::kTrilinear;
  isa::Wrap wrap = isa::Wrap::kRepeat;
  std::array<float, 4> border{};
  unsigned anisotropy = 1;

  bool is_target = false;  // then it has one level
  AntiAliasing anti_aliasing;

  // Throws InputError if it is not the size of those before it.
  void add_face(const Image& image);
};

unsigned channels_of(graphics::Format format);

// Its texels, then those of each smaller level that it has, down to 1 x 1.
std::vector<std::vector<std::uint8_t>> mipmaps(const Texture& texture);

// With no address. A target is laid out as a graphics::Surface, and any other in tiles.
isa::TextureDescriptor descriptor_of(const Texture& texture);

// The bytes that the descriptor describes.
std::vector<std::uint8_t> laid_out(const Texture& texture,
                                   const isa::TextureDescriptor& descriptor);

}  // namespace warpglass::scene
