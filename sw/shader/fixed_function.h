// Fixed-function transform, lighting and texturing, as generated assembly.
#pragma once

#include <optional>

#include "sw/shader/constants.h"

namespace warpglass::shader {

enum class Lighting { kPhong, kBlinn, kNone };

struct FixedFunction {
  Lighting lighting = Lighting::kPhong;
  std::vector<bool> is_point_light;  // one for each light
  bool has_highlights = true;
  bool vertex_colours = false;    // they multiply the material's
  bool two_sided = false;         // light back faces as their own side
  bool textured = false;          // texture 0 multiplies all but the highlights
  vec4 uv_transform{1, 1, 0, 0};  // scale, then offset

  // Pixels whose alpha is below `alpha_test` are dropped. With a mask, that is the alpha of
  // the texture after the colour's.
  std::optional<float> alpha_test;
  std::optional<vec4> mask_uv_transform;

  // Whether the vertex and the pixel stage are both generated, with nothing between them. If not,
  // oD0 is the colour, oD1 the highlights, oT0 the texture coordinates, and oT1 and oT2 the normal
  // and the position in the world.
  bool is_whole = true;
};

struct Generated {
  std::string text;
  ConstantBindings constants;
};

Generated vertex_shader(const FixedFunction& state);
Generated pixel_shader(const FixedFunction& state);

}  // namespace warpglass::shader
