// A mesh: polygons, lines and points over one list of vertices, with their materials.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sw/shader/include/warpglass/uniforms.h"

namespace warpglass::scene {

using Warn = std::function<void(const std::string& message)>;

// A texture as a material file names it.
struct Map {
  // How its picture becomes a texture.
  struct Look {
    bool clamp = false;
    bool is_blended = true;       // between texels
    float base = 0, gain = 1;     // of each value
    std::optional<char> channel;  // of a mask: r, g, b, m for alpha, or l for luminance

    auto operator<=>(const Look&) const = default;
  };

  std::filesystem::path file;
  std::string place;  // FILE:LINE
  Look look;
  vec4 uv_transform{1, 1, 0, 0};  // scale, then offset
};

struct Material {
  shader::Material colours{.ambient = {0.8F, 0.8F, 0.8F, 1},
                           .diffuse = {0.8F, 0.8F, 0.8F, 1},
                           .specular = {0.25F, 0.25F, 0.25F, 32}};
  bool is_lit = true;
  std::optional<Map> colour_map, mask;
};

struct MeshVertex {
  vec3 position;
  vec3 normal;  // of length 1, or 0 on a line or a point
  vec3 colour{1, 1, 1};
  vec2 uv;  // v runs down a texture's rows
};

struct Element {
  enum class Kind { kFace, kLine, kPoints };
  Kind kind = Kind::kFace;
  std::uint32_t first = 0, count = 0;  // of the mesh's corners
  std::uint32_t material = 0;
};

struct Mesh {
  std::vector<MeshVertex> vertices;
  std::vector<std::uint32_t> corners;  // a face's run anticlockwise, seen from its front
  std::vector<Element> elements;       // in the order of the file
  std::vector<Material> materials;     // only those that are used
  bool has_colours = false;
  vec3 origin;  // what positions are measured from: zeros, unless floats would be too coarse

  std::span<const std::uint32_t> corners_of(const Element& element) const {
    return std::span(corners).subspan(element.first, element.count);
  }
};

// Throws InputError, naming the file and the line.
Mesh read_obj(const std::filesystem::path& file, const Warn& warn);

inline const std::vector<std::string> kShapeNames = {"quad",   "plane", "cube",
                                                     "sphere", "torus", "knot"};

// One of kShapeNames, made of quadrilaterals, that reaches about 1 from the origin.
Mesh make_shape(std::size_t shape, std::optional<std::array<unsigned, 2>> segments);

}  // namespace warpglass::scene
