// The texture units on a chip: the golden sampler's bits, at the presets' rates.
#include <fmt/core.h>

#include <cmath>
#include <random>

#include "base/isa/texture.h"
#include "sc_models/chip/device.h"
#include "sw/ptx/module.h"
#include "tests/testing.h"

namespace warpglass::chip {
namespace {

using isa::TextureDescriptor;

// What each thread reads and writes.
struct Record {
  std::uint64_t handle;
  std::uint32_t layer, level;
  std::array<std::uint32_t, 4> at, across, down, result;
};

class Bench : simt::Host {
 public:
  explicit Bench(const Options& options) : device_(Device::create(options, *this)) {}

  template <typename Item>
  isa::Address upload(const std::vector<Item>& items) {
    const std::span bytes(reinterpret_cast<const std::uint8_t*>(items.data()),
                          items.size() * sizeof(Item));
    const isa::Address address = *device_->allocate(bytes.size(), isa::Space::kGlobal, "data");
    device_->write(address, bytes);
    return address;
  }

  isa::Address create(TextureDescriptor texture, std::mt19937& random) {
    std::vector<std::uint8_t> texels(texture.bytes());
    for (std::uint8_t& byte : texels) byte = random();
    texture.address = upload(texels);
    return upload(std::vector{texture});
  }

  // `body` finds its record's fields in registers, and leaves the result in r0 to r3.
  std::uint64_t run(const std::string& body, std::vector<Record>& records) {
    const std::string text = R"(.version 7.0
      .target sm_70
      .address_size 64
      .visible .entry k(.param .u64 pointer) {
        .reg .b64 mine, h; .reg .b32 layer, level, x, y, z, w, a<4>, d<4>, r<4>, s<4>; .reg .pred p;
        ld.param.u64 mine, [pointer]; mov.u32 x, %tid.x; mad.wide.u32 mine, x, 80, mine;
        ld.global.u64 h, [mine]; ld.global.v2.b32 {layer, level}, [mine+8];
        ld.global.v4.b32 {x,y,z,w}, [mine+16]; ld.global.v4.b32 {a0,a1,a2,a3}, [mine+32];
        ld.global.v4.b32 {d0,d1,d2,d3}, [mine+48]; setp.ne.u32 p, w, 0;
        )" + body + "st.global.v4.b32 [mine+64], {r0,r1,r2,r3}; }";
    const isa::Address data = upload(records);
    const auto* argument = reinterpret_cast<const std::uint8_t*>(&data);
    device_->launch({.kernel = std::make_shared<isa::Kernel>(
                         ptx::Module(text, "test.ptx").compile("k", device_->properties().target)),
                     .block = {unsigned(records.size())},
                     .arguments = {argument, argument + sizeof data}});
    const std::uint64_t cycles = device_->run({})->cycles;
    device_->read(
        data, {reinterpret_cast<std::uint8_t*>(records.data()), records.size() * sizeof(Record)});
    return cycles;
  }

  Device& device() { return *device_; }

 private:
  std::uint64_t serve(const simt::HostCall& /*call*/) override { return 0; }
  void warn(const std::string& /*message*/) override {}

