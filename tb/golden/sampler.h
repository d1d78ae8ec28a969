// The golden sampler: what TEX gives one lane, straight from the rules in docs/textures.md. It
// reads flat memory and takes no time. The texture unit must give the same bits.
#pragma once

#include <array>
#include <cstdint>
#include <functional>

#include "base/isa/texture.h"

namespace warpglass::simt {
class TextureAccess;
}  // namespace warpglass::simt

namespace warpglass::golden {

using Texel = std::array<std::uint32_t, 4>;  // red, green, blue, alpha: floats or integers
using Vector3 = std::array<float, 3>;

class Sampler {
 public:
  // Gives the bytes at an offset from the texture's address.
  using Texels = std::function<const std::uint8_t*(std::uint64_t offset)>;

  // `texture` and `texels` must outlive it.
  Sampler(const isa::TextureDescriptor& texture, const Texels& texels, isa::Geometry geometry,
          std::uint32_t layer = 0)
      : texture_(texture), texels_(texels), geometry_(geometry), layer_(layer) {}

  // One texel, unfiltered; zeros outside the texture.
  Texel fetch(const std::array<std::int32_t, 3>& at, std::int32_t level) const;
  // One channel of the four texels that a bilinear sample of level 0 would blend.
  Texel gather(const Vector3& at, unsigned channel) const;

  Texel sample(const Vector3& at) const;  // level 0
  Texel sample(const Vector3& at, float level) const;
  // `across` and `down` are how far `at` moves from one pixel to the next.
  Texel sample(const Vector3& at, const Vector3& across, const Vector3& down, float bias) const;

 private:
  // A place on one face or layer, or in a volume.
  struct Point {
    Vector3 at;
    unsigned face = 0;
  };
  using Index = std::array<std::int64_t, 3>;

  unsigned dimensions() const { return is_cube(geometry_) ? 2 : coordinates_of(geometry_); }
  bool is_normalised() const { return texture_.normalised_coordinates || is_cube(geometry_); }
  Point project(const Vector3& at) const;
  Vector3 step_in_texels(const Vector3& at, const Vector3& step) const;
  std::int64_t position(const Point& point, unsigned axis, const isa::TextureLevel& level) const;

  Texel blend_levels(const Point& point, int detail) const;
  Texel filter(const Point& point, unsigned level, isa::Filter how) const;
  Texel wrapped(Index index, unsigned face, const isa::TextureLevel& level) const;
  Texel decode(std::uint64_t offset) const;

  const isa::TextureDescriptor& texture_;
  const Texels& texels_;
  isa::Geometry geometry_;
  std::uint32_t layer_;
};

// Fills in the result of a whole TEX. `memory` gives the bytes at an address of device memory.
// Throws a Fault for a bad descriptor.
void execute_texture(simt::TextureAccess& access, const Sampler::Texels& memory);

}  // namespace warpglass::golden
