#include "sc_models/graphics/draw_state.h"

#include "base/isa/lanes.h"
#include "base/support/errors.h"

namespace warpglass::graphics {
namespace {

// One for each quad of a warp.
constexpr unsigned kMaxItems = isa::kWarpSize / 4;

const Surface* target_of(const Draw& draw) {
  if (!draw.colours.empty()) return &draw.colours.front();
  return draw.depth ? &*draw.depth : nullptr;
}

std::uint32_t count_primitives(const Draw& draw) {
  const unsigned corners = input_corners(draw);
  if (draw.topology != Topology::kLineStrip && draw.topology != Topology::kTriangleStrip) {
    return draw.count / corners;
  }
  return draw.count < corners ? 0 : draw.count - (corners - 1);
}

Box box_of(const Rectangle& area) {
  return {int(area.x), int(area.y), int(area.x + area.width), int(area.y + area.height)};
}

}  // namespace

BlockShape::BlockShape(const BoundShader& bound_shader, unsigned bytes_an_item,
                       const SmLimits& limits)
    : bound(&bound_shader),
      record_bytes(shader().record_bytes()),
      item_bytes(bytes_an_item),
      registers(
          (std::max(shader().kernel->registers, 1U) * isa::kWarpSize + limits.register_unit - 1) /
          limits.register_unit * limits.register_unit) {
  const unsigned group = shader().stage == isa::Stage::kPixel ? 4 : 1;
  if (const unsigned least = group * record_bytes + item_bytes; least > limits.shared_bytes) {
    throw InputError(
        "{}: the {} shader's inputs and outputs need {} bytes of shared memory, and an SM has {}",
        shader().kernel->place(0), name(shader().stage), least, limits.shared_bytes);
  }
  threads =
      std::min(isa::kWarpSize, (limits.shared_bytes - item_bytes) / record_bytes / group * group);
  if (item_bytes != 0)
    items = std::min(kMaxItems, (limits.shared_bytes - items_offset()) / item_bytes);
}

DrawState::DrawState(const Draw& command, const SmLimits& limits)
    : draw(command),
      input_primitives(count_primitives(draw)),
      final_slots(draw.vertex.shader.outputs),
      target(target_of(draw)),
      pattern(target != nullptr ? target->samples : 1,
              target != nullptr ? target->extra_samples : 0) {
  const auto add = [&](const BoundShader& bound, unsigned item_bytes) {
    shapes[static_cast<unsigned>(bound.shader.stage)].emplace(bound, item_bytes, limits);
  };
  add(draw.vertex, 0);
  if (draw.tessellation) {
    const isa::Shader& hull = draw.tessellation->hull.shader;
    add(draw.tessellation->hull, 0);
    add(draw.tessellation->domain_shader,
        hull.patch_slots_offset() + hull.patch_slots * isa::kSlotBytes - hull.outputs_offset());
    final_slots = draw.tessellation->domain_shader.shader.outputs;
  }
  if (draw.geometry) {
    add(draw.geometry->shader, 0);
    final_slots = draw.geometry->shader.shader.outputs;
  }
  if (target == nullptr) return;

  if (draw.pixel) {
    varyings = draw.pixel->shader.varyings;
    add(*draw.pixel, (isa::kFirstVaryingPlane + varyings.size()) * sizeof(isa::Plane));
  }
  const Rectangle whole = {0, 0, target->width, target->height};
  viewport = draw.viewport.value_or(whole);
  region = box_of(whole) & box_of(viewport) & box_of(draw.scissor.value_or(whole));
}

std::string_view name(isa::Stage stage) {
  constexpr std::array<std::string_view, kShaderStages> kNames = {"vertex", "hull", "domain",
                                                                  "geometry", "pixel"};
  return kNames[static_cast<unsigned>(stage)];
}

unsigned input_corners(const Draw& draw) {
  switch (draw.topology) {
    case Topology::kPoints: return 1;
    case Topology::kLines:
    case Topology::kLineStrip: return 2;
    case Topology::kTriangles:
    case Topology::kTriangleStrip: return 3;
    case Topology::kLinesAdjacent: return 4;
    case Topology::kTrianglesAdjacent: return 6;
    case Topology::kPatches: break;
  }
  return draw.tessellation->hull.shader.input_vertices;
}

unsigned corners_before_geometry(const Draw& draw) {
  if (!draw.tessellation) return input_corners(draw);
  return draw.tessellation->domain == Domain::kIsolines ? 2 : 3;
}

}  // namespace warpglass::graphics
