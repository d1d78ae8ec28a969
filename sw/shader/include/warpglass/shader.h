// Shaders as CUDA device functions. docs/shaders.md shows each stage.
//
// A shader is a function, and a macro that names it. The macro makes the kernel that moves data
// between the function and the pipeline's records, which base/isa/shader.h lays out.
#pragma once

#include <stddef.h>

#include "uniforms.h"

#define WARPGLASS_SHADING __device__ WARPGLASS_INLINE

namespace warpglass::shader {

// ---- Arithmetic ----

WARPGLASS_SHADING float saturate(float x) { return __saturatef(x); }
WARPGLASS_SHADING float clamp(float x, float low, float high) { return fminf(fmaxf(x, low), high); }
WARPGLASS_SHADING float fract(float x) { return x - floorf(x); }
WARPGLASS_SHADING vec3 reflect(vec3 ray, vec3 normal) {
  return ray - 2 * dot(ray, normal) * normal;
}

WARPGLASS_SHADING float smoothstep(float from, float to, float x) {
  const float t = saturate((x - from) / (to - from));
  return t * t * (3 - 2 * t);
}

template <class Vector>
WARPGLASS_SHADING Vector normalize(Vector v) {
  return v * rsqrtf(dot(v, v));
}

// ---- Textures. Only a pixel shader has the neighbours that sample() takes its level from. ----

// clang-format off
#define WARPGLASS_SAMPLE(name, form, Place, coordinates, ...)                                      \
  WARPGLASS_SHADING vec4 name(Texture texture, Place at, float level = 0) {                        \
    vec4 texel;                                                                                    \
    asm volatile("tex." form ".v4.f32.f32 {%0, %1, %2, %3}, [%4, {" coordinates "}], %5;"          \
                 : "=f"(texel.x), "=f"(texel.y), "=f"(texel.z), "=f"(texel.w)                      \
                 : "l"(texture.handle), "f"(level), __VA_ARGS__);                                  \
    return texel;                                                                                  \
  }
// clang-format on
WARPGLASS_SAMPLE(sample, "quad.2d", vec2, "%6, %7", "f"(at.x), "f"(at.y))
WARPGLASS_SAMPLE(sample, "quad.cube", vec3, "%6, %7, %8, %8", "f"(at.x), "f"(at.y), "f"(at.z))
WARPGLASS_SAMPLE(sample_level, "level.2d", vec2, "%6, %7", "f"(at.x), "f"(at.y))
WARPGLASS_SAMPLE(sample_level, "level.cube", vec3, "%6, %7, %8, %8", "f"(at.x), "f"(at.y),
                 "f"(at.z))
#undef WARPGLASS_SAMPLE

WARPGLASS_SHADING vec4 fetch(Texture texture, int x, int y) {
  vec4 texel;
  asm("tex.2d.v4.f32.s32 {%0, %1, %2, %3}, [%4, {%5, %6}];"
      : "=f"(texel.x), "=f"(texel.y), "=f"(texel.z), "=f"(texel.w)
      : "l"(texture.handle), "r"(x), "r"(y));
  return texel;
}

// ---- What the stages take and give ----

// A vertex of the mesh.
struct Vertex {
  vec4 position;  // w is 1
  vec3 normal;
  unsigned index;
  vec4 colour;
  vec2 uv;
  unsigned instance;
  unsigned unused;
  vec4 tangent;  // towards greater u; w * cross(normal, tangent) is towards greater v
};

// The vertex that assembly and the fixed-function stages exchange: oPos, oD0, oD1, oT0 and so on.
template <unsigned kCoordinates = 1>
struct StandardVertex {
  vec4 position, colour, specular, texcoord[kCoordinates];
};

// A struct as it lies in a record: in whole slots.
template <class Type>
struct alignas(16) InSlots : Type {
  static_assert(sizeof(Type) <= 512, "a vertex holds at most 128 numbers");

  WARPGLASS_SHADING void operator=(const Type& value) { static_cast<Type&>(*this) = value; }
};

template <class Type>
inline constexpr unsigned kSlots = sizeof(InSlots<Type>) / 16;

// A patch for a hull shader, or a point, line or triangle for a geometry shader.
template <class Point, unsigned kCount>
struct Primitive {
  unsigned number, instance;
  unsigned reserved[2];
  InSlots<Point> points[kCount];

