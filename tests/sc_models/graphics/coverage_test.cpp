// Coverage, clipping and interpolation: the pipeline against the golden rasterizer, and that
// against the rules.
#include <algorithm>
#include <cmath>
#include <limits>

#include "tests/sc_models/graphics/rig.h"

namespace warpglass::graphics {
namespace {

using Golden = golden::Rasterizer;
using Samples = std::vector<Golden::Sample>;

// Powers of two, so that a float holds any subpixel exactly, and ties are common.
constexpr unsigned kWidth = 64, kHeight = 32;

// From pixels, with y down.
Four at(float x, float y) { return {2 * x / kWidth - 1, 1 - 2 * y / kHeight, 0.5F, 1}; }

// Anywhere near, or exactly on a pixel's centre or corner, on a sample, or between two subpixels.
Four random_position(Random& random, const Four& near, float reach) {
  const float grid = random.pick({2.0F, 16.0F, 256.0F, 512.0F, 65536.0F});
  const auto coordinate = [&](float pixels) {
    return std::round((pixels + uniform(random, -reach, reach)) * grid) / grid;
  };
  const float x = coordinate((near[0] / near[3] + 1) / 2 * kWidth);
  const float y = coordinate((1 - near[1] / near[3]) / 2 * kHeight);
  Four position = at(x, y);
  const float w = random.one_in(4) ? uniform(random, 0.1F, 9) : 1;
  for (float& value : position) value *= w;
  return position;
}

Golden::Triangle random_triangle(Random& random, const Golden::Triangle& last) {
  const float reach =
      random.one_in(64) ? random.pick({40.0F, 9000.0F}) : random.pick({0.5F, 2.0F, 6.0F});
  const Four a =
      random_position(random, {0, 0, 0, 1}, kWidth / 2.0F * (random.one_in(2) ? 1.05F : 0.5F));
  const Four b = random_position(random, a, reach);
  switch (random.below(8)) {
    case 0:
    case 1: return {last[2], last[1], random_position(random, a, 1)};  // shares an edge
    case 2:
      return {a, random_position(random, a, 0.05F), random_position(random, a, 30)};  // a sliver
    case 3:
      return {
          a, b,
          random.one_in(8) ? b : Four{a[0], b[1] / b[3] * a[3], a[2], a[3]}};  // upright and level
    default: return {a, b, random_position(random, a, reach)};
  }
}

// Gives each primitive of a draw its own bit in an RGBA32F target, and adds them up by blending.
class CoverageReader {
 public:
  static constexpr unsigned kBitsAChannel = 24, kPrimitives = 4 * kBitsAChannel;

  CoverageReader(unsigned width, unsigned height, unsigned samples)
      : target_(rig_.surface({0, Format::kRgba32f, width, height, samples})) {}

  Draw draw(Topology topology, const std::vector<Four>& positions) {
    std::vector<Vertex> vertices;
    for (const Four& position : positions) {
      const unsigned primitive = vertices.size() / (positions.size() / kPrimitives);
      vertices.push_back({position, {}});
      vertices.back().colour[primitive / kBitsAChannel] = float(1 << primitive % kBitsAChannel);
    }
    Draw result = rig_.draw(vertices, {target_});
    result.topology = topology;
    result.blend = {.target = Blend::Factor::kOne};
    return result;
  }

  std::vector<Samples> run(const Draw& draw) {
    rig_->clear({target_});
    rig_->draw(draw);
    std::vector<Samples> covered(kPrimitives);
    const std::vector<float> sums = rig_.read<float>(target_);
    for (unsigned i = 0; i < sums.size(); ++i) {
      if (sums[i] == 0) continue;
      const unsigned sample = i / 4, pixel = sample / target_.samples;
      for (const unsigned bit : isa::each_bit(std::uint64_t(sums[i]))) {
        covered.at(i % 4 * kBitsAChannel + bit)
            .push_back({pixel / target_.width, pixel % target_.width, sample % target_.samples});
      }
    }
    return covered;
  }

