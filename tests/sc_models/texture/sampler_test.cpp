// The golden sampler, against values worked out from the CUDA guide's and Direct3D's formulas.
#include "tb/golden/sampler.h"

#include <cmath>
#include <cstring>
#include <random>
#include <set>
#include <vector>

#include "tests/testing.h"

namespace warpglass::golden {
namespace {

using isa::Channel;
using isa::Filter;
using isa::Geometry;
using isa::Wrap;

struct Image {
  // One channel of floats, with `value(level, x, y, slice)` in each texel.
  template <typename Value>
  Image(isa::TextureDescriptor shape, Value value) : texture(shape) {
    texture.channel = Channel::kF32;
    texture.channels = 1;
    bytes.resize(texture.bytes());
    for (unsigned l = 0; l < texture.levels; ++l) {
      const isa::TextureLevel level = texture.level(l);
      for (unsigned i = 0; i < level.width * level.height * level.slices; ++i) {
        const unsigned x = i % level.width, y = i / level.width % level.height,
                       z = i / level.width / level.height;
        const auto texel = float(value(l, x, y, z));
        std::memcpy(&bytes[level.texel_at(x, y, z)], &texel, sizeof texel);
      }
    }
  }

  Sampler as(Geometry geometry, unsigned layer = 0) const {
    return {texture, texels, geometry, layer};
  }