  WARPGLASS_SHADING const Point& operator[](unsigned i) const { return points[i]; }
};

// What a hull shader gives and a domain shader takes. `Common` is for what belongs to no point.
template <class Point, unsigned kCount, class Common = void>
struct Patch;

template <class Point, unsigned kCount>
struct Patch<Point, kCount, void> {
  float edge[4], inside[2];  // the factors
  InSlots<Point> points[kCount];

  WARPGLASS_SHADING InSlots<Point>& operator[](unsigned i) { return points[i]; }
  WARPGLASS_SHADING const Point& operator[](unsigned i) const { return points[i]; }
};

template <class Point, unsigned kCount, class Common>
struct Patch : Patch<Point, kCount> {
  InSlots<Common> common;
};

// Where a geometry shader puts at most kMost vertices; it drops any more.
template <class Point, unsigned kMost, unsigned kCorners>
struct Strips {
  InSlots<Point>* points;
  unsigned* restarts;
  unsigned count = 0;

  WARPGLASS_SHADING void emit(const Point& point) {
    if (count < kMost) points[count++] = point;
  }
  WARPGLASS_SHADING void restart() {
    if (count < kMost) restarts[count] = 1;
  }
};
template <class Point, unsigned kMost>
using Points = Strips<Point, kMost, 1>;
template <class Point, unsigned kMost>
using LineStrips = Strips<Point, kMost, 2>;
template <class Point, unsigned kMost>
using TriangleStrips = Strips<Point, kMost, 3>;

namespace detail {

extern __shared__ __align__(16) char records[];

template <class Type>
WARPGLASS_SHADING Type& at(unsigned address) {
  return *reinterpret_cast<Type*>(records + address);
}

// This thread's record, whose length is an odd number of slots.
template <class Layout>
WARPGLASS_SHADING Layout& record() {
  return at<Layout>(threadIdx.x * (sizeof(Layout) | 16));
}

struct alignas(16) PixelHeader {
  vec2 centre;
  unsigned planes, coverage;
  vec2 centroid, screen;
};

struct alignas(16) Plane {
  float dx, dy, at_origin;
  unsigned extra;

  WARPGLASS_SHADING float operator()(vec2 point) const {
    float value;
    asm("ipa.f32 %0, {%1, %2}, {%3, %4}, %5;"
        : "=f"(value)
        : "f"(dx), "f"(dy), "f"(point.x), "f"(point.y), "f"(at_origin));
    return value;
  }
};

// The words of a vertex that are not interpolated with perspective.
struct Modes {
  unsigned long long flat = 0, linear = 0;

  constexpr Modes operator|(Modes other) const {
    return {flat | other.flat, linear | other.linear};
  }
};

constexpr unsigned long long words_of(size_t offset, size_t bytes) {
  return ((1ULL << bytes / 4) - 1) << offset / 4;
}

}  // namespace detail

// One pixel of a primitive whose vertices are `Point`s. In what the at...() functions give, the
// position is x and y in pixels from the top left, the depth, and 1 / w.
template <class Point>
class Pixel {
 public:
  WARPGLASS_SHADING Pixel(detail::PixelHeader& header, detail::Modes modes)
      : header_(header), coverage_(header.coverage), modes_(modes) {}

  WARPGLASS_SHADING Point at_centre() const { return at(header_.centre); }
  WARPGLASS_SHADING Point at_centroid() const { return at(header_.centroid); }
  WARPGLASS_SHADING Point at_offset(vec2 pixels) const { return at(header_.centre + pixels); }

  WARPGLASS_SHADING bool is_front() const { return plane(1).extra != 0; }
  WARPGLASS_SHADING unsigned primitive() const { return plane(0).extra; }
  WARPGLASS_SHADING unsigned coverage() const { return coverage_; }

  // The function goes on, since the pixel's neighbours may need its values.
  WARPGLASS_SHADING void discard() const { keep_samples(0); }
  WARPGLASS_SHADING void keep_samples(unsigned mask) const {
    asm volatile(WARPGLASS_KILL_MARK);
    coverage_ &= mask;
  }

 private:
  WARPGLASS_SHADING detail::Plane plane(unsigned index) const {
    return detail::at<detail::Plane>(header_.planes + 16 * index);
  }

