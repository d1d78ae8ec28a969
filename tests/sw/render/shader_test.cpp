// Each instruction of shader assembly, and each stage in CUDA, against values worked out on paper.
#include <fmt/format.h>

#include <cfloat>
#include <cmath>

#include "base/support/errors.h"
#include "sw/shader/program.h"
#include "tests/sw/render/studio.h"

namespace warpglass::testing {
namespace {

struct ShaderCase {
  std::string code;  // `|` ends a line
  std::array<float, 4> expected;
};

std::string lines(std::string text) {
  std::ranges::replace(text, '|', '\n');
  return text;
}

void check_near(std::span<const float> actual, std::span<const float> expected, float tolerance) {
  REQUIRE(actual.size() == expected.size());
  for (std::size_t i = 0; i < actual.size(); ++i) {
    INFO("value " << i << " is " << actual[i] << ", not " << expected[i]);
    CHECK(std::abs(actual[i] - expected[i]) <= tolerance * std::max(1.0F, std::abs(expected[i])));
  }
}

// `ramp` has red = x / 4, green = y / 4 and 1/2, 1/4 in its other channels, at texel x, y.
std::string test_textures(const Studio& studio) {
  std::string ramp, faces;
  for (int i = 0; i < 16; ++i)
    ramp += fmt::format("{}, {}, 0.5, 0.25, ", i % 4 / 4.0, (i - i % 4) / 16.0);
  for (int face = 0; face < 6; ++face) {
    const scene::Image texel{1, 1, {std::uint8_t(51 * face), 0, 0, 255}};
    faces += fmt::format("'{}', ", studio.write(fmt::format("{}.png", face), encode_png(texel)));
  }
  return fmt::format(
      "texture.ramp = {{size = [4, 4], format = 'rgba32f', filter = 'point', values = [{}]}}\n"
      "texture.cube.file = [{}]\n",
      ramp, faces);
}

// Each case draws one pixel of a row of floats. `draw_keys` names its shader's file as {0}.
void check_cases(const std::string& before, const std::vector<ShaderCase>& cases,
                 const std::string& after, const std::string& draw_keys, const Studio& studio) {
  std::string scene =
      test_textures(studio) +
      fmt::format(
          "texture.row = {{size = [{}, 1], format = 'rgba32f'}}\ncamera.projection = 'none'\n"
          "[[pass]]\ntarget = 'row'\nclear = [9, 9, 9, 9]\n",
          cases.size());
  const double width = 1.0 / double(cases.size());
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const std::string file = studio.write(
        fmt::format("case{}.txt", i), lines(fmt::format("{}|{}|{}", before, cases[i].code, after)));
    scene += fmt::format("[[pass.draw]]\nshape = 'quad'\nviewport = [{}, 0, {}, 1]\n{}\n",
                         double(i) * width, width, fmt::format(fmt::runtime(draw_keys), file));
  }
  const std::vector<float> row = studio.compute({studio.write("cases.toml", scene)}, "row");
  REQUIRE(row.size() == 4 * cases.size());
  for (std::size_t i = 0; i < cases.size(); ++i) {
    INFO(cases[i].code);
    check_near(std::span(row).subspan(4 * i, 4), cases[i].expected, 2e-6F);
  }
}

const std::string kNumbers = "c0 = [1, 2, 3, 4,  -0.5, 0.25, 2, -8,  0, 1, 0, 0,  0, 0, 1, 1]";

TEST_CASE("vs.1.1 instructions") {
  const Studio studio;
  studio.write("show.psh", "ps.2.0\nmov oC0, t0");
  check_cases("vs.1.1|mov oPos, v0|mov r0, c3",
              {{"nop|mov r0, -c0.wzyx", {-4, -3, -2, -1}},
               {"mov r0.yw, c0.xy", {0, 2, 1, 2}},
               {"mov r0, c0|mov r0, r0.yzwx", {2, 3, 4, 1}},
               {"ADD R0, C[0], c1 // any case", {0.5, 2.25, 5, -4}},
               {"sub r0, c0, c1", {1.5, 1.75, 1, 12}},
               {"mul r0, c0, c1", {-0.5, 0.5, 6, -32}},
               {"def c9, 1.5f, -2, 1e1, .5|mad r0, c0, c9, c1", {1, -3.75, 32, -6}},
               {"dp3 r0, c0, c1", {6, 6, 6, 6}},
               {"dp4 r0.x, c0, c1", {-26, 0, 1, 1}},
               {"min r0, c0, c1", {-0.5, 0.25, 2, -8}},
               {"max r0, c2, c1", {0, 1, 2, 0}},
               {"slt r0, c2, c3", {0, 0, 1, 1}},
               {"sge r0, c2, c3", {1, 1, 0, 0}},
               {"rcp r0, c1", {-0.125, -0.125, -0.125, -0.125}},
               {"rsq r0.x, -c0.w", {0.5, 0, 1, 1}},
               {"dst r0, c0, c1", {1, 0.5, 3, -8}},
               {"lit r0, c0", {1, 1, 16, 1}},
               {"lit r0, c1", {1, 0, 0, 1}},
               {"lit r0, c1.zxzz", {1, 2, 0, 1}},
               {"def c9, 1, 2, 0, 500|lit r0, c9", {1, 1, std::exp2(127.9961F), 1}},
               {"expp r0, c1.x", {0.5, 0.5, std::sqrt(0.5F), 1}},
               {"logp r0, -c0.z", {1, 1.5, std::log2(3.0F), 1}},
               {"exp r0.y, c0.z", {0, 8, 1, 1}},
               {"log r0.y, c1.w", {0, 3, 1, 1}},
               {"frc r0, c1", {0.5, 0.25, 0, 0}},
               {"m4x4 r0, c0, c0", {30, -26, 2, 7}},
               {"m4x3 r0, c0, c0", {30, -26, 2, 1}},
               {"m3x4 r0, c0, c0", {14, 6, 2, 3}},
               {"m3x3 r0.xyz, c0, c1", {6, 2, 3, 1}},
               {"m3x2 r0.xy, c0, c0", {14, 6, 1, 1}},
               {"mov a0.x, c1.x|mov r0, c[a0.x + 2]", {-0.5, 0.25, 2, -8}},
               {"def c9, 5, 6, 7, 8|mov a0.x, c0.w|mov r0, c5[a0.x]", {5, 6, 7, 8}},
               {"mov a0.x, c0.x|m3x2 r0, c0, c[a0.x]", {6, 2, 1, 1}},
               {"mov a0.x, c0.x|mov r0, c[a0.x - 2]", {0, 0, 0, 0}}},
              "mov oT0, r0", "pixel = 'show.psh'\nvertex = {{file = '{0}', " + kNumbers + "}}",
              studio);
}

// Gives t0 to t3 and the two colours, which it clamps.
const std::string kFeed =
    "vertex = {{file = 'feed.vsh', c0 = [0.6, 0.3, -1, 2,  0, 1, 0, 0.5,  0.5, 0, 1, 4,"
    "  -4, 0, 0, -3,  0.25, 0.5, 0.75, 2]}}\n";

void write_feed(const Studio& studio) {
  studio.write("feed.vsh", lines("vs_1_1|mov oPos, v0|mov oT0, c0|mov oT1, c1|mov oT2, c2|"
                                 "mov oT3, c3|mov oD0, c4|mov oD1, c0"));
}

TEST_CASE("ps.2.0 instructions") {
  const Studio studio;
  write_feed(studio);
  const float root = std::sqrt(14.0F);
  check_cases("ps.2.0|dcl t0|dcl_centroid t1|dcl_2d s0|dcl_cube s1|mov r0, c3",
              {{"add r0, v0, v1", {0.85, 0.8, 0.75, 2}},
               {"add r0, t0, t1", {0.6, 1.3, -1, 2.5}},
               {"mul_sat_pp r0, c0, c1", {0, 0.5, 1, 0}},
               {"mov_sat r0, c1", {0, 0.25, 1, 0}},
               {"abs r0, c1", {0.5, 0.25, 2, 8}},
               {"dp2add r0.x, c0, c1.zw, c0.z", {-11, 0, 1, 1}},
               {"pow r0.x, -c0.z, c0.y|pow r0.y, c2.x, c2.x", {9, 1, 1, 1}},
               {"nrm r0, c0", {1 / root, 2 / root, 3 / root, 4 / root}},
               {"nrm r0.xyz, c2.x", {0, 0, 0, 1}},
               {"crs r0.xyz, c0, c1", {3.25, -3.5, 1.25, 1}},
               {"lrp r0, c1.y, c0, c3", {0.25, 0.5, 1.5, 1.75}},
               {"cmp r0, c1, c0, c2", {0, 2, 3, 0}},
               {"cmp r0, vFace, c0, c2", {1, 2, 3, 4}},
               {"sincos r0.xy, c0.x, c1, c2", {std::cos(1.0F), std::sin(1.0F), 1, 1}},
               {"texld r0, t0, s0", {0.5, 0.25, 0.5, 0.25}},
               {"texldp r0, t0, s0", {0.25, 0, 0.5, 0.25}},
               {"texldb r0, t0, s0", {0.5, 0.25, 0.5, 0.25}},
               {"texld r0, t0, s1", {1, 0, 0, 1}},
               {"texkill t0", {9, 9, 9, 9}},
               {"mov r1, c1.zzzw|texkill r1", {9, 9, 9, 9}},
               {"mov r1, c1.zzzw|texkill r1.xyz", {0, 0, 1, 1}},
               {"mov r1.xyz, c0|texkill r1", {0, 0, 1, 1}},
               {"mov oDepth, c0.x", {9, 9, 9, 9}},
               {"mov oDepth, c1.y", {0, 0, 1, 1}}},
              "mov oC0, r0",
              kFeed + "textures = ['ramp', 'cube']\npixel = {{file = '{0}', " + kNumbers + "}}",
              studio);
}

// r1 is infinite, r2 is NaN, and r3 is a 0 that the compiler cannot see.
TEST_CASE("0 times anything is 0, and the functions are finite at 0") {
  const Studio studio;
  write_feed(studio);
  studio.write("show.psh", "ps.2.0\nmov oC0, t0");
  const std::string start =
      "|def c9, 1e30, 0, 1e-30, 200|mul r1, c9.x, c9.x|sub r2, r1, r1|mov r3, c2.x|mov r0, c3";
  const float most = FLT_MAX * 1e-30F;
  std::vector<ShaderCase> cases = {
      {"mul r0.x, r1, r3|mul r0.y, r3, r1|mul r0.z, r2, c9.y|mul r0.w, c2.x, -r2", {0, 0, 0, 0}},
      {"mad r0.xy, r1, r3, c0|mad r0.zw, r3, r2, c0", {1, 2, 3, 4}},
      {"mov r1.y, c0.z|dp3 r0.x, r1, c2|dp4 r0.y, c2, r1", {3, 3, 1, 1}},
      {"mov r1.y, c0.z|m3x2 r0.xy, r1, c2|min r0, r0, c0.w", {3, 4, 1, 1}},
      {"rcp r0.x, r3.x|rcp r0.y, -r3.x|rsq r0.z, r3.x|log r0.w, r3.x|mul r0, r0, c9.z",
       {most, most, most, -most}},
      {"rcp r0.x, r1.x|rsq r0.y, r1.x|rcp r0.z, c0.x|rsq r0.w, c0.x", {0, 0, 1, 1}},
      {"rsq r0, r3.x|add r0, r0, r0|mad r0, r0, r3, c0", {1, 2, 3, 4}},
      {"exp r0, c9.w|mul r0, r0, r3", {0, 0, 0, 0}}};
  std::vector<ShaderCase> of_vertices = cases;
  of_vertices.insert(of_vertices.end(),
                     {{"dst r0, r3, r1.y|mov r0.w, c0", {1, 0, 0, 4}},
                      {"logp r0, r3.x|mul r0.xz, r0, c9.z", {-most, 1, -most, 1}},
                      {"mov r1.x, c0|mov r1.w, r3|lit r0, r1", {1, 1, 1, 1}}});
  check_cases("vs.1.1|mov oPos, v0" + start, of_vertices, "mov oT0, r0",
              "pixel = 'show.psh'\nvertex = {{file = '{0}', " + kNumbers + "}}", studio);
  cases.insert(
      cases.end(),
      {{"pow r0.x, r1.x, r3.x|pow r0.y, c0.x, r1.x|pow r0.z, r3.x, c0.y|pow r0.w, r2.x, r3.x",
        {1, 1, 0, 1}},
       {"lrp r0, r3, r1, c0", {1, 2, 3, 4}},
       {"dp2add r0, r1, r3, c0.y", {2, 2, 2, 2}},
       {"crs r0.xyz, r1, r3", {0, 0, 0, 1}},
       {"mul_sat r0, r2, r3|add r0, r0, c0", {1, 2, 3, 4}},
       {"texldp r0, r3, s0", {0, 0, 0.5, 0.25}}});
  check_cases("ps.2.0" + start, cases, "mov oC0, r0",
              kFeed + "textures = 'ramp'\npixel = {{file = '{0}', " + kNumbers + "}}", studio);
}

TEST_CASE("ps.1.1 instructions") {
  const Studio studio;
  write_feed(studio);
  // After `tex t0`, t0 is 0.5, 0.25, 0.5, 0.25. With t1 to t3 as rows, that gives 0.25, 0.75, -2.
  const std::string pads = "tex t0|texm3x3pad t1, t0|texm3x3pad t2, t0|";
  check_cases("ps.1.1",
              {{"mov r0, c1", {-0.5, 0.25, 1, -1}},
               {"add r0, v0, v0", {0.5, 1, 1, 1}},
               {"mov_d2 r0, 1-v0", {0.375, 0.25, 0.125, 0}},
               {"mov_x2 r0, -v0_bias", {0.5, 0, -0.5, -1}},
               {"mov_x4_sat r0, v0_bx2", {0, 0, 1, 1}},
               {"mul r0, v0, c1.a", {-0.25, -0.5, -0.75, -1}},
               {"dp3 r0, v0, v0", {0.875, 0.875, 0.875, 0.875}},
               {"lrp r0, v0, c2, c3", {0, 0.5, 0.25, 0}},
               {"mov r0, v0|cnd r0, r0, c2, c3", {0, 0, 0, 0}},
               {"mov r0, v0|mov r0.rgb, r0.a|+mov r0.a, r0.b", {1, 1, 1, 0.75}},
               {"texcoord t0|mov r0, t0", {0.6, 0.3, 0, 1}},
               {"texkill t3|mov r0, v0", {9, 9, 9, 9}},
               {"texkill t1|mov r0, c2", {0, 1, 0, 0}},
               {"tex t3|mov r0, t3", {0.2, 0, 0, 1}},
               {"tex t0|texreg2ar t1, t0|mov r0, t1", {0.25, 0.5, 0.5, 0.25}},
               {"texcoord t0|texreg2gb t1, t0|mov r0, t1", {0.25, 0, 0.5, 0.25}},
               {"tex t0|texbem t1, t0|mov r0, t1", {0.75, 0.25, 0.5, 0.25}},
               {"tex t0|texbeml t1, t0|mov r0, t1", {0.375, 0.125, 0.25, 0.125}},
               {"tex t0|texm3x2pad t1, t0|texm3x2tex t2, t0|mov r0, t2", {0.25, 0.75, 0.5, 0.25}},
               {pads + "texm3x3tex t3, t0|mov r0, t3", {1, 0, 0, 1}},
               {pads + "texm3x3spec t3, t0, c2|mov r0, t3", {0.6, 0, 0, 1}},
               {pads + "texm3x3vspec t3, t0|mov r0, t3", {1, 0, 0, 1}}},
              "",
              kFeed + "textures = ['ramp', 'ramp', 'ramp', 'cube']\npixel = {{file = '{0}', " +
                  kNumbers + ", c9 = [1, 0.25, 1, 1], c13 = [0.5, 0.25]}}",
              studio);
}

TEST_CASE("a mistake in a shader is refused with its line") {
  std::string nine = "ps.1.1";
  for (int i = 0; i < 9; ++i) nine += "|mov r0, v0";
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {"; nothing", "1: this holds no shader"},
      {"|vs.3.0", "2: a shader starts with"},
      {"vs.1.1|/* a|b", "2: this comment never ends"},
      {"vs.1.1\r|\r|m4x5 oPos, v0, c0",
       "3: unknown instruction `m4x5`; the nearest in vs.1.1 is m4x"},
      {"vs.1.1|texld r0, v0, s0", "2: vs.1.1 has no instruction texld"},
      {"vs.1.1|mov r12, v0", "2: vs.1.1 has no register r12; the last is r11"},
      {"vs.1.1|mov r0, c99999999999", "2: 99999999999 is too large"},
      {"vs.1.1|add r0, v0", "2: add takes 3 operands, not 2"},
      {"vs.1.1|mov r0.yx, v0", "2: a write mask"},
      {"vs.1.1|mov r0, v0.xg", "2: `.xg` is not"},
      {"vs.1.1|mov r0, oPos", "2: oPos is an output"},
      {"vs.1.1|mov c0, v0", "2: c0 cannot be the first operand"},
      {"vs.1.1|mov r0.xy, v0|mov oPos, r0", "3: r0.z is read before it is written"},
      {"vs.1.1|mov oPos, c[a0.x]", "2: a0.x is read before it is written"},
      {"vs.1.1|mov oPos.xyz, v0", "2: oPos.w is never written"},
      {"vs.1.1|mov oPos, v1", "2: v1 needs a declaration"},
      {"vs.1.1|m4x4 oPos, v0, c94", "2: the matrix needs c96"},
      {"vs.1.1|def c0, 1, 2, 3", "2: expected `,`"},
      {"ps.2.0|mov_x2 oC0, v0", "2: mov cannot take _x2"},
      {"ps.2.0|mov oC1, v0", "2: oC0.x is never written"},
      {"ps.2.0|texld r0, t0, r1", "2: the last operand of texld is a sampler"},
      {"ps.1.1|mov r0, v0|+mov r1, v0", "3: `+` pairs"},
      {"ps.1.1|tex t0|texm3x3pad t1, t0|texm3x3tex t2, t0", "4: a 3x3 matrix"},
      {nine, "10: this passes the 8 arithmetic slots"}};
  for (const auto& [text, message] : mistakes) {
    CHECK_THROWS_WITH(shader::translate(shader::parse_assembly(lines(text), "a b.sh")),
                      mentions("a b.sh:" + message));
  }
}

