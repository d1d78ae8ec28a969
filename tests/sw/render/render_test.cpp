// `warpglass render` on OBJ files as exporters write them, on scenes, and on the examples.
#include <fmt/core.h>

#include <cmath>
#include <random>
#include <set>

#include "sw/scene/geometry.h"
#include "sw/scene/scene.h"
#include "tests/planted_fault.h"
#include "tests/sw/render/studio.h"

namespace warpglass::testing {
namespace {

const std::string kSquare = "v -1 -1 0.5\nv 1 -1 0.5\nv 1 1 0.5\nv -1 1 0.5\n";

std::string example(const std::string& name) { return "examples/scenes/" + name; }

Words numbered(const std::string& file, const Words& more = {}) {
  Words words = {file, "--size", "8x8", "--projection", "none", "--shader", "id"};
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

TEST_CASE("faces are numbered from 1, with y up and small z in front") {
  const Studio studio;
  std::string text =
      "v -1 0 0.25\nv 0 0 0.25\nv 0 1 0.25\nv -1 1 0.25\nf 1 2 3 4\n"
      "v nan 0 0\nv -1e38 1e38 1e38\nv 0 -1.#IND 0\nl 1 3\n";
  for (int face = 2; face < 300; ++face)
    text += fmt::format("f 1 {} {}\n", 5 + face % 3, 1 + face % 3);
  text += "v -1 -1 0.5\nv -1 1 0.5\nv 1 1 0.5\nv 1 -1 0.5\nf -4 -3 -2 -1\n";
  const std::string file = studio.write("faces.obj", text);

  const Rendered all = studio.draw(numbered(file));
  CHECK(all.at(3, 3) == 1);
  CHECK(all.count(1) == 16);
  CHECK(all.count(300) == 48);
  CHECK(studio.draw(numbered(file, {"--cull", "back"})).count(0) == 48);

  const std::string ppm = studio.path() / "out.ppm";
  CHECK(warpglass({"render", file, "-o", ppm, "--size", "2x1", "--projection", "none", "--shader",
                   "id", "--engine", "functional"})
            .status == 0);
  CHECK(read_file(ppm) == std::string("P6\n2 1\n255\n,\1\0,\1\0", 17));
}

TEST_CASE("the spellings of an OBJ file give one picture") {
  const Studio studio;
  const auto picture = [&](const std::string& text) {
    return studio.draw({studio.write("a model.obj", text), "--size", "24x24"}).image.rgba;
  };
  const auto plain = picture(kSquare + "f 1 2 3 4\n");
  CHECK(plain.front() != plain[4 * (12 * 24 + 12)]);
  for (const std::string& text : Words{"\xef\xbb\xbfv -1 -1 .5\r\n\r\nv\t+1 -1 5E-1 1\r\n v 1 1 "
                                       "0.5 # c\r\nv -1 1 0.5\r\nf 1 2 \\\r\n3 4",
                                       "o a\rg b c\rs 1\rf 1 2 3 4\r" + kSquare,
                                       kSquare + "vt 0 0\nvn 0 0 7\nf -4/1/1 -3//-1 -2/1 -1/1/\n",
                                       "v -1e20 -1e20 0\nv 1e20 -1e20 0\nv 1e20 1e20 0\nv -1e20 "
                                       "1e20 0\nv 0 0 9e30\nf 1 2 3 4\n",
                                       kSquare + "vn 0 0 -1\nf 1//1 2//1 3//1 4//1\n"}) {
    INFO(text);
    const auto other = picture(text);
    CHECK(std::ranges::equal(plain, other, [](int a, int b) { return std::abs(a - b) <= 1; }));
  }
}

TEST_CASE("a concave polygon's triangles all turn its way, and fill it") {
  std::mt19937 random(5);
  for (unsigned trial = 0; trial < 200; ++trial) {
    const unsigned count = trial == 0 ? 700 : 4 + random() % 30;
    const mat4 tilt =
        scene::Placement{.rotate = {float(random() % 360), float(random() % 360), 0}}.matrix();
    scene::Mesh mesh;
    for (unsigned i = 0; i < count; ++i) {
      const float angle = 6.2831853F * float(i) / float(count), radius = 1 + float(random() % 9);
      mesh.vertices.push_back({tilt * (radius * vec3{std::cos(angle), std::sin(angle), 0})});
      mesh.corners.push_back(i);
    }
    scene::Indices triangles;
    scene::triangulate(mesh, {.count = count}, triangles);
    REQUIRE(triangles.size() == 3 * (count - 2));
    for (std::size_t i = 0; i < triangles.size(); i += 3) {
      const auto corner = [&](int k) { return mesh.vertices[triangles[i + k]].position; };
      CHECK(dot(cross(corner(1) - corner(0), corner(2) - corner(0)), tilt * vec3{0, 0, 1}) >
            -1e-4F);
    }
  }
}

TEST_CASE("missing normals are smoothed up to a crease, or by their groups") {
  const Studio studio;
  const auto vertices = [&](const char* height, const char* groups) {
    const std::string text =
        fmt::format("v 0 0 0\nv 0 1 0\nv -1 0 0\nv 1 0 {}\n{}\nf 1 2 3\nf 1 4 2\n", height, groups);
    return scene::read_obj(studio.write("fold.obj", text), {}).vertices.size();
  };
  CHECK(vertices("0.5", "") == 4);
  CHECK(vertices("5", "") == 6);
  CHECK(vertices("5", "s 1") == 4);
  CHECK(vertices("0.5", "s off") == 6);
}

TEST_CASE("lines, points, vertex colours and glass are drawn") {
  const Studio studio;
  studio.write("glass.mtl",
               "newmtl glass\nillum 0\nKd 1 0 0\nd 0.6\nnewmtl wall\nillum 0\nKd 0 0 1\n");
  const std::string file = studio.write(
      "mixed.obj",
      "mtllib glass.mtl\nv -1 0.125 0 0 1 0\nv 1 0.125 0 0 1 0\nv 0.125 -0.625 0 1 1 0\n"
      "l 1 2\np 3\nusemtl glass\n" +
          kSquare +
          "f 4 5 6 7\nusemtl wall\n"
          "v -1 -1 0.9\nv 3 -1 0.9\nv -1 3 0.9\nf -3 -2 -1\n");
  const Rendered result = studio.draw({file, "--size", "8x8", "--projection", "none"});
  CHECK(result.count(0x00ff00) == 8);
  CHECK(result.at(4, 6) == 0x00ffff);
  CHECK(result.count(0x660099) == 55);
}

TEST_CASE("each key of a draw reaches the pipeline") {
  const Studio studio;
  studio.write("fog.vsh", "vs.1.1\nmov oPos, v0\nmov oD0, c0.w\nmov oFog, c0.x\nmov oPts, c0.y\n");
  studio.write("tangent.vsh",
               "vs.1.1\ndcl_position v0\ndcl_tangent v1\nmov oPos, v0\nmul oD0.xyz, v1.xyw, c0\n");
  studio.write("two.psh", "ps.2.0\nmov oC0, c0\nmov oC1, -c0\n");
  studio.write("holes.png", scene::encode_png({2, 1, {255, 255, 255, 255, 0, 0, 0, 255}}));
  studio.write("holes.mtl", "newmtl a\nmap_d holes.png\n");
  studio.write("holes.obj",
               "mtllib holes.mtl\nusemtl a\nvt 0 0\nvt 1 0\n" + kSquare + "f 1/1 2/2 3/2 4/1");
  const std::string start =
      "size = [8, 8]\nbackground = [0, 0, 0.2]\ncamera.projection = \"none\"\n"
      "texture.odd = {size = [3, 3], format = \"r32f\", values = [0, 0, 0, 0, 0, 0, 0, 0, 1.8]}\n"
      "texture.edge = {size = [1, 1], wrap = \"border\", border = [0, 1, 0], filter = \"point\"}\n"
      "[[draw]]\nlighting = \"none\"\ncolour = 1\n";
  const std::string quad = "shape = \"quad\"\n",
                    fog = "vertex = {file = \"fog.vsh\", c0 = [0.2, 4, 0, 1]}\n";
  constexpr unsigned kWhite = 0xffffff, kBackground = 0x330000;
  for (const auto& [keys, colour, pixels] :
       std::vector<std::tuple<std::string, unsigned, unsigned>>{
           {quad + "scissor = [0.25, 0, 0.5, 0.25]", kWhite, 8},
           {quad + "write = \"g\"", 0x33ff00, 64},
           {quad + "blend = \"multiply\"", kBackground, 64},
           {quad + "blend = {operation = \"subtract\"}", 0xccffff, 64},
           {quad + "opacity = 0.4\nalpha_test = 0.5", kBackground, 64},
           {quad + "depth_test = \"greater\"", kBackground, 64},
           {quad + "cull = \"Back\"\nscale = [-1, 1, 1]", kWhite, 64},
           {quad + "cull = \"back\"\nfront = \"clockwise\"", kBackground, 64},
           {quad + "primitives = \"edges\"\nscale = 0.5\nline_width = 2", kWhite, 28},
           {quad + fog + "primitives = \"vertices\"", kWhite, 16},
           {quad + fog + "fog = [1, 0, 0]", 0x3333ff, 64},
           {quad + "vertex = {file = \"tangent.vsh\", c0 = [1, 1, -1]}", 0xff00ff, 64},
           {quad + "textures = \"odd\"\nuv_scale = [99, 99]", 0x33, 64},
           {quad + "textures = \"edge\"\nuv_scale = [2, 2]", 0x00ff00, 48},
           {"mesh = \"holes.obj\"", kWhite, 32}}) {
    INFO(keys);
    CHECK(studio.draw({studio.write("keys.toml", start + keys)}).count(colour) == pixels);
  }

  const std::string passes = studio.write("passes.toml", R"(camera.projection = "none"
[texture]
a = {size = [1, 1], format = "rg32f"}
b = {size = [1, 1], format = "rgba16f"}
z = {size = [1, 1], format = "r32f"}
stream = {size = [8, 1], format = "rgba32f"}
[[pass]]
depth = "z"
draw = {shape = "quad", translate = [0, 0, 0.25], stream_output = "stream"}
[[pass]]
target = ["a", "b"]
repeat = 3
draw = {shape = "quad", blend = "add", pixel = {file = "two.psh", c0 = [1, 2, 3, 0.5]}})");
  using Floats = std::vector<float>;
  CHECK(studio.compute({passes}, "a") == Floats{3, 6});
  CHECK(studio.compute({passes}, "b") == Floats{-3, -6, -9, -1.5});
  CHECK(studio.compute({passes}, "z") == Floats{0.25});
  const Floats stream = studio.compute({passes}, "stream");
  CHECK(Floats(stream.begin(), stream.begin() + 8) == Floats{-1, -1, 0.25, 1, 1, -1, 0.25, 1});
}

TEST_CASE("bad models, scenes and options are refused, with their place") {
  const Studio studio;
  for (const auto& [line, message] : std::vector<std::pair<std::string, std::string>>{
           {"f 1 2 5", "there is no vertex 5"},
           {"f 1 2 0", "there is no vertex 0"},
           {"f 1 2 -5", "there is no vertex -5"},
           {"f 1/1 2/1 3/1", "there is no texture coordinate 1"},
           {"f 1 2 3x", "`3x` is not an index"},
           {"f 1 2 99999999999999999999", "`99999999999999999999` is not an index"},
           {"v 0,5 1 1", "`0,5` is not a number"},
           {"v 1 1", "v takes 3 or more"}}) {
    studio.check_refused({studio.write("bad.obj", kSquare + line + "\n\n")},
                         "bad.obj:5: " + message);
  }
  studio.write("needs.psh", "ps.2.0\nmul r0, v0, c3\ntexld r1, t0, s1\nmov oC0, r1\n");
  for (const auto& [line, message] : std::vector<std::pair<std::string, std::string>>{
           {"color = 1", "toml:3: draw has no key color; the nearest is colour"},
           {"cull = 'rear'", "toml:3: cull takes one of: none, back, front"},
           {"rotate = [1, 2]", "toml:3: rotate takes 3 numbers"},
           {"scale = = 1", "toml:3: "},
           {"textures = ['wood']", "toml:3: there is no [texture.wood]"},
           {"textures = ['picture']", "toml:1: a pass cannot read its own target"},
           {"[texture.wood]\nfile = 'wood.png'", "toml:4: "},
           {"pixel = 'absent.psh'", "toml:3: "},
           {"vertex = 'needs.psh'", "is ps.2.0, not a vertex shader"},
           {"pixel = 'needs.psh'", "needs.psh:2: c3 has no value"},
           {"pixel = {file = 'needs.psh', c3 = 'eye'}", "needs.psh:3: this reads texture 1"},
           {"pixel = {file = 'needs.psh', c0 = 'model', c3 = 1}", "toml:3: c3 is given twice"}}) {
    studio.check_refused({studio.write("bad.toml", "[[draw]]\nshape = 'quad'\n" + line)}, message);
  }
  studio.check_refused({studio.write("later.toml", "format = 2\nnew = 1")},
                       "later.toml:1: this scene is of a later");
  std::string deep;
  while (deep.size() < 400000) deep += "a.";
  studio.check_refused({studio.write("deep.toml", deep + "b = 1")},
                       "deep.toml:1: a key has at most");
  const std::string good = studio.write("good.obj", kSquare + "f 1 2 3");
  studio.check_refused({good, "--size", "0x4"}, "--size 0x4");
  studio.check_refused({good, "--msaa", "3"}, "--msaa 3");
  studio.check_refused({good, "--rtl", studio.path()}, "--rtl needs --engine rtl");
}

TEST_CASE("passes multiply the example's matrices") {
  const std::string file = source_dir() / example("matrix_product.toml");
  const scene::Scene scene = scene::load(file, {}, {});
  const auto element = [&](const char* name, int row, int column) {
    const auto& texels = std::ranges::find(scene.textures, name, &scene::Texture::name)->texels;
    return reinterpret_cast<const float*>(texels.data())[8 * row + column];
  };
  std::vector<float> product(64);
  for (int i = 0; i < 512; ++i) {
    product[i / 8] += element("a", i / 64, i % 8) * element("b", i % 8, i / 8 % 8);
  }
  CHECK(Studio().compute({file, "--engine", "rtl"}, "sum") == product);
}

TEST_CASE("the other examples draw") {
  const Studio studio;
  const auto draw = [&](const char* name) {
    return studio.draw({example(name), "--size", "120x80"});
  };
  CHECK(draw("geometry.toml").counted("primitives.generated") == 3 * 2 * 28 * 10);
  CHECK(draw("tessellation.toml").counted("primitives.generated") > 5000);
  CHECK(draw("assembly.toml").counted("primitives.in") == 2 * 48 * 8);
  CHECK(studio.draw({example("tiles.toml")}).image.rgba ==
        scene::read_image(source_dir() / example("tiles.png")).rgba);

  // Each panel has one more shade than it has samples, at most.
  const Rendered panels = draw("antialiasing.toml");
  std::vector<std::size_t> shades;
  for (unsigned panel = 0; panel < 6; ++panel) {
    std::set<unsigned> seen;
    for (unsigned i = 0; i < 1600; ++i)
      seen.insert(panels.at(panel % 3 * 40 + i % 40, panel / 3 * 40 + i / 40));
    shades.push_back(seen.size());
  }
  CHECK(std::vector(shades.begin(), shades.begin() + 4) == std::vector<std::size_t>{2, 3, 5, 9});
  CHECK((shades[4] > 9 && shades[5] > shades[4]));
}

TEST_CASE("a picture comes from the RTL, and shows a fault in its multiplier") {
  const Studio studio;
  const Words words = {example("house.obj"), "--size", "48x36", "--engine", "rtl"};
  const auto with = [&](Words more) {
    more.insert(more.begin(), words.begin(), words.end());
    return studio.render(more);
  };
  const Rendered right = studio.draw(words);
  CHECK(right.image.rgba == studio.draw({words[0], words[1], words[2]}).image.rgba);
  CHECK(right.number("/totals/rtl_lane_ops") > 0);
  CHECK(right.number("/totals/checked_lane_ops") == right.number("/totals/rtl_lane_ops"));
  CHECK(right.counted("primitives.in") == 18);
  CHECK_THAT(right.err, mentions(right.text("/graphics/bottleneck")));
  CHECK(with({"--view", "gpc"}).image.rgba != right.image.rgba);
  const Rendered late = with({"--max-cycles", "50"});
  CHECK((late.status == 3 && late.text("/outcome") == "cycle_limit" && late.image.rgba.empty()));

  const PlantedFault fault("core/fp_fma.sv", ".b_i(y_parts.significand)",
                           ".b_i(y_parts.significand | y_parts.significand >> 3)");
  const Rendered stopped = with({"--rtl", fault.path()});
  CHECK((stopped.status == 4 && stopped.text("/outcome") == "wrong_rtl"));
  CHECK_THAT(stopped.err, mentions("fixed-function-1.vsh:") && mentions("--waves"));
  const Rendered wrong = with({"--rtl", fault.path(), "--no-check"});
  REQUIRE(wrong.status == 0);
  unsigned changed = 0;
  for (unsigned i = 0; i < 48 * 36; ++i) changed += wrong.at(i, 0) != right.at(i, 0) ? 1 : 0;
  CHECK(changed > 48 * 36 / 10);
}

}  // namespace
}  // namespace warpglass::testing
