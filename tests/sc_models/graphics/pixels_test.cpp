// From quads to memory: order, Z-cull, the ROPs and their formats, and rates.
#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "tests/sc_models/graphics/rig.h"

namespace warpglass::graphics {
namespace {

using Bytes = std::vector<std::uint8_t>;

std::vector<Vertex> scatter(Random& random, unsigned triangles) {
  std::vector<Vertex> vertices;
  for (unsigned i = 0; i < triangles; ++i) {
    const float reach = random.pick({0.05F, 0.3F, 0.3F, 2.0F}), slope = random.pick({0.0F, 0.2F});
    const float x = uniform(random, -1, 1), y = uniform(random, -1, 1),
                z = float(random.below(9)) / 8;
    for (unsigned corner = 0; corner < 3; ++corner) {
      vertices.push_back({{x + uniform(random, -reach, reach), y + uniform(random, -reach, reach),
                           z + uniform(random, -slope, slope), 1},
                          {uniform(random, 0, 1), uniform(random, 0, 1), uniform(random, 0, 1),
                           uniform(random, 0, 1)}});
    }
  }
  return vertices;
}

struct Picture {
  Bytes bytes;  // colour and depth, after each draw
  Report report;
};

// Draws with random state, where the order of the triangles shows.
Picture random_picture(const chip::Options& options, unsigned seed, unsigned draws) {
  Random random(seed);
  Rig rig(options);
  const unsigned samples = 1 << seed % 4;
  const Surface colour = rig.surface({0, static_cast<Format>(seed % 5), 70, 45, samples,
                                      samples >= 4 && seed % 8 < 4 ? 3 * samples : 0});
  const Surface depth = rig.surface({0, Format::kR32f, 70, 45, samples}, {1});
  const BoundShader smooth = rig.smooth_shader(isa::Interpolation::kPerspective);
  const BoundShader killing = rig.flat_shader(
      {.kills = true}, "setp.lt.f32 %p0, %f0, 0.5; @%p0 st.shared.u32 [record+12], 0;");
  const BoundShader with_depth =
      rig.flat_shader({.writes_depth = true}, "st.shared.f32 [record+48], %f1;");

  Picture picture;
  for (unsigned i = 0; i < draws; ++i) {
    Draw draw = rig.draw(scatter(random, 30), {colour});
    draw.depth = depth;
    draw.depth_test = random.one_in(2) ? Compare::kLess : static_cast<Compare>(random.below(8));
    draw.depth_write = !random.one_in(5);
    draw.alpha_to_coverage = random.one_in(8);
    if (random.one_in(2))
      draw.blend = {.source = Blend::Factor::kSourceAlpha,
                    .target = Blend::Factor::kOneMinusSourceAlpha};
    if (random.one_in(2)) draw.pixel = *random.pick({&smooth, &killing, &with_depth});
    if (i == 0) draw.pixel = smooth;
    if (random.one_in(8)) rig->clear({depth, {random.pick({0.0F, 0.5F, 1.0F})}});
    if (random.one_in(16))
      rig->write(depth.address,
                 rig.download<std::uint8_t>(rig.upload(std::vector(500, 1.0F)), 2000));
    picture.report += rig->draw(draw);
    for (const Surface& surface : {colour, depth}) {
      const Bytes bytes = rig.download<std::uint8_t>(surface.address, surface.bytes());
      picture.bytes.insert(picture.bytes.end(), bytes.begin(), bytes.end());
    }
  }
  return picture;
}

TEST_CASE("Z-cull, clear tags and the shape of the chip never change an image") {
  const unsigned seed = GENERATE(0, 1, 2, 3, 4, 6);
  const auto picture = [&](const std::vector<std::string>& settings) {
    return random_picture({.settings = settings, .engine = Engine::kFunctional}, seed, 24);
  };
  const Picture plain = picture({"raster.z_cull=false", "rop.clear_tags=false", "chip.gpcs=1"}),
                culled = picture({});
  CHECK((culled.bytes == plain.bytes));
  CHECK(culled.report.counts.at("tiles.rejected") > culled.report.counts.at("tiles.tested") / 8);
  CHECK(culled.report.counts.at("quads.shaded") < plain.report.counts.at("quads.shaded"));
  CHECK(culled.report.counts.at("samples.passed") == plain.report.counts.at("samples.passed"));
  CHECK((picture({"chip.gpcs=7", "chip.sms=5", "raster.tile_pixels=4", "raster.pixels=32",
                  "rop.partitions=1", "rop.cache_lines=32", "rop.queue_quads=1",
                  "raster.queue_primitives=1", "polymorph.batches=1",
                  "polymorph.batch_primitives=7", "polymorph.queue_primitives=1"})
             .bytes == plain.bytes));
}

TEST_CASE("every chip draws the same picture with timing as without") {
  unsigned seed = 0;
  for (const std::string gpu : {"gf100", "gt200", "gp100", "gv100"}) {
    CAPTURE(gpu);
    const Picture timed = random_picture({.gpu = gpu, .engine = Engine::kModel}, ++seed, 3);
    CHECK((timed.bytes ==
           random_picture({.gpu = gpu, .engine = Engine::kFunctional}, seed, 3).bytes));
    CHECK(timed.report.cycles > 0);
  }
}

TEST_CASE("shaders run on the RTL, with the model's picture and cycles at any number of threads") {
  const Picture rtl = random_picture({.engine = Engine::kRtl}, 0, 1);
  const Picture model = random_picture({.engine = Engine::kModel, .threads = 2}, 0, 1);
  CHECK((rtl.bytes == model.bytes));
  CHECK(rtl.report.cycles == model.report.cycles);

  Rig rig({.engine = Engine::kRtl});
  Draw draw = rig.draw(backdrop(0), {rig.surface({0, Format::kRgba8, 16, 16})});
  draw.pixel = rig.smooth_shader(isa::Interpolation::kPerspective);
  rig->draw(draw);
  const chip::Statistics statistics = rig->statistics();
  CHECK(statistics.lane_ops > 16 * 16 * 10);
  CHECK(statistics.checked_lane_ops == statistics.lane_ops);
}

TEST_CASE("Z-cull saves shading when a picture is drawn from front to back") {
  Rig rig;
  const Surface depth = rig.surface({0, Format::kR32f, 30, 30, 4}, {1});
  const Surface colour = rig.surface({0, Format::kRgba8, 30, 30, 4});
  PixelViews views;
  for (const float z : {0.5F, 0.75F, 0.25F}) {
    Draw draw = rig.draw(backdrop(z), {colour});
    draw.depth = depth;
    draw.views = &views;
    CHECK(rig->draw(draw).counts.at("samples.tested") == (z == 0.75F ? 0 : 30 * 30 * 4));
  }
  CHECK(views.shaded[9] == 2);
  CHECK(views.z_culled[9] == 1);
  CHECK(std::vector{views.engine[0], views.engine[16], views.engine.back()} == Bytes{1, 2, 3});
}

TEST_CASE("depths and colours travel through the L2, unless they are still clear") {
  Rig rig({.engine = Engine::kModel});
  constexpr unsigned kBytes = 64 * 16 * 4;
  Draw draw = rig.draw({{{-1, -1, 0, 1}}, {{3, -1, 0, 1}}, {{-1, 3, 0, 1}}},
                       {rig.surface({0, Format::kRgba8, 64, 16})});
  draw.depth = rig.surface({0, Format::kR32f, 64, 16}, {1});
  draw.depth_test = Compare::kLessEqual;
  CHECK(rig->draw(draw).counts.at("depth.read_bytes") == 0);

  const trace::Counters before = rig->statistics().counters;
  CHECK(rig->draw(draw).counts.at("depth.read_bytes") == kBytes);
  const auto bytes_in = [&](const std::string& flits) {
    return 32 * (rig->statistics().counters.at(flits) - before.at(flits));
  };
  CHECK(bytes_in("crossbar.request_flits") >= 2 * kBytes);
  CHECK(bytes_in("crossbar.response_flits") >= kBytes);
}

TEST_CASE("the ROPs round, blend and mask as each format needs") {
  Rig rig;
  const auto drawn = [&](Format format, std::optional<Blend> blend, unsigned write_mask = 0xf) {
    const Surface target = rig.surface({0, format, 1, 1}, {0.25F, 1, 0, 0.5F});
    Draw draw = rig.draw(backdrop(0, {0.5F, -2, 70000, 0.25F}), {target});
    draw.blend = blend;
    draw.write_mask = write_mask;
    rig->draw(draw);
    return target;
  };
  using enum Blend::Factor;
  const Blend over = {.source = kSourceAlpha, .target = kOneMinusSourceAlpha};
  CHECK(rig.read<std::uint8_t>(drawn(Format::kRgba8, {})) == Bytes{128, 0, 255, 64});
  CHECK(rig.read<std::uint8_t>(drawn(Format::kRgba8, {}, 0b0101)) == Bytes{128, 255, 255, 128});
  CHECK(rig.read<std::uint8_t>(drawn(Format::kRgba8, over)) == Bytes{80, 191, 64, 112});
  CHECK(rig.read<std::uint16_t>(drawn(Format::kRgba16f, {})) ==
        std::vector<std::uint16_t>{0x3800, 0xc000, 0x7c00, 0x3400});
  CHECK(rig.read<float>(drawn(Format::kRgba32f, over)) ==
        std::vector{0.3125F, 0.25F, 17500.0F, 0.4375F});
  CHECK(rig.read<float>(drawn(Format::kRg32f, Blend{Blend::Operation::kMin})) ==
        std::vector{0.25F, -2.0F});
  CHECK(rig.read<float>(drawn(Format::kR32f, Blend{Blend::Operation::kReverseSubtract, kTarget,
                                                   kOne})) == std::vector{0.125F});

  const Surface first = rig.surface({0, Format::kRgba8, 3, 3}),
                second = rig.surface({0, Format::kR32f, 3, 3});
  Draw draw = rig.draw(backdrop(0, {1, 0, 0, 7}), {first, second});
  draw.pixel = rig.flat_shader({.outputs = 2}, "st.shared.f32 [record+48], %f3;");
  rig->draw(draw);
  CHECK(rig.read<std::uint32_t>(first) == std::vector(9, 0xff0000ffU));
  CHECK(rig.read<float>(second) == std::vector(9, 7.0F));
}

TEST_CASE("MSAA and CSAA resolve to the share of a pixel that is covered") {
  const auto [samples, extra] =
      GENERATE(std::pair(1U, 0U), std::pair(2U, 0U), std::pair(4U, 0U), std::pair(8U, 0U),
               std::pair(4U, 4U), std::pair(4U, 12U), std::pair(8U, 8U), std::pair(8U, 24U));
  const unsigned count = samples + extra;
  CAPTURE(samples, extra);
  Rig rig;
  const Surface target = rig.surface({0, Format::kRgba8, 256, 1, samples, extra});
  const Surface resolved = rig.surface({0, Format::kR32f, 256, 1});
  const auto resolve = [&] {
    rig->resolve({target, resolved});
    return rig.read<float>(resolved);
  };

  // An edge that rises by one pixel along the row. The shader runs once a pixel.
  const std::vector<Vertex> ramp = backdrop(0);
  Draw draw = rig.draw({ramp[0], ramp[1], ramp[5]}, {target});
  const Report report = rig->draw(draw);
  const std::vector<float> shares = resolve();
  CHECK(report.counts.at("pixels.shaded") == std::size_t(256 - std::ranges::count(shares, 0)));
  CHECK(std::ranges::is_sorted(shares));
  CHECK(std::set(shares.begin(), shares.end()).size() >= samples + 1 + extra / 4);
  for (unsigned x = 0; x < 256; ++x)
    REQUIRE(std::abs(shares[x] - (x + 0.5) / 256) <= 1.0 / samples);

  // Its other half leaves no seam.
  rig->draw(rig.draw({ramp[0], ramp[5], ramp[2]}, {target}));
  CHECK(resolve() == std::vector(256, 1.0F));

  for (unsigned level = 0; level <= count; ++level) {
    rig->clear({target});
    draw = rig.draw(
        {{{-1, -9, 0, 1}, {1, 1, 1, float(level) / count}}, {{-1, 9, 0, 1}}, {{9, 0, 0, 1}}},
        {target});
    draw.alpha_to_coverage = true;
    rig->draw(draw);
    CHECK(resolve()[100] == float(level) / count);
  }
}

TEST_CASE("an attribute at the centroid stays inside its triangle") {
  Rig rig;
  for (const bool at_centroid : {false, true}) {
    const Surface target = rig.surface({0, Format::kRgba32f, 16, 16, 4});
    Draw draw = rig.draw({{{-0.9F, -0.8F, 0, 1}, {1, 0, 0}},
                          {{0.8F, -0.3F, 0, 1}, {0, 1, 0}},
                          {{0, 0.9F, 0, 1}, {0, 0, 1}}},
                         {target});
    draw.pixel = rig.smooth_shader(isa::Interpolation::kPerspective, at_centroid);
    rig->draw(draw);
    CHECK((std::ranges::min(rig.read<float>(target)) > -1e-6F) == at_centroid);
  }
}

// Of the work that a second instance adds, so that filling and draining the pipeline cancel.
double added_rate(Rig& rig, Draw draw, const std::string& count, std::uint64_t Report::* clocks) {
  rig->draw(draw);  // fills the caches
  const Report once = rig->draw(draw);
  draw.instances *= 2;
  const Report twice = rig->draw(draw);
  return double(twice.counts.at(count) - once.counts.at(count)) /
         double(twice.*clocks - once.*clocks);
}

TEST_CASE("a raster engine makes 8 pixels or one triangle a clock") {
  const unsigned gpcs = GENERATE(1, 2, 4);
  Rig rig(
      {.settings = {"chip.gpcs=" + std::to_string(gpcs), "chip.sms=" + std::to_string(4 * gpcs)},
       .engine = Engine::kModel});
  const Surface target = rig.surface({0, Format::kRgba8, 256, 128});

  Draw large = rig.draw({{{-1, -1, 0, 1}}, {{3, -1, 0, 1}}, {{-1, 3, 0, 1}}}, {target});
  large.pixel = rig.plain_shader();
  large.instances = 2;
  const double pixels = added_rate(rig, large, "pixels.shaded", &Report::raster_clocks) / gpcs;
  CAPTURE(gpcs, pixels);
  CHECK((pixels > 7.8 && pixels < 8.1));

  // Strips of triangles that each cover one pixel, through the tiles of every engine.
  std::vector<Vertex> vertices;
  for (unsigned i = 0; i < 2 * 129; ++i) {
    vertices.push_back({{float(i & ~1U) / 128 - 1, i % 2 == 0 ? 0.3F / 64 : 0.7F / 64, 0, 1}});
  }
  Draw small = rig.draw(vertices, {target});
  small.topology = Topology::kTriangleStrip;
  small.pixel.reset();
  small.instances = 16 * gpcs;
  const double triangles =
      added_rate(rig, small, "primitives.rasterized", &Report::raster_clocks) / gpcs;
  CAPTURE(triangles);
  CHECK((triangles > 0.97 && triangles < 1.03));
  const trace::Counters counts = rig->draw(small).counts;
  CHECK(counts.at("pixels.covered") == counts.at("primitives.in"));
}

TEST_CASE("the ROPs take 48 words a core clock, and limit wide targets") {
  Rig rig({.engine = Engine::kModel});
  for (const auto& [format, samples] : {std::pair(Format::kRgba8, 4U), {Format::kRgba32f, 1U}}) {
    Draw draw = rig.draw(backdrop(0), {rig.surface({0, format, 96, 128, samples})});
    draw.pixel = rig.plain_shader();
    draw.instances = 2;
    const double words =
        added_rate(rig, draw, "samples.passed", &Report::rop_clocks) * bytes_of(format) / 4;
    CAPTURE(samples, words);
    CHECK((words > 46 && words < 49));
    CHECK(rig->draw(draw).bottleneck() == "ROPs");
  }
}

TEST_CASE("a bad command is refused and leaves the device unharmed") {
  using testing::mentions;
  Rig rig({.gpu = "gt200", .engine = Engine::kFunctional});
  const Surface target = rig.surface({0, Format::kRgba8, 8, 8});
  const Draw good = rig.draw(backdrop(0), {target});
  const auto changed = [&](auto change) {
    Draw draw = good;
    change(draw);
    return rig->draw(draw);
  };
  CHECK_THROWS_WITH(changed([](Draw& draw) { ++draw.vertices; }), mentions("attribute 0 needs"));
  CHECK_THROWS_WITH(changed([](Draw& draw) { draw.indices = 4; }), mentions("index buffer"));
  CHECK_THROWS_WITH(changed([](Draw& draw) { ++draw.colours[0].height; }),
                    mentions("no allocation"));
  CHECK_THROWS_WITH(changed([](Draw& draw) { draw.colours[0].samples = 3; }),
                    mentions("1, 2, 4 or 8"));
  CHECK_THROWS_WITH(changed([&](Draw& draw) { draw.colours.push_back(target); }),
                    mentions("overlap"));
  CHECK_THROWS_WITH(changed([](Draw& draw) { draw.topology = Topology::kPatches; }),
                    mentions("hull"));
  CHECK_THROWS_WITH(changed([](Draw& draw) { draw.pixel = draw.vertex; }),
                    mentions("no pixel shader"));
  CHECK_THROWS_WITH(
      changed([&](Draw& draw) {
        draw.topology = Topology::kPatches;
        draw.tessellation = {
            rig.compile({.stage = isa::Stage::kHull, .inputs = 32, .input_vertices = 32}, ""),
            rig.compile({.stage = isa::Stage::kDomain, .outputs = 1}, "")};
      }),
      mentions("an SM has 16384"));
  CHECK_THROWS_WITH(rig->resolve({target, target}), mentions("another target"));
  CHECK(rig->draw(good).counts.at("pixels.shaded") == 64);
}

TEST_CASE("a shader that faults or never ends stops the draw") {
  const Engine engine = GENERATE(Engine::kFunctional, Engine::kModel);
  for (const auto& [body, message] : {std::pair("st.shared.u32 [record+60000], 1;", "test.ptx"),
                                      {"again: bra again;", "deadlock"}}) {
    Rig rig({.engine = engine});
    Draw draw = rig.draw(backdrop(0), {rig.surface({0, Format::kRgba8, 8, 8})});
    draw.pixel = rig.flat_shader({}, body);
    CHECK_THROWS_WITH(rig->draw(draw), testing::mentions(message));
  }
}

}  // namespace
}  // namespace warpglass::graphics
