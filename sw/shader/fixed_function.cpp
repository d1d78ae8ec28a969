#include "sw/shader/fixed_function.h"

#include <fmt/core.h>

namespace warpglass::shader {
namespace {

constexpr unsigned kFirstLight = 20, kMaskUv = kFirstLight + 4 * kLights;

// Highlights travel apart only where something must not multiply them.
bool separates_highlights(const FixedFunction& state) {
  return state.lighting != Lighting::kNone && state.has_highlights &&
         (state.textured || !state.is_whole);
}

bool lights_both_sides(const FixedFunction& state) {
  return state.lighting != Lighting::kNone && state.two_sided && state.is_whole;
}

bool mask_has_own_uv(const FixedFunction& state) {
  return state.mask_uv_transform && state.textured && state.is_whole;
}

std::string normalise(const std::string& reg) {
  return fmt::format("dp3 {0}.w, {0}, {0}\nrsq {0}.w, {0}.w\nmul {0}.xyz, {0}, {0}.w\n", reg);
}

// Adds one light to the sums in r6 and r7, and for the back in r8 and r9.
std::string add_light(const FixedFunction& state, unsigned index) {
  const unsigned c = kFirstLight + 4 * index;
  const bool is_point = state.is_point_light[index];
  const bool is_phong = state.lighting == Lighting::kPhong;
  std::string text = fmt::format("\n; Light {}. r3 points to it.\n", index);
  if (is_point) {
    text += fmt::format(
        "sub r3.xyz, c{}, r0\ndp3 r3.w, r3, r3\nrsq r10.w, r3.w\nmul r3.xyz, r3, r10.w\n"
        "dst r10, r3.w, r10.w        ; 1, d, d * d\ndp3 r10.w, r10, c{}\nrcp r10.w, r10.w\n",
        c, c + 3);
  } else {
    text += fmt::format("mov r3.xyz, c{}\n", c);
  }
  text += "dp3 r4.x, r1, r3            ; N . L\n";
  text += is_phong
              ? "dp3 r4.y, r3, r2\nmad r4.y, r4.x, r2.w, -r4.y ; R . V, the same from behind\n"
              : "add r5.xyz, r3, r2\n" + normalise("r5") + "dp3 r4.y, r1, r5            ; N . H\n";
  for (const unsigned sum : {6, 8}) {
    if (sum == 8 && !lights_both_sides(state)) break;
    if (sum == 8) text += is_phong ? "mov r4.x, -r4\n" : "mov r4.xy, -r4\n";
    text += "lit r5, r4\n";
    if (is_point) text += "mul r5.yz, r5, r10.w\n";
    text += fmt::format("mad r{0}.xyz, r5.y, c{1}, r{0}\n", sum, c + 1);
    if (state.has_highlights)
      text += fmt::format("mad r{0}.xyz, r5.z, c{1}, r{0}\n", sum + 1, c + 2);
  }
  return text;
}

// Multiplies one side's sums by the material. Only oD0 and oD1 clamp by themselves.
std::string finish_side(const FixedFunction& state, bool is_back) {
  const unsigned diffuse = is_back ? 8 : 6, specular = diffuse + 1;
  const auto output = [&](unsigned i, unsigned reg) {
    return is_back ? fmt::format("min oT{}.xyz, r{}, c19.y\n", i + 1, reg)
                   : fmt::format("mov oD{}.xyz, r{}\n", i, reg);
  };
  std::string text = fmt::format("mad r{0}.xyz, r{0}, c15, r11\n", diffuse);
  if (state.vertex_colours) text += fmt::format("mul r{0}.xyz, r{0}, v2\n", diffuse);
  text += fmt::format("add r{0}.xyz, r{0}, c17\n", diffuse);
  if (separates_highlights(state)) {
    text += fmt::format("mul r{0}.xyz, r{0}, c16\n", specular) + output(1, specular);
  } else if (state.has_highlights) {
    text += fmt::format("mad r{0}.xyz, r{1}, c16, r{0}\n", diffuse, specular);
  }
  return text + output(0, diffuse);
}

std::string light(const FixedFunction& state) {
  std::string text = "mad r2.xyz, -r0, c12.w, c12 ; towards the eye\n" + normalise("r2") +
                     "dp3 r2.w, r1, r2\nadd r2.w, r2.w, r2.w        ; 2 N . V\nmov r4.w, c16.w\n"
                     "mov r6, c19.x\nmov r7, c19.x\nmov r8, c19.x\nmov r9, c19.x\n";
  for (unsigned i = 0; i < state.is_point_light.size(); ++i) text += add_light(state, i);
  text += "\n; The material.\nmul r11.xyz, c13, c14\n" + finish_side(state, false);
  if (lights_both_sides(state)) text += finish_side(state, true);
  return text;
}

}  // namespace

Generated vertex_shader(const FixedFunction& state) {
  Generated result{.constants = {{0, "model_view_projection"},
                                 {4, "model"},
                                 {8, "normal_matrix"},
                                 {12, "eye"},
                                 {13, "ambient"},
                                 {14, "material"},
                                 {18, std::vector{state.uv_transform}}}};
  for (unsigned i = 0; i < state.is_point_light.size(); ++i) {
    result.constants[kFirstLight + 4 * i] = fmt::format("light{}", i);
  }
  std::string& text = result.text =
      "vs.1.1\ndcl_position v0\ndcl_normal v1\ndcl_color v2\ndcl_texcoord v3\n"
      "def c19, 0, 1, 0, 0\nm4x4 oPos, v0, c0\n";
  if (state.textured || state.mask_uv_transform || !state.is_whole) {
    text += "mad oT0.xy, v3, c18, c18.zw\n";
  }
  if (mask_has_own_uv(state)) {
    result.constants[kMaskUv] = std::vector{*state.mask_uv_transform};
    text += fmt::format("mad oT3.xy, v3, c{0}, c{0}.zw\n", kMaskUv);
  }
  if (state.lighting != Lighting::kNone || !state.is_whole) {
    text +=
        "m4x3 r0.xyz, v0, c4         ; the position in the world\n"
        "m3x3 r1.xyz, v1, c8         ; the normal\n" +
        normalise("r1");
  }
  if (!state.is_whole) text += "mov oT1.xyz, r1\nmov oT2.xyz, r0\n";
  if (state.lighting != Lighting::kNone) {
    text += light(state);
  } else {
    text += state.vertex_colours ? "mul oD0.xyz, v2, c15\n" : "mov oD0.xyz, c15\n";
  }
  text += "mov oD0.w, c15\n";
  return result;
}

Generated pixel_shader(const FixedFunction& state) {
  Generated result{
      .text = "ps.2.0\n",
      .constants = {{0, "material.diffuse"}, {1, std::vector{vec4{state.alpha_test.value_or(0)}}}}};
  std::string& text = result.text;
  const bool has_back = lights_both_sides(state);
  text += has_back ? "cmp r0.xyz, vFace, v0, t1\n" : "mov r0.xyz, v0\n";
  text += state.is_whole ? "mov r0.w, c0\n" : "mov r0.w, v0\n";
  if (state.textured) text += "texld r1, t0, s0\nmul r0, r0, r1\n";
  if (separates_highlights(state)) {
    text += has_back ? "cmp r1.xyz, vFace, v1, t2\nadd r0.xyz, r0, r1\n" : "add r0.xyz, r0, v1\n";
  }
  if (state.mask_uv_transform) {
    text += fmt::format("texld r2, t{}, s{}\nsub r2, r2.w, c1.x\ntexkill r2\n",
                        mask_has_own_uv(state) ? 3 : 0, state.textured ? 1 : 0);
  } else if (state.alpha_test) {
    text += "sub r2, r0.w, c1.x\ntexkill r2\n";
  }
  text += "mov oC0, r0\n";
  return result;
}

}  // namespace warpglass::shader
