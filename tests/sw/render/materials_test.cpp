// MTL files and their maps, as exporters write them; and models far from the origin.
#include <fmt/format.h>

#include "sw/shader/include/warpglass/vectors.h"
#include "tests/sw/render/studio.h"

namespace warpglass::testing {
namespace {

constexpr unsigned kRed = 0x0000ff, kGreen = 0x00ff00, kBlue = 0xff0000, kHole = 0x211a17;

const std::string kPaintedSquare =
    "v -1 -1 .5\nv 1 -1 .5\nv 1 1 .5\nv -1 1 .5\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
    "usemtl a b\nf 1/1 2/2 3/3 4/4\n";

// One row, of 0xAABBGGRR.
std::string tga_row(const std::vector<std::uint32_t>& texels) {
  std::string file = {0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, char(texels.size()), 0, 1, 0, 32, 8};
  for (const std::uint32_t t : texels)
    file += {char(t >> 16), char(t >> 8), char(t), char(t >> 24)};
  return file;
}

struct PaintShop : Studio {
  PaintShop() {
    write("maps/a b.tga", tga_row({0xff0000ff, 0xff00ff00}));
    write("2 holes.tga", tga_row({0x00ffffff, 0xff000000}));
  }
  Words words(const std::string& libraries) const {
    return {write("m.obj", libraries + "\n" + kPaintedSquare), "--size", "2x1", "--projection",
            "none"};
  }
  Words painted(const std::string& statements) const {
    write("m.mtl", "newmtl a b\r\nillum 0\r\n" + statements);
    return words("mtllib m.mtl");
  }
};

TEST_CASE("a map takes every option, with or without its optional arguments") {
  const PaintShop shop;
  const std::string file = " maps/a b.tga";
  for (const auto& [statements, left, right] :
       std::vector<std::tuple<std::string, unsigned, unsigned>>{
           {"map_Kd C:\\Users\\Me\\Maps\\A b.TGA", kRed, kGreen},
           {"KD 1 0 1\nMAP_KD \"maps/a b.tga\" # a comment", kRed, 0},
           {"map_Kd -o 0.5" + file, kGreen, kRed},
           {"map_Kd -s -1 .5 -o 0 .3" + file, kGreen, kRed},
           {"map_Kd" + file + " -o 0.5 0 0", kGreen, kRed},
           {"map_Kd -clamp ON -o 1" + file, kGreen, kGreen},
           {"map_Kd -blendu off -blendv off -o 0.2" + file, kRed, kGreen},
           {"map_Kd -mm 0.2 0.4" + file, 0x333399, 0x339933},
           {"map_Kd -mm 0.2" + file, 0x3333ff, 0x33ff33},
           {"map_Kd -bm 1 -boost 2 -cc on -t 0 0 -texres 64 -type sphere -imfchan r" + file, kRed,
            kGreen},
           {"Kd 1\nmap_d" + file, kHole, 0xffffff},
           {"Kd 1\nmap_d -imfchan r" + file, 0xffffff, kHole},
           {"Kd 1\nmap_d -imfchan b" + file, kHole, kHole},
           {"Kd 1\nmap_d -imfchan m" + file, 0xffffff, 0xffffff},
           {"Kd 1\nmap_d -imfchan g -mm 1 -1" + file, 0xffffff, kHole},
           {"Kd 1\nmap_d 2 holes.tga", kHole, 0xffffff},
           {"Kd 1\nmap_d -imfchan l 2 holes.tga", 0xffffff, kHole},
           {"map_Kd" + file + "\nmap_d" + file, kRed, kGreen},
           {"map_Kd" + file + "\nmap_d -o 0.5 0 0 2 holes.tga", kRed, kHole},
           {"map_Kd -o 0.5" + file + "\nmap_d 2 holes.tga", kHole, kRed},
           {"Kd xyz 0.4124 0.2126 0.0193", kRed, kRed},
           {"Kd 1\nd -halo 0\nTr 0", kHole, kHole}}) {
    INFO(statements);
    const Rendered result = shop.draw(shop.painted(statements));
    CHECK(std::pair(result.at(0, 0), result.at(1, 0)) == std::pair(left, right));
    CHECK_THAT(result.err, !mentions("warning"));
  }
  shop.check_refused(shop.painted("map_Kd -s 0,5" + file), "m.mtl:3: `0,5` is not a number");
  shop.check_refused(shop.painted("map_Kd -clamp" + file), "m.mtl:3: -clamp takes on or off");
  shop.check_refused(shop.painted("map_d -imfchan"), "m.mtl:3: -imfchan lacks its value");
}

TEST_CASE("a material whose texture is missing is drawn without it") {
  const PaintShop shop;
  shop.write("wood.tif", "II*");
  for (const char* map : {"map_Kd absent.png", "map_d absent.png", "map_Kd wood.tif", "map_Kd .",
                          "map_Kd -s 2", "Kd spectral blue.rfl"}) {
    const Rendered result = shop.draw(shop.painted(fmt::format("Kd 0 0 1\n{}", map)));
    CHECK(result.count(kBlue) == 2);
    CHECK_THAT(result.err, mentions("warning: ") && mentions("m.mtl:4: "));
  }
  const Rendered masked = shop.draw(shop.painted("Kd 0 0 1\nmap_Kd absent.png\nmap_d 2 holes.tga"));
  CHECK(std::pair(masked.at(0, 0), masked.at(1, 0)) == std::pair(kHole, kBlue));
  shop.write("cut.tga", tga_row(std::vector<std::uint32_t>(100)).substr(0, 300));
  shop.check_refused(shop.painted("map_Kd cut.tga"), "cut.tga: cannot read this picture");
}

TEST_CASE("libraries are searched in the order in which they are listed") {
  const PaintShop shop;
  shop.write("z red.mtl", "newmtl a b\nillum 0\nKd 1 0 0\n");
  shop.write("green.mtl", "newmtl a b\nillum 0\nKd 0 1 0\n");
  shop.write("other", "newmtl c\n");
  for (const char* libraries :
       {"mtllib z red.mtl green.mtl", "mtllib other\tZ RED.MTL green.mtl",
        "mtllib \"z red.mtl\" \"green.mtl\"", "mtllib z red.mtl\nmtllib green.mtl",
        "mtllib green.mtl\nusemtl a b\nmtllib z red.mtl",
        "mtllib z red.mtl\nusemtl c\nmtllib other"}) {
    INFO(libraries);
    CHECK(shop.draw(shop.words(libraries)).count(kRed) == 2);
  }
}

TEST_CASE("a model far from the origin looks as it does near it") {
  const Studio studio;
  const auto model = [&](double x, double y, double z) {
    std::string text = "v 0 0 0\n";  // unused
    for (const vec3 p :
         {vec3{-0.3F, 0, 0.2F}, {0.33F, 0.01F, 0.3F}, {0.1F, 0.02F, -0.4F}, {0, 0.57F, 0}}) {
      text += fmt::format("v {} {} {}\n", x + p.x, y + p.y, z + p.z);
    }
    return studio.write("m.obj", text + "f 2 3 5\nf 3 4 5\nf 4 2 5\n");
  };
  const auto pictures = [&](double x, double y, double z) {
    std::vector<scene::Image> all = {studio.draw({model(x, y, z), "--size", "40x30"}).image};
    const std::string draw = "size = [40, 30]\n[[draw]]\nmesh = 'm.obj'\n";
    for (const std::string& keys :
         {std::string(), std::string("fit = true"), std::string("scale = 2\nrotate = [0, 30, 0]"),
          fmt::format("translate = [{}, {}, {}]", -x, -y, -z),
          fmt::format("[camera]\neye = [{0}, {1}, {2}]\n[[light]]\nposition = [{0}, {1}, {2}]",
                      x + 1, y + 1, z + 2)}) {
      all.push_back(studio.draw({studio.write("s.toml", draw + keys)}).image);
    }
    return all;
  };
  const auto near = pictures(0, 0, 0), far = pictures(512345, -5412345, 8000000);
  for (std::size_t i = 0; i < near.size(); ++i) {
    INFO("picture " << i);
    CHECK(std::ranges::count(near[i].rgba, near[i].rgba[0]) < 40 * 30 - 50);
    CHECK(std::ranges::equal(near[i].rgba, far[i].rgba,
                             [](int a, int b) { return std::abs(a - b) <= 1; }));
  }

  // A vertex shader of one's own gets the file's positions.
  model(1000, 0, 0);
  studio.write("back.vsh", "vs.1.1\ndef c0, -1000, 0, 0.5, 0\nadd oPos, v0, c0\nmov oD0, c0.w");
  const std::string own = "[[draw]]\nmesh = 'm.obj'\nvertex = 'back.vsh'";
  CHECK(studio.draw({studio.write("s.toml", own), "--size", "40x30"}).count(0) > 40);
}

}  // namespace
}  // namespace warpglass::testing