  std::unique_ptr<Device> device_;
};

TextureDescriptor random_texture(std::mt19937& random, bool is_cube) {
  const auto below = [&](unsigned limit) { return unsigned(random() % limit); };
  const auto filter = [&] { return isa::Filter(below(4) != 0); };
  TextureDescriptor texture{.width = 1 + below(40),
                            .height = 1 + below(24),
                            .depth = is_cube ? 6 + 6 * below(2) : 1 + below(5),
                            .border = {0x3e80'0000, below(9), 0xbf80'0000, 0},
                            .bias = below(4) == 0 ? float(below(40)) / 10 - 2 : 0,
                            .least_level = below(4) == 0 ? 0.7F : 0,
                            .greatest_level = below(4) == 0 ? 2.3F : 64,
                            .channel = isa::Channel(below(8)),
                            .channels = std::uint8_t(1 << below(3)),
                            .levels = std::uint8_t(1 + below(6)),
                            .anisotropy = std::uint8_t(below(2) == 0 ? 1 : 1 + below(16)),
                            .wrap = {isa::Wrap(below(4)), isa::Wrap(below(4)), isa::Wrap(below(4))},
                            .magnify = filter(),
                            .minify = filter(),
                            .between_levels = filter(),
                            .is_tiled = below(2) == 0,
                            .is_volume = below(2) == 0,
                            .normalised_coordinates = below(5) != 0,
                            .normalised_values = below(4) != 0,
                            .is_srgb = below(4) == 0};
  if (below(3) == 0) texture.pitch = (texture.width + below(9)) * texture.texel_bytes();
  return texture;
}

// Quads of nearby points at every scale, with a few operands that are any bits at all.
std::vector<Record> random_records(std::mt19937& random, const std::array<isa::Address, 3>& handles,
                                   bool integers) {
  const auto number = [&](float centre, float spread) -> std::uint32_t {
    if (random() % 40 == 0)
      return std::array<std::uint32_t, 4>{0, 0x7f80'0000, ~0U,
                                          std::uint32_t(random())}[random() % 4];
    if (integers) return random() % 6 - 1;
    return std::bit_cast<std::uint32_t>(centre + spread * (float(random() % 2049) / 1024 - 1));
  };
  std::vector<Record> records(96);
  for (std::size_t i = 0; i < records.size(); ++i) {
    Record& record = records[i];
    const float step = std::ldexp(1.0F, -int(random() % 8));
    record = {handles[i < 64 ? i / 32 : random() % 3], unsigned(random() % 6), number(1, 3)};
    for (unsigned axis = 0; axis < 3; ++axis) {
      const auto corner = std::bit_cast<float>(records[i / 4 * 4].at[axis]);
      record.at[axis] =
          i % 4 == 0 || !std::isfinite(corner) ? number(0.4F, 2) : number(corner, step);
      record.across[axis] = number(0, step);
      record.down[axis] = number(0, step / 4);
    }
    record.at[3] = random() % 8;  // the guard
  }
  return records;
}

// The results of every form of TEX, on random textures.
std::vector<std::pair<std::string, std::vector<Record>>> sample_everything(const Options& options,
                                                                           unsigned seed) {
  const std::array<std::array<std::string, 2>, 7> geometries = {{{"1d", "x"},
                                                                 {"2d", "x,y"},
                                                                 {"3d", "x,y,z,z"},
                                                                 {"cube", "x,y,z,z"},
                                                                 {"a1d", "layer,x"},
                                                                 {"a2d", "layer,x,y,y"},
                                                                 {"acube", "layer,x,y,z"}}};
  const std::array<std::array<std::string, 3>, 6> forms = {
      {{"tex", "f32", ""},
       {"tex.level", "f32", ", level"},
       {"tex.quad", "f32", ", level"},
       {"tex.grad", "f32", ", {a0,a1,a2,a3}, {d0,d1,d2,d3}"},
       {"tex.level", "s32", ", level"},
       {"tld4.g", "f32", ""}}};
  std::mt19937 random(seed);
  Bench bench(options);
  std::vector<std::pair<std::string, std::vector<Record>>> results;
  for (const auto& [geometry, coordinates] : geometries) {
    const bool is_cube = geometry.ends_with("cube");
    for (const auto& [name, type, rest] : forms) {
      if (is_cube ? type == "s32" : name == "tld4.g" && !geometry.ends_with("2d")) continue;
      std::array<isa::Address, 3> handles;
      for (isa::Address& handle : handles)
        handle = bench.create(random_texture(random, is_cube), random);
      auto& [text, records] = results.emplace_back(
          fmt::format("mov.b32 r0, 7; @p {}.{}.v4.f32.{} {{r0,r1,r2,r3}}, [h, {{{}}}]{};", name,
                      geometry, type, coordinates, rest),
          random_records(random, handles, type == "s32"));
      bench.run(text, records);
    }
  }
  return results;
}

TEST_CASE("the texture units give the golden sampler's bits") {
  const std::vector<Options> chips = {
      {"gf100", {"chip.sms=1"}},
      {"gt200", {"chip.sms=1"}},
      {"gv100", {"chip.sms=1"}},
      {"gf100",
       {"chip.sms=1", "texture.cache_kb=1", "texture.misses=1", "texture.queue_entries=1"}},
      {"gt200", {"chip.sms=1", "texture.cache_kb=0", "crossbar.credits=1"}}};
  for (unsigned seed = 0; seed < 2 * chips.size(); ++seed) {
    Options options = chips[seed % chips.size()];
    options.engine = Engine::kFunctional;
    const auto golden = sample_everything(options, seed);
    options.engine = Engine::kModel;
    const auto timed = sample_everything(options, seed);
    for (std::size_t form = 0; form < golden.size(); ++form) {
      const auto& [text, records] = golden[form];
      for (std::size_t thread = 0; thread < records.size(); ++thread) {
        if (records[thread].at[3] == 0) {
          REQUIRE(timed[form].second[thread].result[0] == 7);
        } else if (records[thread].result != timed[form].second[thread].result) {
          CAPTURE(seed, text, thread);
          REQUIRE(records[thread].result == timed[form].second[thread].result);
        }
      }
    }
  }
}

// Results that one SM gives in a microsecond.
double sampling_rate(const std::string& gpu, TextureDescriptor texture, float level = 0) {
  constexpr unsigned kThreads = 512, kSamples = 32;
  // In turn, or the last warps would finish alone, and too few to keep the unit busy.
  Bench bench({gpu, {"chip.sms=1", "sm.policy=round_robin"}, Engine::kModel});
  std::mt19937 random(1);
  texture.width = texture.height = 16;
  const auto place = std::bit_cast<std::uint32_t>(0.3F);
  std::vector<Record> records(
      kThreads,
      {bench.create(texture, random), 0, std::bit_cast<std::uint32_t>(level), {place, place}});
  const auto cycles = [&](unsigned samples) {
    // A loop, so that both runs wait equally long for their code.
    std::string body = "mov.b32 r0, 0; { .reg .b32 left; .reg .pred more; mov.b32 left, " +
                       std::to_string(samples / 8) + "; again: .pragma \"nounroll\";";
    for (unsigned i = 0; i < 8; ++i) {
      body +=
          "add.u32 x, x, 1; tex.level.2d.v4.u32.f32 {s0,s1,s2,s3}, [h, {x,y}], level; "
          "xor.b32 r0, r0, s0;";
    }
    body += "sub.s32 left, left, 1; setp.gt.s32 more, left, 0; @more bra again; }";
    return double(bench.run(body, records));
  };
  cycles(kSamples);  // fills the TLBs and the L2
  const double few = cycles(kSamples), many = cycles(3 * kSamples);
  return 2.0 * kSamples * kThreads / (many - few) * bench.device().properties().hot_mhz;
}

TEST_CASE("a texture unit gives one bilinear result in each of its clocks") {
  const auto near = [](double measured, double expected) {
    CAPTURE(measured, expected);
    CHECK(std::abs(measured / expected - 1) < 0.03);
  };
  near(sampling_rate("gf100", {}), 4 * 700.5);
  near(sampling_rate("gf100", {.levels = 2}, 0.5F), 4 * 700.5 / 2);
  near(sampling_rate("gf100", {.channel = isa::Channel::kF32}), 4 * 700.5 / 4);
  near(sampling_rate("gt200", {}), 80.0 / 30 * 602);
  near(sampling_rate("gv100", {.channel = isa::Channel::kF16}), 4 * 1455);
}

TEST_CASE("a bad handle or descriptor is a fault that says why") {
  const Engine engine = GENERATE(Engine::kFunctional, Engine::kModel);
  const auto sample = [engine](auto make_handle) {
    Bench bench({"gf100", {"chip.sms=1"}, engine});
    std::vector<Record> records(1, {make_handle(bench)});
    bench.run("tex.1d.v4.f32.f32 {r0,r1,r2,r3}, [h, {x}];", records);
  };
  const auto over = [](TextureDescriptor texture) {
    return [=](Bench& bench) mutable {
      texture.address = bench.upload(std::vector<std::uint32_t>(4));
      return bench.upload(std::vector{texture});
    };
  };
  using testing::mentions;
  CHECK_NOTHROW(sample(over({.width = 4})));
  CHECK_THROWS_WITH(sample(over({.width = 5})), mentions("runs past the end"));
  CHECK_THROWS_WITH(sample(over({.channels = 3})), mentions("is not a texture"));
  CHECK_THROWS_WITH(sample([](Bench&) { return isa::Address{0}; }), mentions("never created"));
}

}  // namespace
}  // namespace warpglass::chip
