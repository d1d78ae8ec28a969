#include "tests/sc_models/graphics/rig.h"

#include <utility>

#include <fmt/core.h>

#include "sw/ptx/module.h"

namespace warpglass::graphics {
namespace {

isa::Shader of_colour(isa::Shader shader, isa::Interpolation interpolation) {
  shader.stage = isa::Stage::kPixel;
  shader.outputs = std::max(shader.outputs, 1U);
  for (unsigned word = 4; word < 8; ++word) shader.varyings.push_back({word, interpolation});
  return shader;
}

const std::string kStoreColour = "st.shared.v4.f32 [record+32], {%f0,%f1,%f2,%f3};";

}  // namespace

std::vector<Vertex> backdrop(float depth, Four colour) {
  std::vector<Vertex> vertices;
  for (const unsigned corner : {0, 1, 2, 2, 1, 3}) {
    vertices.push_back(
        {{corner % 2 == 0 ? -1.0F : 1.0F, corner < 2 ? -1.0F : 1.0F, depth, 1}, colour});
  }
  return vertices;
}

Rig::Rig(const chip::Options& options)
    : device_(chip::Device::create(options, *this)),
      vertex_(compile({.inputs = 2, .outputs = 2}, R"(
        ld.shared.v4.f32 {%f0,%f1,%f2,%f3}, [record+16]; ld.shared.v4.f32 {%f4,%f5,%f6,%f7}, [record+32];
        st.shared.v4.f32 [record+48], {%f0,%f1,%f2,%f3}; st.shared.v4.f32 [record+64], {%f4,%f5,%f6,%f7};)")),
      pixel_(flat_shader()) {}

BoundShader Rig::compile(isa::Shader shader, const std::string& body) const {
  const std::string text = fmt::format(R"(.version 7.0
    .target sm_70
    .address_size 64
    .visible .entry shader() {{
      .reg .pred %p<4>; .reg .b32 %r<16>, record; .reg .f32 %f<32>;
      mov.u32 record, %tid.x; mul.lo.u32 record, record, {};
      {}
    }})",
                                       shader.record_bytes(), body);
  shader.kernel = std::make_shared<isa::Kernel>(
      ptx::Module(text, "test.ptx").compile("shader", device_->properties().target));
  return {shader};
}

BoundShader Rig::flat_shader(isa::Shader shader, const std::string& more) const {
  return compile(of_colour(std::move(shader), isa::Interpolation::kFlat), R"(
    ld.shared.u32 %r0, [record+8];
    ld.shared.f32 %f0, [%r0+40]; ld.shared.f32 %f1, [%r0+56];
    ld.shared.f32 %f2, [%r0+72]; ld.shared.f32 %f3, [%r0+88];)" + kStoreColour +
                                                                              more);
}

BoundShader Rig::smooth_shader(isa::Interpolation interpolation, bool at_centroid) const {
  const auto plane = [](unsigned to, unsigned index) {
    return fmt::format(
        "ld.shared.v4.f32 {{%f10,%f11,%f12,%f13}}, [%r0+{}];"
        "ipa.f32 %f{}, {{%f10,%f11}}, {{%f8,%f9}}, %f12;",
        index * sizeof(isa::Plane), to);
  };
  std::string body =
      fmt::format("ld.shared.u32 %r0, [record+8]; ld.shared.v2.f32 {{%f8,%f9}}, [record+{}];",
                  at_centroid ? 16 : 0);
  body += plane(4, isa::kInverseWPlane) + "rcp.approx.ftz.f32 %f4, %f4;";
  for (unsigned i = 0; i < 4; ++i) {
    body += plane(i, isa::kFirstVaryingPlane + i);
    if (interpolation == isa::Interpolation::kPerspective)
      body += fmt::format("mul.f32 %f{0}, %f{0}, %f4;", i);
  }
  return compile(of_colour({}, interpolation), body + kStoreColour);
}

BoundShader Rig::plain_shader() const {
  return compile({.stage = isa::Stage::kPixel, .outputs = 1},
                 "mov.f32 %f0, 0.5; st.shared.v4.f32 [record+32], {%f0,%f0,%f0,%f0};");
}

Surface Rig::surface(Surface shape, Four value) {
  shape.address = device_->allocate(shape.bytes(), isa::Space::kGlobal, "surface").value();
  device_->clear({shape, value});
  return shape;
}

Draw Rig::draw(const std::vector<Vertex>& vertices, const std::vector<Surface>& colours) {
  const isa::Address address = upload(vertices);
  return {.count = std::uint32_t(vertices.size()),
          .vertices = std::uint32_t(vertices.size()),
          .attributes = {{address, sizeof(Vertex)}, {address + sizeof(Four), sizeof(Vertex)}},
          .vertex = vertex_,
          .pixel = pixel_,
          .colours = colours};
}

void Rig::warn(const std::string& message) { FAIL_CHECK(message); }

}  // namespace warpglass::graphics
