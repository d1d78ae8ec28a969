#include "sw/scene/scene.h"

#include <strings.h>

#include "base/support/errors.h"
#include "sw/scene/geometry.h"
#include "sw/scene/maps.h"

namespace warpglass::scene {
namespace {

std::vector<Finish> finishes_of(const Mesh& mesh) {
  std::vector<Finish> finishes;
  finishes.reserve(mesh.materials.size());
  for (const Material& material : mesh.materials) finishes.push_back({material});
  return finishes;
}

void number_faces(Object& object, std::uint32_t& next_number) {
  object.mesh = std::make_shared<Mesh>(numbered_faces(*object.mesh, next_number));
  next_number += object.mesh->elements.size();
  object.finishes = finishes_of(*object.mesh);
  object.flat_colours = true;
  object.textures.clear();
  object.stages.clear();
  object.state.blend = object.state.blend_alpha = std::nullopt;
  object.alpha_test.reset();
  object.fog.reset();
}

void apply(const Overrides& overrides, Scene& scene) {
  Texture& picture = scene.textures[kPicture];
  if (overrides.size) std::tie(picture.width, picture.height) = std::tuple_cat(*overrides.size);
  picture.anti_aliasing = overrides.anti_aliasing.value_or(picture.anti_aliasing);
  if (overrides.face_numbers) scene.background = {};
  std::uint32_t next_number = 1;
  for (Pass& pass : scene.passes) {
    if (pass.targets != std::vector{kPicture}) continue;
    pass.camera.projection = overrides.projection.value_or(pass.camera.projection);
    if (overrides.face_numbers && pass.clear) pass.clear = vec4{0, 0, 0, 1};
    for (Object& object : pass.objects) {
      object.state.cull = overrides.cull.value_or(object.state.cull);
      object.state.wireframe |= overrides.wireframe;
      if (overrides.face_numbers) number_faces(object, next_number);
    }
  }
}

// Only a matrix can put a centred mesh back, and these draws need not use one.
void restore_positions(Scene& scene) {
  for (Pass& pass : scene.passes) {
    for (Object& object : pass.objects) {
      const bool takes_them_as_written = pass.camera.projection == Projection::kNone ||
                                         object.stages.contains(isa::Stage::kVertex);
      if (!takes_them_as_written || object.fit || !is_centred(*object.mesh)) continue;
      Mesh mesh = *object.mesh;
      for (MeshVertex& vertex : mesh.vertices) vertex.position += mesh.origin;
      mesh.origin = {};
      object.mesh = std::make_shared<Mesh>(std::move(mesh));
    }
  }
}

}  // namespace

Scene load(const std::filesystem::path& file, const Overrides& overrides,
           const Services& services) {
  Scene scene{.textures = {{.name = "picture", .width = 640, .height = 480, .is_target = true}}};
  if (strcasecmp(file.extension().c_str(), ".toml") == 0) {
    read_scene_file(file, services, scene);
  } else if (strcasecmp(file.extension().c_str(), ".obj") == 0) {
    Object object{.place = file,
                  .mesh = std::make_shared<Mesh>(read_obj(file, services.warn)),
                  .fit = overrides.projection != Projection::kNone};
    object.finishes = finishes_of(*object.mesh);
    scene.passes.push_back({.place = file, .objects = {object}});
  } else {
    throw InputError("{}: expected an .obj or a .toml file", file.string());
  }
  apply(overrides, scene);
  restore_positions(scene);
  load_maps(scene, services.warn);
  return scene;
}

}  // namespace warpglass::scene
