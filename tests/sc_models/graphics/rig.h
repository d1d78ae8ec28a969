// A device to draw on, with small shaders written in PTX.
#pragma once

#include <cstring>
#include <string>
#include <vector>

#include "sc_models/chip/device.h"
#include "sc_models/graphics/commands.h"
#include "tb/benches/random.h"
#include "tb/golden/rasterizer.h"
#include "tests/testing.h"

namespace warpglass::graphics {

using benches::Random;
using chip::Engine;
using Four = std::array<float, 4>;

struct Vertex {
  Four position;
  Four colour = {1, 1, 1, 1};
};

inline float uniform(Random& random, float low, float high) {
  return low + (high - low) * float(random.bits(24)) / (1 << 24);
}

// Two triangles that fill the viewport.
std::vector<Vertex> backdrop(float depth, Four colour = {1, 1, 1, 1});

class Rig : public simt::Host {
 public:
  explicit Rig(const chip::Options& options = {.engine = Engine::kFunctional});

  chip::Device* operator->() const { return device_.get(); }

  // `body` finds the shared address of the thread's record in `record`, and has %f, %r and %p.
  BoundShader compile(isa::Shader shader, const std::string& body) const;

  // Cleared to `value`.
  Surface surface(Surface shape, Four value = {});

  // A draw of these vertices, in the colour of each primitive's first.
  Draw draw(const std::vector<Vertex>& vertices, const std::vector<Surface>& colours);

  template <typename Item>
  isa::Address upload(const std::vector<Item>& items) {
    const std::size_t bytes = items.size() * sizeof(Item);
    const isa::Address address = device_->allocate(bytes, isa::Space::kGlobal, "data").value();
    device_->write(address, {reinterpret_cast<const std::uint8_t*>(items.data()), bytes});
    return address;
  }

  template <typename Item>
  std::vector<Item> download(isa::Address address, std::size_t count) {
    std::vector<Item> items(count);
    REQUIRE(device_->read(address,
                          {reinterpret_cast<std::uint8_t*>(items.data()), count * sizeof(Item)}));
    return items;
  }

  // Every sample, row by row.
  template <typename Item>
  std::vector<Item> read(const Surface& surface) {
    const std::size_t row = surface.width * surface.samples * bytes_of(surface.format);
    const std::vector<std::uint8_t> bytes =
        download<std::uint8_t>(surface.address, surface.bytes());
    std::vector<Item> items(row / sizeof(Item) * surface.height);
    for (unsigned y = 0; y < surface.height; ++y) {
      std::memcpy(&items[y * row / sizeof(Item)], &bytes[y * surface.pitch()], row);
    }
    return items;
  }

  std::uint64_t serve(const simt::HostCall& /*call*/) override { return 0; }
  void warn(const std::string& message) override;

  // The colour as a varying, at the pixel's centre or its centroid.
  BoundShader smooth_shader(isa::Interpolation interpolation, bool at_centroid = false) const;
  // The flat colour, and then `more`, which finds it in %f0 to %f3.
  BoundShader flat_shader(isa::Shader shader = {}, const std::string& more = "") const;
  // Grey, with the least work.
  BoundShader plain_shader() const;

 private:
  std::unique_ptr<chip::Device> device_;
  BoundShader vertex_, pixel_;
};

}  // namespace warpglass::graphics