TEST_CASE("each stage in CUDA gets and gives what its types say") {
  const Studio studio;
  const std::string scene = "tests/sw/render/stages.toml";
  const std::vector<float> all = studio.compute({scene}, "results");
  REQUIRE(all.size() == 8 * 8 * 4);
  CHECK_THAT(studio.printed, mentions("the corner has 7\n"));
  const auto at = [&](unsigned x, unsigned y) {
    return std::span(all).subspan(4 * (8 * y + x), 4);
  };
  // The top half is a tessellated quad with the mesh's uv; the shader returns u, u a quarter of a
  // pixel on, its step to the right, and what the hull shader added up.
  check_near(at(2, 1), std::array{0.3125F, 0.34375F, 0.125F, 6.0F}, 1e-5F);
  check_near(at(5, 3), std::array{0.6875F, 0.71875F, 0.125F, 6.0F}, 1e-5F);
  check_near(at(7, 0), std::array{9.0F, 9.0F, 9.0F, 9.0F}, 0);  // discarded
  // In the bottom half, a geometry shader puts a point for each triangle of two instances, with the
  // index of the far corner across each edge.
  check_near(at(0, 4), std::array{1.0F, 2.0F, 0.0F, 0.0F}, 0);
  check_near(at(1, 4), std::array{3.0F, 2.0F, 1.0F, 0.0F}, 0);
  check_near(at(1, 5), std::array{3.0F, 2.0F, 1.0F, 1.0F}, 0);
  check_near(at(2, 5), std::array{9.0F, 9.0F, 9.0F, 9.0F}, 0);
}

}  // namespace
}  // namespace warpglass::testing
