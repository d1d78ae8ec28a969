// A shader: a kernel that the graphics pipeline runs, and how the two exchange data.
//
// A shader runs in blocks of one warp, of which the first lanes are live. A thread is a vertex, a
// patch, a domain point, a primitive or a pixel. It has a record in shared memory, at
// threadIdx.x * record_bytes(): a header and inputs that the pipeline fills before the warp starts,
// and outputs, zeros at first, that the pipeline takes when the warp has exited. Everything is made
// of slots of four 32-bit words. The kernel's arguments are the shader's constants, and it has no
// shared memory of its own.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "base/isa/kernel.h"

namespace warpglass::isa {

inline constexpr unsigned kSlotBytes = 16;
inline constexpr unsigned kMaxVertexSlots = 32;
inline constexpr unsigned kMaxPatchVertices = 32;
inline constexpr unsigned kMaxGeometryScalars = 1024;
inline constexpr unsigned kMaxColourTargets = 4;

// A vertex is a run of slots. In those that reach the clipper, slot 0 is the clip-space position.
//
//   stage     header           inputs                       outputs
//   vertex    VertexHeader     one vertex: the attributes   one vertex
//   hull      PrimitiveHeader  the patch's vertices         Factors, control points, patch slots
//   domain    DomainHeader     none: see its `patch`        one vertex
//   geometry  PrimitiveHeader  the primitive's vertices     vertices, then a word for each: see
//   below pixel     PixelHeader      none: see its `planes`       a colour for each target, then
//   depth
enum class Stage { kVertex, kHull, kDomain, kGeometry, kPixel };

struct VertexHeader {
  std::uint32_t vertex;  // the index that it was fetched with
  std::uint32_t instance;
  std::uint32_t unused[2];
};

struct PrimitiveHeader {
  std::uint32_t primitive;  // counts the instance's input primitives, or patches, from 0
  std::uint32_t instance;
  // A geometry shader stores how many vertices it made. They form one strip, except that a vertex
  // whose word at restarts_offset() is not zero starts another.
  std::uint32_t emitted;
  std::uint32_t unused;
};

// Edges of a quad: u = 0, v = 0, u = 1, v = 1; inside along u, then v. Edges of a triangle: u = 0,
// v = 0, w = 0; one inside. Isolines: edge[0] lines, each of edge[1] segments.
struct Factors {
  float edge[4];
  float inside[2];
  float unused[2];
};

struct DomainHeader {
  float u, v;           // a triangle's w is 1 - u - v, exactly
  std::uint32_t patch;  // the shared address of the hull shader's outputs, from Factors on
  std::uint32_t primitive;
};

// Lanes 4q to 4q + 3 are a quad: top left, top right, bottom left, bottom right. All four are live,
// so derivatives are butterfly shuffles by 1 and 2.
struct PixelHeader {
  float x, y;  // the centre, in pixels from the planes' origin: IPA's point. Add any offset
  std::uint32_t planes;  // the shared address of the primitive's Planes
  // One bit a sample; 0 for a pixel that runs only for its quad. A shader that `kills` may
  // clear bits, or store 0.
  std::uint32_t coverage;
  float centroid_x, centroid_y;  // as x and y
  float screen_x, screen_y;      // the centre, from the target's top left
};

// IPA's a and c. At `planes` lie 1 / w, whose `extra` is the primitive's number; depth, whose
// `extra` is 1 if it faces the front; and then one plane for each of the shader's varyings.
struct Plane {
  float dx, dy, at_origin;
  std::uint32_t extra;
};
inline constexpr unsigned kInverseWPlane = 0, kDepthPlane = 1, kFirstVaryingPlane = 2;

enum class Interpolation {
  kPerspective,  // the plane is of value / w: divide it by the plane of 1 / w
  kLinear,
  kFlat,  // `at_origin` has the bits of the primitive's first vertex
};

struct Varying {
  unsigned word = 0;  // of the vertex: 4 * slot + component
  Interpolation interpolation = Interpolation::kPerspective;
};

struct Shader {
  Stage stage = Stage::kVertex;
  std::shared_ptr<const Kernel> kernel;

  // Slots a vertex. Inputs are the first slots of the vertices before; missing ones are zeros.
  unsigned inputs = 0;
  unsigned outputs = 0;          // for a pixel shader, colours
  unsigned input_vertices = 1;   // hull: the patch's; geometry: 1, 2, 3, or 4 or 6 with neighbours
  unsigned output_vertices = 1;  // hull: control points; geometry: the most that it emits
  unsigned patch_slots = 0;      // hull: outputs that belong to no control point

  std::vector<Varying> varyings;  // pixel
  bool kills = false;         // pixel: may change its coverage, which is otherwise not read back
  bool writes_depth = false;  // pixel: the word at depth_offset() replaces the primitive's depth

  // Byte offsets in a record.
  unsigned inputs_offset() const { return stage == Stage::kPixel ? 2 * kSlotBytes : kSlotBytes; }
  unsigned outputs_offset() const {
    const bool has_inputs = stage != Stage::kDomain && stage != Stage::kPixel;
    return inputs_offset() + (has_inputs ? input_vertices * inputs * kSlotBytes : 0);
  }
  unsigned vertices_offset() const {
    return outputs_offset() + (stage == Stage::kHull ? unsigned{sizeof(Factors)} : 0);
  }
  unsigned patch_slots_offset() const {
    return vertices_offset() + output_vertices * outputs * kSlotBytes;
  }
  unsigned restarts_offset() const { return patch_slots_offset(); }
  unsigned depth_offset() const { return patch_slots_offset(); }

  // An odd number of slots, so that a warp's accesses to one slot spread over the banks.
  unsigned record_bytes() const {
    const unsigned last = stage == Stage::kGeometry ? (output_vertices + 3) / 4
                                                    : patch_slots + (writes_depth ? 1 : 0);
    return ((patch_slots_offset() / kSlotBytes + last) | 1) * kSlotBytes;
  }
};

}  // namespace warpglass::isa
