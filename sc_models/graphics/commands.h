// What a host asks of the graphics pipeline, through chip::Device, and what it gets back.
// Conventions are Direct3D's: clip space has y up and 0 <= z <= w; row 0 of a target is its top.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/isa/shader.h"
#include "base/support/counters.h"

namespace warpglass::graphics {

inline constexpr unsigned kMaxSurfaceSide = 16384;

// Red lies first. kRgba8 is 0 to 1 in steps of 1/255. Depth is kR32f.
enum class Format { kRgba8, kR32f, kRg32f, kRgba16f, kRgba32f };

constexpr unsigned bytes_of(Format format) {
  return std::array{4U, 4U, 8U, 8U, 16U}[static_cast<unsigned>(format)];
}

// A target in device memory, which the host allocates with bytes(). It is rows of pitch() bytes, in
// which a pixel's samples lie together, so one with a single sample is also a plain texture.
struct Surface {
  isa::Address address = 0;
  Format format = Format::kRgba8;
  unsigned width = 0, height = 0;
  unsigned samples = 1;  // stored: 1, 2, 4 or 8
  // CSAA, for a colour target: samples that hold coverage only; 4 + 4, 4 + 12, 8 + 8 or 8 + 24.
  unsigned extra_samples = 0;

  // Each extra sample names a stored one in four bits. Their rows follow the colours'.
  unsigned pointer_bytes() const { return extra_samples == 0 ? 0 : (samples + extra_samples) / 2; }
  std::uint64_t pitch() const { return whole_lines(width * samples * bytes_of(format)); }
  std::uint64_t pointer_pitch() const { return whole_lines(width * pointer_bytes()); }
  std::uint64_t bytes() const { return (pitch() + pointer_pitch()) * height; }

  bool operator==(const Surface&) const = default;

 private:
  static std::uint64_t whole_lines(std::uint64_t bytes) { return (bytes + 127) / 128 * 128; }
};

struct Clear {
  Surface target;
  std::array<float, 4> value{};  // depth is value[0]
};

// Averages each pixel's samples. `to` has one sample, the same size and any format.
struct Resolve {
  Surface from, to;
};

// One input slot of the vertex shader. Components that it lacks are 0, 0, 0, 1.
struct Attribute {
  enum class Type { kFloat, kUnorm8 };
  isa::Address address = 0;  // of vertex 0
  unsigned stride = 0;
  unsigned components = 4;  // 0 to 4
  Type type = Type::kFloat;
  bool per_instance = false;

  unsigned bytes() const { return components * (type == Type::kFloat ? 4 : 1); }
};

// The adjacency lists give a geometry shader 4 and 6 vertices. A patch has the hull shader's
// input_vertices.
enum class Topology {
  kPoints,
  kLines,
  kLineStrip,
  kTriangles,
  kTriangleStrip,
  kLinesAdjacent,
  kTrianglesAdjacent,
  kPatches,
};

struct BoundShader {
  isa::Shader shader;
  std::vector<std::uint8_t> constants;  // laid out as shader.kernel->arguments says
};

enum class Domain { kTriangle, kQuad, kIsolines };
enum class Spacing { kInteger, kFractionalOdd, kFractionalEven, kPowerOfTwo };

struct Tessellation {
  BoundShader hull, domain_shader;
  Domain domain = Domain::kTriangle;
  Spacing spacing = Spacing::kInteger;
  // By default, triangles turn as the corners do: u = 1, v = 1, w = 1, or (0,0), (1,0), (1,1).
  bool reversed = false;
};

struct Geometry {
  BoundShader shader;
  Topology output = Topology::kTriangleStrip;  // or kPoints, or kLineStrip
};

// Finished vertices, before clipping, as a list of whole primitives while there is room.
struct StreamOutput {
  isa::Address address = 0;
  std::uint64_t bytes = 0;
  unsigned slots = 1;  // the first of each vertex
};

struct Rectangle {
  unsigned x = 0, y = 0, width = 0, height = 0;
};

enum class Cull { kNone, kBack, kFront };
enum class Compare {
  kNever,
  kLess,
  kEqual,
  kLessEqual,
  kGreater,
  kNotEqual,
  kGreaterEqual,
  kAlways
};

struct Blend {
  enum class Operation { kAdd, kSubtract, kReverseSubtract, kMin, kMax };
  enum class Factor {
    kZero,
    kOne,
    kSource,
    kOneMinusSource,
    kSourceAlpha,
    kOneMinusSourceAlpha,
    kTarget,
    kOneMinusTarget,
    kTargetAlpha,
    kOneMinusTargetAlpha,
  };
  Operation operation = Operation::kAdd;
  Factor source = Factor::kOne, target = Factor::kZero;
};

// For the debug views: one value a pixel, row by row. Draws size them and add to them.
struct PixelViews {
  std::vector<std::uint32_t> shaded;    // pixel-shader runs that covered a sample of it
  std::vector<std::uint32_t> z_culled;  // primitives that Z-cull rejected in its tile
  std::vector<std::uint8_t> engine;     // 1 + the raster engine that last drew it; 0 for none
};

struct Draw {
  Topology topology = Topology::kTriangles;
  std::uint32_t count = 0;  // indices, or vertices if there are none
  std::uint32_t instances = 1;
  isa::Address indices = 0;    // 32 bits each; 0 for 0, 1, 2 and so on
  std::uint32_t vertices = 0;  // that the attributes hold; an index past them fetches zeros
  std::vector<Attribute> attributes;

  BoundShader vertex;
  std::optional<Tessellation> tessellation;
  std::optional<Geometry> geometry;
  std::optional<StreamOutput> stream_output;
  std::optional<BoundShader> pixel;  // without one, only depth is drawn

  std::optional<Rectangle> viewport;  // the whole target, if none
  std::optional<Rectangle> scissor;
  Cull cull = Cull::kNone;
  bool front_is_clockwise = false;          // as seen in the picture
  bool wireframe = false;                   // triangles that are not culled become their edges
  float point_size = 1;                     // pixels
  std::optional<unsigned> point_size_word;  // of the vertex, in place of point_size
  float line_width = 1;

  // Of one size and number of samples. With no target, nothing is rasterized.
  std::vector<Surface> colours;
  std::optional<Surface> depth;
  Compare depth_test = Compare::kLess;
  bool depth_write = true;
  std::optional<Blend> blend;
  std::optional<Blend> blend_alpha;  // as `blend`, if none
  unsigned write_mask = 0xf;         // bit 0 is red
  bool alpha_to_coverage = false;

  PixelViews* views = nullptr;
};

// A stage's units were busy for `busy` of the `clocks` that they had between them.
struct StageLoad {
  std::string name;
  std::uint64_t busy = 0;
  std::uint64_t clocks = 0;

  double utilisation() const { return clocks == 0 ? 0 : double(busy) / double(clocks); }
};

// Of one command, or with += of many. The functional engine gives only the counts.
struct Report {
  std::uint64_t cycles = 0;  // hot clocks
  std::uint64_t raster_clocks = 0;
  std::uint64_t rop_clocks = 0;
  trace::Counters counts;  // "primitives.in", "quads.shaded" and so on: docs/graphics.md lists them
  std::vector<StageLoad> stages;

  void operator+=(const Report& more);
  // The name of the busiest stage; empty without timing.
  std::string bottleneck() const;
};

}  // namespace warpglass::graphics
