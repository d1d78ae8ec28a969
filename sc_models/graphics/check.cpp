#include "sc_models/graphics/check.h"

#include <bit>
#include <utility>

#include "base/support/errors.h"
#include "sc_models/graphics/draw_state.h"
#include "sc_models/memory/line.h"

namespace warpglass::graphics {
namespace {

template <typename... Args>
void require(bool holds, fmt::format_string<Args...> format, Args&&... args) {
  if (!holds) throw InputError(format, std::forward<Args>(args)...);
}

void check_buffer(const simt::Allocations& allocations, std::string_view what, isa::Address address,
                  std::uint64_t bytes, unsigned alignment) {
  require(address % alignment == 0, "{} must start at a multiple of {} bytes", what, alignment);
  require(bytes == 0 || allocations.holds(address - isa::kGlobalWindow, bytes),
          "{} needs {} bytes at {:#x}, which no allocation holds", what, bytes, address);
}

void check_surface(const simt::Allocations& allocations, std::string_view what,
                   const Surface& surface) {
  require(surface.width - 1 < kMaxSurfaceSide && surface.height - 1 < kMaxSurfaceSide,
          "{} is {}x{}, and its sides may be 1 to {}", what, surface.width, surface.height,
          kMaxSurfaceSide);
  const unsigned stored = surface.samples, extra = surface.extra_samples;
  require(std::has_single_bit(stored) && stored <= kMaxStoredSamples,
          "{} has {} samples, and may have 1, 2, 4 or 8", what, stored);
  require(extra == 0 || (stored >= 4 && (extra == stored || extra == 3 * stored)),
          "{} has {} + {} samples, and CSAA takes 4 + 4, 4 + 12, 8 + 8 or 8 + 24", what, stored,
          extra);
  check_buffer(allocations, what, surface.address, surface.bytes(), memory::kLineBytes);
}

bool overlap(const Surface& a, const Surface& b) {
  return a.address < b.address + b.bytes() && b.address < a.address + a.bytes();
}

void check_shader(const isa::Shader& shader, isa::Stage stage) {
  require(shader.kernel != nullptr && !shader.kernel->code.empty() && shader.stage == stage,
          "the draw's {0} shader is missing, or is no {0} shader", name(stage));
  const std::string who = fmt::format("{}: the {} shader", shader.kernel->place(0), name(stage));
  const auto within = [&](std::string_view what, std::size_t value, unsigned least, unsigned most) {
    require(value >= least && value <= most, "{} has {} {}, and may have {} to {}", who, value,
            what, least, most);
  };
  const bool is_hull = stage == isa::Stage::kHull, is_geometry = stage == isa::Stage::kGeometry;
  require(shader.kernel->shared_bytes == 0, "{} may not declare shared memory", who);
  within("inputs", shader.inputs, 0, isa::kMaxVertexSlots);
  within("input vertices", shader.input_vertices, 1,
         is_hull || is_geometry ? isa::kMaxPatchVertices : 1);
  within("patch outputs", shader.patch_slots, 0, is_hull ? isa::kMaxVertexSlots : 0);
  if (stage == isa::Stage::kPixel) {
    within("colours", shader.outputs, 0, isa::kMaxColourTargets);
    within("varyings", shader.varyings.size(), 0, 4 * isa::kMaxVertexSlots);
  } else {
    within("outputs", shader.outputs, is_geometry || stage == isa::Stage::kDomain ? 1 : 0,
           isa::kMaxVertexSlots);
  }
  const unsigned most_vertices = is_geometry ? isa::kMaxGeometryScalars / (4 * shader.outputs)
                                             : (is_hull ? isa::kMaxPatchVertices : 1);
  within("output vertices", shader.output_vertices, is_hull ? 0 : 1, most_vertices);
}

void check_shaders(const Draw& draw) {
  check_shader(draw.vertex.shader, isa::Stage::kVertex);
  require(draw.tessellation.has_value() == (draw.topology == Topology::kPatches),
          "patches need hull and domain shaders, and those need patches");
  if (draw.tessellation) {
    check_shader(draw.tessellation->hull.shader, isa::Stage::kHull);
    check_shader(draw.tessellation->domain_shader.shader, isa::Stage::kDomain);
  }
  if (draw.geometry) {
    const isa::Shader& shader = draw.geometry->shader.shader;
    check_shader(shader, isa::Stage::kGeometry);
    require(shader.input_vertices == corners_before_geometry(draw),
            "{}: the geometry shader takes {} vertices, and the draw's primitives have {}",
            shader.kernel->place(0), shader.input_vertices, corners_before_geometry(draw));
    const Topology output = draw.geometry->output;
    require(output == Topology::kPoints || output == Topology::kLineStrip ||
                output == Topology::kTriangleStrip,
            "a geometry shader makes points, line strips or triangle strips");
  } else {
    require(corners_before_geometry(draw) <= 3,
            "primitives with neighbours need a geometry shader");
    require(draw.tessellation || draw.vertex.shader.outputs != 0,
            "{}: the vertex shader gives no position", draw.vertex.shader.kernel->place(0));
  }
  if (draw.pixel) check_shader(draw.pixel->shader, isa::Stage::kPixel);
}

void check_buffers(const Draw& draw, const simt::Allocations& allocations) {
  if (draw.indices != 0) {
    check_buffer(allocations, "the index buffer", draw.indices, std::uint64_t{draw.count} * 4, 4);
  }
  for (unsigned slot = 0; slot < draw.attributes.size(); ++slot) {
    const Attribute& attribute = draw.attributes[slot];
    const std::string what = fmt::format("attribute {}", slot);
    require(attribute.components <= 4, "{} has {} components, and may have up to 4", what,
            attribute.components);
    const std::uint64_t elements = attribute.per_instance ? draw.instances : vertices_of(draw);
    if (attribute.components == 0 || elements == 0) continue;
    check_buffer(allocations, what, attribute.address,
                 (elements - 1) * attribute.stride + attribute.bytes(), 1);
  }
  if (const auto& stream = draw.stream_output) {
    require(stream->slots - 1 < isa::kMaxVertexSlots,
            "stream output takes 1 to {} slots of a vertex", isa::kMaxVertexSlots);
    check_buffer(allocations, "stream output", stream->address, stream->bytes, 4);
  }
}

void check_targets(const Draw& draw, const simt::Allocations& allocations) {
  require(draw.colours.size() <= isa::kMaxColourTargets,
          "a draw has {} colour targets, and may have {}", draw.colours.size(),
          isa::kMaxColourTargets);
  std::vector<Surface> targets = draw.colours;
  for (const Surface& colour : draw.colours) {
    check_surface(allocations, "a colour target", colour);
    require(colour.extra_samples == targets[0].extra_samples,
            "colour targets differ in their CSAA");
  }
  if (draw.depth) {
    check_surface(allocations, "the depth target", *draw.depth);
    require(draw.depth->format == Format::kR32f && draw.depth->extra_samples == 0,
            "a depth target holds one 32-bit float a sample, and has no CSAA samples");
    targets.push_back(*draw.depth);
  }
  for (std::size_t i = 1; i < targets.size(); ++i) {
    require(targets[i].width == targets[0].width && targets[i].height == targets[0].height &&
                targets[i].samples == targets[0].samples,
            "a draw's targets differ in size or samples");
    for (std::size_t j = 0; j < i; ++j)
      require(!overlap(targets[i], targets[j]), "a draw's targets overlap");
  }
  for (const std::optional<Rectangle>& area : {draw.viewport, draw.scissor}) {
    require(!area || std::max({area->x, area->y, area->width, area->height}) <= kMaxSurfaceSide,
            "a viewport's or scissor's corner and sides may be up to {}", kMaxSurfaceSide);
  }
}

}  // namespace

void check(const Clear& clear, const simt::Allocations& allocations) {
  check_surface(allocations, "the target of a clear", clear.target);
}

void check(const Resolve& resolve, const simt::Allocations& allocations) {
  const auto& [from, to] = resolve;
  check_surface(allocations, "the source of a resolve", from);
  check_surface(allocations, "the target of a resolve", to);
  require(
      to.samples == 1 && to.width == from.width && to.height == from.height && !overlap(from, to),
      "a resolve needs another target, of the same size and with one sample");
}

void check(const Draw& draw, const simt::Allocations& allocations) {
  check_shaders(draw);
  check_buffers(draw, allocations);
  check_targets(draw, allocations);
}

}  // namespace warpglass::graphics