  WARPGLASS_SHADING Point at(vec2 point) const {
    constexpr unsigned kWords = sizeof(Point) / 4;
    const vec2 screen = header_.screen + (point - header_.centre);
    float words[kWords] = {screen.x, screen.y, plane(1)(point), plane(0)(point)};
    float w;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(w) : "f"(words[3]));
#pragma unroll
    for (unsigned i = 4; i < kWords; ++i) {
      const detail::Plane values = plane(i - 2);
      words[i] = (modes_.flat >> i & 1) != 0     ? values.at_origin
                 : (modes_.linear >> i & 1) != 0 ? values(point)
                                                 : values(point) * w;
    }
    Point result;
    __builtin_memcpy(&result, words, sizeof words);
    return result;
  }

  const detail::PixelHeader header_;
  unsigned& coverage_;
  const detail::Modes modes_;
};

// How a value changes from one pixel of the quad to the next, rightwards and downwards.
WARPGLASS_SHADING float ddx(float value) {
  const float step = __shfl_xor_sync(__activemask(), value, 1) - value;
  return (threadIdx.x & 1) != 0 ? -step : step;
}
WARPGLASS_SHADING float ddy(float value) {
  const float step = __shfl_xor_sync(__activemask(), value, 2) - value;
  return (threadIdx.x & 2) != 0 ? -step : step;
}

// ---- For each stage, its Interface and the body of its kernel ----

namespace detail {

template <class Out>
constexpr Interface vertex_interface(Out (*)(const Vertex&, const Uniforms&)) {
  return {.stage = 0, .inputs = kSlots<Vertex>, .outputs = kSlots<Out>};
}

template <class Out>
WARPGLASS_SHADING void run_vertex(Out (*shader)(const Vertex&, const Uniforms&),
                                  const Uniforms& u) {
  struct Layout {
    unsigned index, instance;
    InSlots<Vertex> in;
    InSlots<Out> out;
  };
  Layout& mine = record<Layout>();
  Vertex in = mine.in;
  in.index = mine.index;
  in.instance = mine.instance;
  mine.out = shader(in, u);
}

template <class In, unsigned kIn, class Out, unsigned kOut, class Common>
constexpr Interface hull_interface(void (*)(const Primitive<In, kIn>&, Patch<Out, kOut, Common>&,
                                            const Uniforms&),
                                   Domain domain, Spacing spacing = Spacing::kInteger) {
  return {.stage = 1,
          .inputs = kSlots<In>,
          .outputs = kSlots<Out>,
          .input_vertices = kIn,
          .output_vertices = kOut,
          .patch_slots = (sizeof(Patch<Out, kOut, Common>) - sizeof(Patch<Out, kOut>)) / 16,
          .domain = domain,
          .spacing = spacing};
}

template <class In, class Out>
WARPGLASS_SHADING void run_hull(void (*shader)(const In&, Out&, const Uniforms&),
                                const Uniforms& u) {
  struct Layout {
    In in;
    Out out;
  };
  shader(record<Layout>().in, record<Layout>().out, u);
}

template <class In, unsigned kIn, class Common, class Out>
constexpr Interface domain_interface(Out (*)(const Patch<In, kIn, Common>&, vec3,
                                             const Uniforms&)) {
  return {.stage = 2, .inputs = kSlots<In>, .outputs = kSlots<Out>, .corners = kIn};
}

template <class In, class Out>
WARPGLASS_SHADING void run_domain(Out (*shader)(const In&, vec3, const Uniforms&),
                                  const Uniforms& u) {
  struct Layout {
    float u, v;
    unsigned patch;
    InSlots<Out> out;
  };
  Layout& mine = record<Layout>();
  mine.out = shader(at<In>(mine.patch), {mine.u, mine.v, 1 - mine.u - mine.v}, u);
}

template <class In, unsigned kIn, class Out, unsigned kMost, unsigned kCorners>
constexpr Interface geometry_interface(void (*)(const Primitive<In, kIn>&,
                                                Strips<Out, kMost, kCorners>&, const Uniforms&)) {
  static_assert(kMost * kSlots<Out> * 4 <= 1024, "a geometry shader emits at most 1024 numbers");
  static_assert(kIn <= 3 || kIn == 6, "a geometry shader takes 1, 2, 3 or 6 vertices");
  return {.stage = 3,
          .inputs = kSlots<In>,
          .outputs = kSlots<Out>,
          .input_vertices = kIn,
          .output_vertices = kMost,
          .corners = kCorners};
}

template <class In, class Out, unsigned kMost, unsigned kCorners>
WARPGLASS_SHADING void run_geometry(void (*shader)(const In&, Strips<Out, kMost, kCorners>&,
                                                   const Uniforms&),
                                    const Uniforms& u) {
  struct Layout {
    In in;
    InSlots<Out> out[kMost];
    unsigned restarts[kMost];
  };
  Layout& mine = record<Layout>();
  Strips<Out, kMost, kCorners> strips{mine.out, mine.restarts};
  shader(mine.in, strips, u);
  mine.in.reserved[0] = strips.count;
}

template <class... Each>
constexpr Modes combined(Each... each) {
  return (Modes{} | ... | each);
}

template <class In, class Out>
constexpr Interface pixel_interface(Out (*)(const Pixel<In>&, const Uniforms&), Modes modes) {
  static_assert(sizeof(In) >= 16 && sizeof(In) <= 256, "a pixel shader takes 4 to 64 numbers");
  static_assert(sizeof(Out) % 16 <= 4 && sizeof(Out) / 16 <= 4,
                "a pixel shader gives up to four vec4 colours, and then a float depth if it likes");
  return {.stage = 4,
          .outputs = sizeof(Out) / 16,
          .writes_depth = sizeof(Out) % 16 / 4,
          .words = sizeof(In) / 4,
          .flat_words = modes.flat,
          .linear_words = modes.linear};
}

template <class In, class Out>
WARPGLASS_SHADING void run_pixel(Out (*shader)(const Pixel<In>&, const Uniforms&),
                                 const Uniforms& u, Modes modes) {
  struct Layout {
    PixelHeader header;
    Out out;
  };
  Layout& mine = record<Layout>();
  mine.out = shader(Pixel<In>(mine.header, modes), u);
}

}  // namespace detail
}  // namespace warpglass::shader