 private:
  Rig rig_;
  Surface target_;
};

TEST_CASE("the golden rasterizer follows the top-left rule") {
  const Golden golden(kWidth, kHeight, 1);
  // Two halves of a square whose edges all pass through centres. The diagonal is the first's left.
  CHECK(golden.cover_triangle({at(0.5, 0.5), at(2.5, 0.5), at(2.5, 2.5)}) ==
        Samples{{0, 0, 0}, {0, 1, 0}, {1, 1, 0}});
  CHECK(golden.cover_triangle({at(0.5, 0.5), at(0.5, 2.5), at(2.5, 2.5)}) == Samples{{1, 0, 0}});
  CHECK(golden.cover_triangle({at(0.5, 0.5), at(1.5, 1.5), at(2.5, 2.5)}).empty());
  CHECK(golden.cover_line(at(0.5, 0.5), at(3.5, 1.5), 1) ==
        Samples{{0, 0, 0}, {0, 1, 0}, {1, 2, 0}});
  CHECK(golden.cover_point(at(3, 2), 1) == Samples{{1, 2, 0}});

  const Golden four(kWidth, kHeight, 4);
  CHECK(four.cover_triangle({at(0, 0), at(1, 0), at(0, 1)}) == Samples{{0, 0, 0}, {0, 0, 2}});
  CHECK((four.place({0, 0, 1}).x == 14 * 16 && four.place({0, 0, 1}).y == 6 * 16));
}

TEST_CASE("coverage equals the golden rasterizer's on 100,000 random triangles") {
  Random random(1);
  Golden::Triangle triangle = {at(0, 0), at(1, 0), at(0, 1)};
  std::uint64_t triangles = 0, samples_covered = 0;
  for (const auto [width, height, samples, draws] : {std::array{kWidth, kHeight, 1U, 450U},
                                                     {53, 37, 1, 200},
                                                     {kWidth, kHeight, 2, 150},
                                                     {kWidth, kHeight, 4, 150},
                                                     {kWidth, kHeight, 8, 100}}) {
    const Golden golden(width, height, samples);
    CoverageReader reader(width, height, samples);
    for (unsigned draw = 0; draw < draws; ++draw) {
      std::vector<Four> positions;
      std::vector<Samples> expected;
      for (unsigned i = 0; i < CoverageReader::kPrimitives; ++i, ++triangles) {
        triangle = random_triangle(random, triangle);
        positions.insert(positions.end(), triangle.begin(), triangle.end());
        samples_covered += expected.emplace_back(golden.cover_triangle(triangle)).size();
      }
      const std::vector<Samples> actual = reader.run(reader.draw(Topology::kTriangles, positions));
      const std::size_t first_wrong =
          std::ranges::mismatch(expected, actual).in1 - expected.begin();
      CAPTURE(width, samples, draw);
      REQUIRE(first_wrong == expected.size());
    }
  }
  CHECK(triangles >= 100'000);
  CHECK(samples_covered > 10 * triangles);
}

TEST_CASE("lines and points cover what the golden rasterizer says") {
  const unsigned samples = GENERATE(1, 4);
  Random random(samples);
  const Golden golden(kWidth, kHeight, samples);
  CoverageReader reader(kWidth, kHeight, samples);
  for (unsigned round = 0; round < 40; ++round) {
    const bool of_lines = round % 2 == 0;
    const float size = random.pick({1.0F, 1.0F, 2.0F, 0.3F, 4.7F});
    std::vector<Four> positions;
    std::vector<Samples> expected;
    for (unsigned i = 0; i < CoverageReader::kPrimitives; ++i) {
      const Four a = positions.emplace_back(random_position(random, {0, 0, 0, 1}, 34));
      if (of_lines) positions.push_back(random_position(random, a, random.pick({1.0F, 20.0F})));
      expected.push_back(of_lines ? golden.cover_line(a, positions.back(), size)
                                  : golden.cover_point(a, size));
    }
    Draw draw = reader.draw(of_lines ? Topology::kLines : Topology::kPoints, positions);
    draw.line_width = draw.point_size = size;
    CAPTURE(round);
    REQUIRE((reader.run(draw) == expected));
  }
}

TEST_CASE("a mesh that passes through the near plane covers each sample once") {
  Random random(2);
  Rig rig;
  const Surface target = rig.surface({0, Format::kR32f, kWidth, kHeight, 4});
  // The inside of a box around the eye, turned at random, with a grid on each face.
  constexpr int kCells = 4;
  for (unsigned round = 1; round <= 20; ++round) {
    const float yaw = uniform(random, 0, 7), pitch = uniform(random, 0, 7);
    std::vector<Vertex> vertices;
    for (int cell = 0; cell < 6 * kCells * kCells; ++cell) {
      for (const Vertex& corner : backdrop(0)) {
        const int face = cell % 6, column = cell / 6 % kCells, row = cell / 6 / kCells;
        std::array<float, 3> p{};
        p[face % 3] = face < 3 ? kCells : -kCells;
        p[(face + 1) % 3] = float(column * 2 + 1 - kCells) + corner.position[0];
        p[(face + 2) % 3] = float(row * 2 + 1 - kCells) + corner.position[1];
        const float x = p[0] * std::cos(yaw) - p[2] * std::sin(yaw),
                    z = p[0] * std::sin(yaw) + p[2] * std::cos(yaw);
        const float y = p[1] * std::cos(pitch) - z * std::sin(pitch),
                    w = p[1] * std::sin(pitch) + z * std::cos(pitch);
        vertices.push_back({{x / 20, y / 20, w - 1e-4F, w}});
      }
    }
    Draw draw = rig.draw(vertices, {target});
    draw.blend = {.target = Blend::Factor::kOne};
    CHECK(rig->draw(draw).counts.at("primitives.clipped") > 0);
    REQUIRE(std::ranges::count(rig.read<float>(target), float(round)) == kWidth * kHeight * 4);
  }
}

TEST_CASE("clipped triangles have the depths and attributes that the eye would see") {
  Random random(3);
  const Golden golden(kWidth, kHeight, 1);
  Rig rig;
  const Surface colour = rig.surface({0, Format::kRgba32f, kWidth, kHeight});
  const Surface depth = rig.surface({0, Format::kR32f, kWidth, kHeight});
  const bool is_linear = GENERATE(false, true);
  const BoundShader shader =
      rig.smooth_shader(is_linear ? isa::Interpolation::kLinear : isa::Interpolation::kPerspective);
  unsigned seen = 0, wrong = 0, clipped = 0;
  for (unsigned round = 0; round < 100; ++round) {
    Golden::Triangle triangle;
    for (Four& position : triangle) {
      position = {uniform(random, -3, 3), uniform(random, -3, 3), uniform(random, -1, 2.5),
                  uniform(random, -1, 3)};
    }
    Draw draw = rig.draw(
        {{triangle[0], {1, 0, 0, 1}}, {triangle[1], {0, 1, 0, 1}}, {triangle[2], {0, 0, 1, 1}}},
        {colour});
    draw.pixel = shader;
    draw.depth = depth;
    rig->clear({depth, {2}});
    clipped += rig->draw(draw).counts.at("primitives.clipped");
    const std::vector<Four> colours = rig.read<Four>(colour);
    const std::vector<float> depths = rig.read<float>(depth);

    for (unsigned pixel = 0; pixel < kWidth * kHeight; ++pixel) {
      // Snapping moves things by part of a subpixel. The answer lies among those seen nearby.
      const Golden::Point centre = golden.place({pixel / kWidth, pixel % kWidth, 0});
      std::vector<Golden::Hit> hits;
      for (const Golden::Point step : {Golden::Point{-2, -2}, {2, -2}, {-2, 2}, {2, 2}}) {
        const auto hit = golden.look(triangle, {centre.x + step.x, centre.y + step.y});
        if (hit && hit->is_visible()) hits.push_back(*hit);
      }
      const bool is_drawn = depths[pixel] != 2;
      wrong += hits.size() == (is_drawn ? 0 : 4) ? 1 : 0;
      if (hits.size() != 4) continue;
      ++seen;
      const auto check = [&](float actual, auto expected) {
        const auto [least, most] = std::ranges::minmax(hits, {}, expected);
        wrong += actual >= expected(least) - 1e-4 && actual <= expected(most) + 1e-4 ? 0 : 1;
      };
      check(depths[pixel], [](const Golden::Hit& hit) { return hit.depth; });
      check(colours[pixel][1], [&](const Golden::Hit& hit) {
        const auto share = [&](unsigned i) { return hit.weights[i] * triangle[i][3]; };
        return is_linear ? share(1) / (share(0) + share(1) + share(2)) : hit.weights[1];
      });
    }
  }
  CHECK(wrong == 0);
  CHECK(seen > 10'000);
  CHECK(clipped > 30);
}

TEST_CASE("NaN, huge, degenerate and behind-the-eye primitives are clipped or dropped") {
  constexpr float kNan = std::numeric_limits<float>::quiet_NaN(),
                  kInfinity = std::numeric_limits<float>::infinity();
  Rig rig;
  const Surface target = rig.surface({0, Format::kRgba8, kWidth, kHeight});
  const auto counts = [&](Four a, Four b, Four c) {
    return rig->draw(rig.draw({{a}, {b}, {c}}, {target})).counts;
  };
  CHECK(counts(at(0, 0), at(9, 0), {kNan, 0, 0, 1}).at("primitives.invalid") == 1);
  CHECK(counts(at(0, 0), at(9, 0), {0, kInfinity, 0, 1}).at("primitives.invalid") == 1);
  CHECK(counts(at(0, 0), at(9, 9), at(18, 18)).at("primitives.degenerate") == 1);
  CHECK(counts({0, 0, -0.5, -1}, {1, 0, -0.5, -1}, {0, 1, -0.5, -1}).at("primitives.outside") == 1);
  CHECK(counts(at(0, 0), at(9, 0), {0, 0, 0, 0}).at("primitives.outside") == 1);
  CHECK(std::ranges::count(rig.read<std::uint32_t>(target), 0) == kWidth * kHeight);
  for (const float size : {1e3F, 1e9F, 3e38F}) {
    CHECK(counts({-size, -size, 0, 1}, {size, -size, 0, 1}, {0, size, 0, 1}).at("pixels.shaded") ==
          kWidth * kHeight);
  }

  Random random(4);
  std::vector<Vertex> vertices(1500);
  for (Vertex& vertex : vertices) {
    for (float& value : vertex.position) {
      value = random.pick({0.0F, 1.0F, 0.3F, 1e-44F, 1e-20F, 7e4F, 1e20F, 3e38F}) *
              (random.one_in(4) ? -1.0F : 1.0F);
    }
  }
  Draw draw = rig.draw(vertices, {target});
  for (const Topology topology :
       {Topology::kPoints, Topology::kLineStrip, Topology::kTriangleStrip}) {
    draw.topology = topology;
    const trace::Counters wild = rig->draw(draw).counts;
    CHECK(wild.at("primitives.in") >= 1498);
    CHECK(wild.at("primitives.set_up") <=
          7 * (wild.at("primitives.in") - wild.at("primitives.outside")));
  }
}

TEST_CASE("culling, the viewport, the scissor and wireframe choose what is drawn") {
  Rig rig;
  const Surface target = rig.surface({0, Format::kRgba8, kWidth, kHeight});
  Draw draw = rig.draw(backdrop(0), {target});  // anticlockwise
  const auto pixels = [&] { return rig->draw(draw).counts.at("pixels.shaded"); };
  draw.cull = Cull::kFront;
  CHECK(rig->draw(draw).counts.at("primitives.culled") == 2);
  draw.cull = Cull::kBack;
  draw.viewport = {3, 5, 20, 10};
  draw.scissor = {0, 0, 4, 7};
  CHECK(pixels() == 2);
  CHECK(rig.read<std::uint32_t>(target)[6 * kWidth + 3] == ~0U);
  draw.scissor.reset();
  CHECK(pixels() == 200);
  draw.viewport = {60, 30, 20, 10};
  CHECK(pixels() == 8);
  draw.front_is_clockwise = true;
  CHECK(pixels() == 0);

  draw = rig.draw({{at(4, 4.5)}, {at(4, 14.5)}, {at(24, 4.5)}}, {target});
  draw.wireframe = true;
  CHECK(pixels() == 10 + 20 + 20);
  draw.cull = Cull::kFront;
  CHECK(pixels() == 0);
}

}  // namespace
}  // namespace warpglass::graphics