  isa::TextureDescriptor texture;
  std::vector<std::uint8_t> bytes;
  Sampler::Texels texels = [this](std::uint64_t offset) { return &bytes.at(offset); };
};

float red(const Texel& texel) { return std::bit_cast<float>(texel[0]); }

const auto kPlace = [](unsigned, unsigned x, unsigned y, unsigned z) {
  return x + 10 * y + 100 * z;
};
const auto kLevel = [](unsigned level, unsigned, unsigned, unsigned) { return level; };

TEST_CASE("linear filtering has eight fraction bits, with texel centres at the halves") {
  const Image image({.width = 4, .height = 4, .depth = 4, .normalised_coordinates = false}, kPlace);
  CHECK(red(image.as(Geometry::k1D).sample({1.5F})) == 1);
  CHECK(red(image.as(Geometry::k1D).sample({1.6F})) == 1 + 26.0F / 256);  // 25.6 rounds up
  CHECK(red(image.as(Geometry::k1D).sample({2.499F})) == 2);
  CHECK(red(image.as(Geometry::k2D).sample({1.75F, 3})) == 1.25F + 25);
  CHECK(red(image.as(Geometry::k3D).sample({1.75F, 3, 0.75F})) == 1.25F + 25 + 25);
  CHECK(red(image.as(Geometry::kLayered2D, 99).sample({0.5F, 0.5F})) == 300);
  CHECK(image.as(Geometry::k2D).gather({1.75F, 3}, 0) ==
        std::bit_cast<Texel>(std::array<float, 4>{31, 32, 22, 21}));
}

TEST_CASE("each wrap mode continues the texture in its own way") {
  using Row = std::vector<float>;
  const auto row = [](Wrap wrap) {
    const Image image({.width = 3,
                       .border = {std::bit_cast<std::uint32_t>(9.0F)},
                       .wrap = {wrap},
                       .magnify = Filter::kPoint},
                      kPlace);
    Row values;
    for (int i = -4; i < 7; ++i)
      values.push_back(red(image.as(Geometry::k1D).sample({(i + 0.5F) / 3})));
    return values;
  };
  CHECK(row(Wrap::kRepeat) == Row{2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0});
  CHECK(row(Wrap::kClamp) == Row{0, 0, 0, 0, 0, 1, 2, 2, 2, 2, 2});
  CHECK(row(Wrap::kMirror) == Row{2, 2, 1, 0, 0, 1, 2, 2, 1, 0, 0});
  CHECK(row(Wrap::kBorder) == Row{9, 9, 9, 9, 0, 1, 2, 9, 9, 9, 9});
}

TEST_CASE("the level of detail is the logarithm of the longer derivative") {
  Image image({.width = 64, .height = 64, .levels = 7}, kLevel);
  const auto level_for = [&](float across, float down, float bias = 0) {
    return red(image.as(Geometry::k2D).sample({}, {across / 64, 0}, {0, down / 64}, bias));
  };
  CHECK(level_for(0, 0) == 0);
  CHECK(level_for(1, 4) == 2);
  CHECK(level_for(3, 1) == std::floor(256 * std::log2(3.0F)) / 256);
  CHECK(level_for(4, 1, 1.5F) == 3.5F);
  CHECK(level_for(1e9F, 1) == 6);
  image.texture.anisotropy = 4;
  CHECK(level_for(8, 2) == 1);
  CHECK(level_for(32, 2) == 3);
  image.texture.between_levels = Filter::kPoint;
  CHECK(red(image.as(Geometry::k2D).sample({}, 2.5F)) == 2);
  CHECK(red(image.as(Geometry::k2D).sample({}, 2.51F)) == 3);
}

TEST_CASE("a cube's faces lie as Direct3D and CUDA lay them out") {
  const Image image({.width = 2, .height = 2, .depth = 12, .magnify = Filter::kPoint}, kPlace);
  const auto at = [&](float x, float y, float z) {
    return red(image.as(Geometry::kLayeredCube, 1).sample({x, y, z})) - 600;
  };
  CHECK(at(2, 1, 1) == 0);
  CHECK(at(-2, 1, 1) == 101);
  CHECK(at(1, 2, 1) == 211);
  CHECK(at(1, -2, 1) == 301);
  CHECK(at(1, 1, 2) == 401);
  CHECK(at(1, 1, -2) == 500);
}

TEST_CASE("formats convert as their names say") {
  const std::array<std::uint8_t, 4> bytes = {0x80, 0xff, 0x00, 0xc1};
  const Sampler::Texels texels = [&](std::uint64_t) { return bytes.data(); };
  const auto read = [&](const isa::TextureDescriptor& texture) {
    return Sampler(texture, texels, Geometry::k1D).fetch({}, 0);
  };
  const auto floats = [](std::array<float, 4> values) { return std::bit_cast<Texel>(values); };
  CHECK(read({}) == floats({128 / 255.0F, 1, 0, 193 / 255.0F}));
  CHECK(read({.channel = Channel::kS8, .channels = 2}) == floats({-1, -1 / 127.0F, 0, 1}));
  CHECK(read({.channel = Channel::kS16, .channels = 1, .normalised_values = false}) ==
        Texel{0xffff'ff80, 0, 0, 1});
  CHECK(read({.channel = Channel::kF16, .channels = 2}) ==
        Texel{0x7fff'ffff, 0xc020'0000, 0, 0x3f80'0000});
  CHECK(std::abs(red(read({.is_srgb = true})) - 0.21586F) < 1e-5);
}

TEST_CASE("no two texels share a byte, and all lie within the texture") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 40; ++trial) {
    const auto pick = [&](unsigned most) { return unsigned(1 + random() % most); };
    const isa::TextureDescriptor texture{.width = pick(20),
                                         .height = pick(9),
                                         .depth = pick(3),
                                         .channel = Channel(random() % 8),
                                         .channels = std::uint8_t(1 << random() % 3),
                                         .levels = std::uint8_t(pick(4)),
                                         .is_tiled = trial % 2 == 0,
                                         .is_volume = trial % 3 == 0};
    std::set<std::uint64_t> places;
    std::size_t count = 0;
    for (unsigned l = 0; l < texture.levels; ++l) {
      const isa::TextureLevel level = texture.level(l);
      for (unsigned i = 0; i < level.width * level.height * level.slices; ++i, ++count) {
        const unsigned row = i / level.width;
        places.insert(level.texel_at(i % level.width, row % level.height, row / level.height) /
                      level.texel_bytes);
      }
    }
    CHECK(places.size() == count);
    CHECK((*places.rbegin() + 1) * texture.texel_bytes() <= texture.bytes());
  }
}

}  // namespace
}  // namespace warpglass::golden