using namespace warpglass;
using namespace warpglass::shader;

// The kernel takes its argument's address in PTX. In C++ that could make each thread copy it all.
// clang-format off
#define WARPGLASS_SHADER(name, interface, ...)                                                     \
  extern "C" { __device__ Interface name##_interface = ::warpglass::shader::detail::interface; }   \
  extern "C" __global__ void name##_shader(Uniforms) {                                             \
    const Uniforms* uniforms_;                                                                     \
    asm("cvta.param.u64 %0, " #name "_shader_param_0;" : "=l"(uniforms_));                         \
    ::warpglass::shader::detail::__VA_ARGS__;                                                      \
  }                                                                                                \
  static_assert(true)
#define WARPGLASS_MODES(...) ::warpglass::shader::detail::combined(__VA_ARGS__)
#define WARPGLASS_WORDS(Point, member)                                                             \
  ::warpglass::shader::detail::words_of(offsetof(Point, member), sizeof(Point::member))

#define VERTEX_SHADER(name) WARPGLASS_SHADER(name, vertex_interface(name), run_vertex(name, *uniforms_))
#define HULL_SHADER(name, ...) WARPGLASS_SHADER(name, hull_interface(name, __VA_ARGS__), run_hull(name, *uniforms_))
#define DOMAIN_SHADER(name) WARPGLASS_SHADER(name, domain_interface(name), run_domain(name, *uniforms_))
#define GEOMETRY_SHADER(name) WARPGLASS_SHADER(name, geometry_interface(name), run_geometry(name, *uniforms_))
#define PIXEL_SHADER(name, ...)                                                                    \
  WARPGLASS_SHADER(name, pixel_interface(name, WARPGLASS_MODES(__VA_ARGS__)),                      \
                   run_pixel(name, *uniforms_, WARPGLASS_MODES(__VA_ARGS__)))

// For PIXEL_SHADER: a member that is the first vertex's all over, or is linear on the screen.
#define FLAT(Point, member) ::warpglass::shader::detail::Modes{.flat = WARPGLASS_WORDS(Point, member)}
#define LINEAR(Point, member) ::warpglass::shader::detail::Modes{.linear = WARPGLASS_WORDS(Point, member)}
// clang-format on
