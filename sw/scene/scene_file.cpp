#include "sw/scene/scene_file.h"

#include <algorithm>
#include <cstring>

#include "base/support/text.h"
#include "base/support/toml_file.h"
#include "sw/scene/geometry.h"

namespace warpglass::scene {
namespace {

constexpr unsigned kFormat = 1;
constexpr std::size_t kMaxSceneBytes = std::size_t{64} << 20;
constexpr unsigned kMaxRepeat = 1 << 16;

Camera read_camera(const Field& table, Camera camera) {
  if (!table) return camera;
  Fields keys(table);
  const auto nonzero = [](const Field& field) {
    const vec3 v = direction(field.vector(3, 3).xyz());
    if (length(v) == 0) field.fail(field.name() + " needs a direction, not zeros");
    return v;
  };
  if (const Field f = keys["projection"])
    camera.projection = Projection(f.choice(kProjectionNames));
  if (const Field f = keys["eye"]) camera.eye = f.vector(3, 3).xyz();
  if (const Field f = keys["target"]) camera.target = f.vector(3, 3).xyz();
  if (const Field f = keys["from"]) camera.from = nonzero(f);
  if (const Field f = keys["up"]) camera.up = nonzero(f);
  if (const Field f = keys["height"]) camera.height = f.number_above(0);
  if (const Field f = keys["near"]) camera.near = f.number_above(0);
  if (const Field f = keys["far"]) camera.far = f.number_above(camera.near.value_or(0));
  if (const Field f = keys["fov"]; f && (camera.fov = f.number_above(0)) >= 180) {
    f.fail("fov takes degrees, below 180");
  }
  keys.finish();
  if (camera.eye && camera.target && length(*camera.eye - *camera.target) == 0) {
    table.fail("the camera's eye is at its target");
  }
  return camera;
}

shader::Light read_light(const Field& table) {
  Fields keys(table);
  shader::Light light{.diffuse = {1, 1, 1, 1}, .attenuation = {1, 0, 0, 0}};
  const Field position = keys["position"], from = keys["from"];
  if (position) light.position = position.vector(3, 3);
  if (from) light.position = with_w(direction(from.vector(3, 3).xyz()), 0);
  if (const Field f = keys["colour"]) light.diffuse = with_w(f.triple(), 1);
  light.specular = light.diffuse;
  if (const Field f = keys["specular"]) light.specular = with_w(f.triple(), 1);
  if (const Field f = keys["attenuation"]; f && position) light.attenuation = f.vector(3, 3);
  keys.finish();
  if (bool(position) == bool(from) || length(light.position) == 0) {
    table.fail("a light needs either a `position`, or the direction that it shines `from`");
  }
  return light;
}

AntiAliasing read_anti_aliasing(Fields& keys) {
  const Field multi = keys["msaa"], coverage = keys["csaa"];
  if (multi && coverage) coverage.fail("give msaa or csaa, not both");
  if (coverage) return csaa(coverage.choice(kCsaaNames));
  return multi ? msaa(multi.choice(kMsaaNames)) : AntiAliasing{};
}

void read_values(const Field& field, Texture& texture) {
  const std::vector<float> values = field.numbers();
  const std::size_t needed =
      std::size_t{texture.width} * texture.height * channels_of(texture.format);
  if (values.size() != needed) {
    field.fail(fmt::format("this size and format take {} values, not {}", needed, values.size()));
  }
  if (texture.format == graphics::Format::kRgba16f) field.fail("only a pass can fill rgba16f");
  if (texture.format == graphics::Format::kRgba8) {
    for (const float value : values) {
      texture.texels.push_back(std::lround(255 * std::clamp(value, 0.0F, 1.0F)));
    }
  } else {
    texture.texels.resize(needed * sizeof(float));
    std::memcpy(texture.texels.data(), values.data(), texture.texels.size());
  }
}

void read_faces(const Field& field, Texture& texture) {
  const std::vector<Field> files = field.items();
  texture.faces = files.size();
  if (files.size() != 1 && files.size() != 6) field.fail("give one file, or six for a cube");
  for (const Field& file : files) {
    file.located([&, path = file.path()] { texture.add_face(read_image(path)); });
  }
  if (files.size() == 6 && texture.width != texture.height) field.fail("a cube's faces are square");
}

}  // namespace

void SceneFile::read_texture(const Field& table) {
  if (table.name() == "picture") table.fail("`picture` is the name of the output");
  Fields keys(table);
  Texture texture{.name = table.name(), .anti_aliasing = read_anti_aliasing(keys)};
  const Field file = keys["file"], size = keys["size"], format = keys["format"];
  const Field values = keys["values"];
  if (const Field f = keys["filter"]) {
    texture.filtering = Filtering(f.choice({"point", "bilinear", "trilinear"}));
  }
  if (const Field f = keys["wrap"]) {
    texture.wrap = isa::Wrap(f.choice({"repeat", "clamp", "mirror", "border"}));
  }
  if (const Field f = keys["border"]) {
    texture.border = std::bit_cast<std::array<float, 4>>(f.vector(3, 4));
  }
  if (const Field f = keys["anisotropy"]) texture.anisotropy = f.whole(1, isa::kMaxAnisotropy);
  keys.finish();

  if (file && (size || format || values)) file.fail("a file has its own size, format and values");
  if (file) {
    read_faces(file, texture);
  } else {
    const Texture& picture = scene_.textures[kPicture];
    std::tie(texture.width, texture.height) =
        std::tuple_cat(size ? size.size(kMaxImageSide) : std::array{picture.width, picture.height});
    if (format) {
      texture.format =
          graphics::Format(format.choice({"rgba8", "r32f", "rg32f", "rgba16f", "rgba32f"}));
    }
    if (values) read_values(values, texture);
  }
  scene_.textures.push_back(std::move(texture));
}

TextureId SceneFile::texture_named(const Field& name) const {
  std::vector<std::string> names;
  names.reserve(scene_.textures.size());
  for (const Texture& texture : scene_.textures) names.push_back(texture.name);
  const auto found = std::ranges::find(names, name.text());
  if (found != names.end()) return found - names.begin();
  const std::string wanted = name.text().substr(0, 40);
  name.fail(
      fmt::format("there is no [texture.{}]; the nearest is {}", wanted, nearest(wanted, names)));
}

TextureId SceneFile::target_named(const Field& name) {
  const TextureId id = texture_named(name);
  if (scene_.textures[id].faces != 1) name.fail("a pass cannot draw into a cube");
  scene_.textures[id].is_target = true;
  return id;
}

Pass SceneFile::read_pass(const Field& table, const Camera& camera) {
  Fields keys(table);
  Pass pass{.place = table.place(),
            .camera = keys["camera"] ? read_camera(keys["camera"], {}) : camera};
  if (const Field f = keys["target"]) {
    pass.targets.clear();
    for (const Field& name : f.items()) pass.targets.push_back(target_named(name));
    if (pass.targets.size() > isa::kMaxColourTargets) f.fail("a pass has at most four targets");
  }
  if (const Field f = keys["depth"]) {
    pass.depth = target_named(f);
    if (!keys["target"]) pass.targets.clear();
    if (scene_.textures[*pass.depth].format != graphics::Format::kR32f) f.fail("depth needs r32f");
  }
  if (const Field f = keys["clear"]) pass.clear = f.vector(3, 4);
  if (const Field f = keys["clear_depth"]) pass.clear_depth = f.flag();
  if (const Field f = keys["repeat"]) pass.repeat = f.whole(1, kMaxRepeat);
  if (const Field f = keys["swap"]) {
    const std::vector<Field> names = f.items();
    if (names.size() != 2) f.fail("swap takes the names of two textures");
    pass.swap = {target_named(names[0]), target_named(names[1])};
  }
  for (const Field& draw : keys["draw"].items()) pass.objects.push_back(read_draw(draw));
  keys.finish();
  if (pass.targets.empty() && !pass.depth) table.fail("this pass has nothing to draw into");
  return pass;
}

void SceneFile::read(const Field& root) {
  Fields keys(root);
  if (const Field f = keys["format"]; f && f.whole(1, 1'000'000) != kFormat) {
    f.fail(fmt::format("this scene is of a later release; this one reads format {}", kFormat));
  }
  Texture& picture = scene_.textures[kPicture];
  if (const Field f = keys["size"]) {
    std::tie(picture.width, picture.height) = std::tuple_cat(f.size(kMaxImageSide));
  }
  picture.anti_aliasing = read_anti_aliasing(keys);
  if (const Field f = keys["background"]) scene_.background = f.triple();
  if (const Field f = keys["ambient"]) scene_.ambient = f.triple();
  const Camera camera = read_camera(keys["camera"], {});
  const Field lights = keys["light"], textures = keys["texture"];
  const Field passes = keys["pass"], draws = keys["draw"];
  keys.finish();

  if (lights) scene_.lights.emplace();
  for (const Field& light : lights.items()) {
    if (scene_.lights->size() == shader::kLights) light.fail("a scene has at most eight lights");
    scene_.lights->push_back(read_light(light));
  }
  for (const Field& texture : textures.entries()) read_texture(texture);
  for (const Field& pass : passes.items()) scene_.passes.push_back(read_pass(pass, camera));
  if (draws) scene_.passes.push_back({.place = draws.place(), .camera = camera});
  for (const Field& draw : draws.items()) scene_.passes.back().objects.push_back(read_draw(draw));
  if (scene_.passes.empty()) root.fail("the scene has no [[draw]] and no [[pass]]");
}

void read_scene_file(const std::filesystem::path& file, const Services& services, Scene& scene) {
  const toml::table root = read_toml(file, kMaxSceneBytes);
  SceneFile(services, scene).read({file, &root, "a scene"});
}

}  // namespace warpglass::scene
