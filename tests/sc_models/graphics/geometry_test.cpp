// The PolyMorph engines: vertex fetch, the tessellator, geometry shaders and stream output.
#include <algorithm>
#include <limits>
#include <map>
#include <set>
#include <utility>

#include "sc_models/graphics/tessellator.h"
#include "tests/sc_models/graphics/rig.h"

namespace warpglass::graphics {
namespace {

using isa::Stage;

isa::Factors all(float factor) { return {{factor, factor, factor, factor}, {factor, factor}}; }

std::set<int> cuts_at_v_zero(const DomainMesh& mesh) {
  std::set<int> cuts;
  for (const auto [u, v] : mesh.points) {
    if (v == 0) cuts.insert(u);
  }
  return cuts;
}

// The vertices that reach the clipper, by their first slot.
std::vector<Four> stream(Rig& rig, Draw draw, unsigned corners, unsigned room = 30'000) {
  const isa::Address buffer = rig.upload(std::vector<Four>(room));
  draw.stream_output = {buffer, room * sizeof(Four)};
  return rig.download<Four>(buffer, rig->draw(draw).counts.at("primitives.streamed") * corners);
}

std::vector<Vertex> numbered(unsigned count) {
  std::vector<Vertex> vertices;
  for (unsigned i = 0; i < count; ++i) vertices.push_back({{float(i), 0, 0, 1}});
  return vertices;
}

std::vector<float> xs(const std::vector<Four>& vertices) {
  std::vector<float> result;
  for (const Four& vertex : vertices) result.push_back(vertex[0]);
  return result;
}

TEST_CASE("whole factors give 2 n^2 triangles for a quad and 3 n^2 / 2 for a triangle") {
  for (unsigned n = 1; n <= 64; ++n) {
    for (const Spacing spacing :
         {Spacing::kInteger, n % 2 == 0 ? Spacing::kFractionalEven : Spacing::kFractionalOdd}) {
      CHECK(tessellate(all(n), Domain::kQuad, spacing, false).corners.size() == 3 * 2 * n * n);
      CHECK(tessellate(all(n), Domain::kTriangle, spacing, false).corners.size() ==
            3 * (3 * n * n / 2));
      CHECK(tessellate(all(n), Domain::kIsolines, spacing, false).corners.size() == 2 * n * n);
    }
  }
  const auto cuts = [](float factor, Spacing spacing) {
    return cuts_at_v_zero(tessellate(all(factor), Domain::kQuad, spacing, false));
  };
  CHECK(cuts(3.2F, Spacing::kInteger) == std::set{0, 16384, 32768, 49152, 65536});
  CHECK(cuts(2, Spacing::kFractionalOdd) == std::set{0, 16384, 49152, 65536});
  CHECK(cuts(2.5F, Spacing::kFractionalEven) == std::set{0, 26214, 32768, 39322, 65536});
  CHECK(cuts(5, Spacing::kPowerOfTwo).size() == 9);
  CHECK(cuts(1e9F, Spacing::kFractionalOdd).size() == 64);
  CHECK(cuts(0.1F, Spacing::kFractionalEven).size() == 3);
  CHECK(cuts(0, Spacing::kInteger).empty());
  CHECK(cuts(std::numeric_limits<float>::quiet_NaN(), Spacing::kInteger).empty());
}

TEST_CASE("any factors tile the domain, with edges that neighbours share") {
  Random random(1);
  for (unsigned round = 0; round < 600; ++round) {
    const auto factor = [&] {
      return random.one_in(4) ? 1 : uniform(random, 0.1F, random.one_in(20) ? 70 : 7);
    };
    const isa::Factors factors = {{factor(), factor(), factor(), factor()}, {factor(), factor()}};
    const bool is_quad = random.one_in(2), reversed = random.one_in(2);
    const auto spacing = static_cast<Spacing>(random.below(4));
    const DomainMesh mesh =
        tessellate(factors, is_quad ? Domain::kQuad : Domain::kTriangle, spacing, reversed);
    CAPTURE(round);

    // Every edge inside is used once each way, and no triangle is folded over.
    std::map<std::pair<unsigned, unsigned>, int> edges;
    std::int64_t area = 0, least_area = 0;
    for (std::size_t i = 0; i < mesh.corners.size(); i += 3) {
      const auto a = mesh.points[mesh.corners[i]], b = mesh.points[mesh.corners[i + 1]],
                 c = mesh.points[mesh.corners[i + 2]];
      const std::int64_t turn =
          std::int64_t{b.u - a.u} * (c.v - a.v) - std::int64_t{b.v - a.v} * (c.u - a.u);
      area += reversed ? -turn : turn;
      least_area = std::min(least_area, reversed ? -turn : turn);
      for (unsigned k = 0; k < 3; ++k) {
        const unsigned from = mesh.corners[i + k], to = mesh.corners[i + (k + 1) % 3];
        edges[{std::min(from, to), std::max(from, to)}] += from < to ? 1 : -1;
      }
    }
    REQUIRE(area == std::int64_t{kDomainOne} * kDomainOne * (is_quad ? 2 : 1));
    REQUIRE(least_area == 0);
    REQUIRE(std::ranges::all_of(edges, [&](const auto& edge) {
      const auto a = mesh.points[edge.first.first], b = mesh.points[edge.first.second];
      const auto both = [](int x, int y) { return x == y && x % kDomainOne == 0; };
      return edge.second == 0 || both(a.u, b.u) || both(a.v, b.v) ||
             (!is_quad && both(a.u + a.v, b.u + b.v));
    }));

    const std::set<int> cuts = cuts_at_v_zero(mesh);
    REQUIRE(cuts ==
            cuts_at_v_zero(tessellate(all(factors.edge[1]), Domain::kQuad, spacing, false)));
    REQUIRE(std::ranges::all_of(cuts, [&](int u) { return cuts.contains(kDomainOne - u); }));
  }
}

TEST_CASE("vertices are fetched by index, shaded once a batch, and streamed out in order") {
  Rig rig({.engine = GENERATE(Engine::kFunctional, Engine::kModel)});
  Draw draw = rig.draw(numbered(1000), {});
  Random random(1);
  std::vector<std::uint32_t> indices;
  std::vector<float> expected;
  for (unsigned i = 0; i < 3000; ++i) {
    indices.push_back(random.one_in(50) ? ~0U : i / 4 + random.below(3));
    expected.push_back(indices.back() < 1000 ? float(indices.back()) : 0);
  }
  Draw indexed = draw;
  indexed.indices = rig.upload(indices);
  indexed.count = indices.size();
  CHECK(xs(stream(rig, indexed, 3)) == expected);
  CHECK(rig->draw(indexed).counts.at("vertex_shader.threads") < 900);
  CHECK(stream(rig, indexed, 3, 200).size() == 198);

  draw.topology = Topology::kTriangleStrip;
  const std::vector<float> strip = xs(stream(rig, draw, 3));
  REQUIRE(strip.size() == 3 * 998);
  CHECK(std::vector(&strip[3 * 59], &strip[3 * 61]) == std::vector<float>{59, 61, 60, 60, 61, 62});

  draw.topology = Topology::kPoints;
  draw.count = draw.instances = 2;
  draw.attributes[0] = {rig.upload<std::uint8_t>({0, 51, 9, 255, 102}), 3, 2,
                        Attribute::Type::kUnorm8, true};
  CHECK(stream(rig, draw, 1) ==
        std::vector<Four>{{0, 0.2F, 0, 1}, {0, 0.2F, 0, 1}, {1, 0.4F, 0, 1}, {1, 0.4F, 0, 1}});
}

TEST_CASE("a geometry shader's strips come out in order") {
  Rig rig({.engine = GENERATE(Engine::kFunctional, Engine::kModel)});
  Draw draw = rig.draw(numbered(400), {});
  draw.topology = Topology::kLines;
  // Line n emits n % 9 vertices, of which 7 fit, at 10 x + k for its second vertex x. The fifth
  // starts another strip.
  const isa::Shader shader = {.stage = Stage::kGeometry,
                              .inputs = 1,
                              .outputs = 1,
                              .input_vertices = 2,
                              .output_vertices = 7};
  std::string body =
      "ld.shared.u32 %r0, [record]; rem.u32 %r0, %r0, 9; st.shared.u32 [record+8], %r0;"
      "ld.shared.f32 %f0, [record+32]; st.shared.u32 [record+" +
      std::to_string(shader.restarts_offset() + 16) + "], 1;";
  for (unsigned k = 0; k < 7; ++k) {
    body += "fma.rn.f32 %f1, %f0, 10.0, " + std::to_string(k) + ".0; st.shared.f32 [record+" +
            std::to_string(shader.vertices_offset() + 16 * k) + "], %f1;";
  }
  draw.geometry = {rig.compile(shader, body)};

  std::vector<float> expected;
  for (unsigned line = 0; line < 200; ++line) {
    for (const std::array<unsigned, 3> corners : {std::array{0U, 1U, 2U}, {1, 3, 2}, {4, 5, 6}}) {
      if (std::ranges::max(corners) >= line % 9) continue;
      for (const unsigned k : corners) expected.push_back(float(10 * (2 * line + 1) + k));
    }
  }
  CHECK(xs(stream(rig, draw, 3)) == expected);
}

TEST_CASE("tessellated patches come out in order, from every SM") {
  Rig rig(
      {.gpu = GENERATE("gf100", "gt200"), .engine = GENERATE(Engine::kFunctional, Engine::kModel)});
  // A patch is one vertex. Its x is every factor, and its y passes through to the domain shader.
  std::vector<Vertex> patches = {{{64, 0}}};
  for (unsigned i = 1; i < 100; ++i) patches.push_back({{float(i % 5), float(i)}});
  Draw draw = rig.draw(patches, {});
  draw.topology = Topology::kPatches;
  draw.tessellation = {rig.compile({.stage = Stage::kHull, .inputs = 1, .outputs = 1}, R"(
        ld.shared.v2.f32 {%f0,%f1}, [record+16]; st.shared.v4.f32 [record+32], {%f0,%f0,%f0,%f0};
        st.shared.v2.f32 [record+48], {%f0,%f0}; st.shared.f32 [record+64], %f1;)"),
                       rig.compile({.stage = Stage::kDomain, .outputs = 1}, R"(
        ld.shared.v4.b32 {%r0,%r1,%r2,%r3}, [record]; ld.shared.b32 %r4, [%r2+32]; cvt.rn.f32.u32 %f0, %r3;
        st.shared.v4.b32 [record+16], {%r0,%r1,%r4,%f0};)"),
                       Domain::kQuad};

  std::vector<Four> expected;
  for (const auto& [patch, colour] : patches) {
    const DomainMesh mesh = tessellate(all(patch[0]), Domain::kQuad, Spacing::kInteger, false);
    for (const unsigned point : mesh.corners) {
      expected.push_back({float(mesh.points[point].u) / kDomainOne,
                          float(mesh.points[point].v) / kDomainOne, patch[1], patch[1]});
    }
  }
  CHECK((stream(rig, draw, 3) == expected));
  CHECK(rig->statistics().counters.at("graphics.patches.dropped") == 19);

  draw.count = 1;
  const Report report = rig->draw(draw);
  CHECK(report.counts.at("primitives.tessellated") == 8192);
  CHECK(report.raster_clocks < 8192);  // one tessellator would take four times as many
}

}  // namespace
}  // namespace warpglass::graphics
