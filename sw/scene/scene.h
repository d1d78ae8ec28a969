// What `render` draws: an OBJ file or a scene file, as it was read. docs/render.md gives the keys.
#pragma once

#include <memory>
#include <variant>

#include "sw/scene/camera.h"
#include "sw/scene/mesh.h"
#include "sw/scene/texture.h"
#include "sw/shader/fixed_function.h"
#include "sw/shader/program.h"

namespace warpglass::scene {

using TextureId = std::size_t;  // in Scene::textures
inline constexpr TextureId kPicture = 0;

struct StageSource {
  std::variant<std::shared_ptr<const shader::Assembly>, std::shared_ptr<const shader::Program>>
      code;
  shader::ConstantBindings constants;
};

// A material with its textures loaded.
struct Finish : Material {
  std::vector<TextureId> textures;  // the colour's, then the mask's, whose value is its alpha
};

// Which of a mesh's primitives a draw takes.
enum class Primitives { kAsWritten, kEdges, kVertices };

struct Object {
  std::string place;  // FILE:LINE
  std::shared_ptr<const Mesh> mesh;
  Primitives primitives = Primitives::kAsWritten;
  bool fit = false;
  Placement placement;
  std::vector<Finish> finishes;     // one for each of the mesh's materials
  std::vector<TextureId> textures;  // in place of theirs
  vec2 uv_scale{1, 1};
  shader::Lighting lighting = shader::Lighting::kPhong;
  bool flat_colours = false;
  std::optional<float> alpha_test;
  std::optional<vec3> fog;

  std::map<isa::Stage, StageSource> stages;  // vertex and pixel are generated if they are absent
  graphics::Draw state;                      // what needs no shader, address or target
  bool uses_depth = true;
  vec4 viewport{0, 0, 1, 1};  // left, top, width and height, in fractions of the target
  std::optional<vec4> scissor;
  std::optional<TextureId> stream_output;
  unsigned stream_slots = 1;
};

struct Pass {
  std::string place;
  std::vector<TextureId> targets{kPicture};
  std::optional<TextureId> depth;  // if none, the first target's own
  std::optional<vec4> clear;
  bool clear_depth = true;
  Camera camera;
  unsigned repeat = 1;
  std::optional<std::array<TextureId, 2>> swap;  // after each turn, these exchange contents
  std::vector<Object> objects;
};

struct Scene {
  std::vector<Texture> textures;
  vec3 background{0.09F, 0.1F, 0.13F};
  vec3 ambient{0.2F, 0.2F, 0.2F};
  std::optional<std::vector<shader::Light>> lights;  // if none, three that follow the camera
  std::vector<Pass> passes;
};

// The command line's say in the passes that draw the picture.
struct Overrides {
  std::optional<std::array<unsigned, 2>> size;
  std::optional<AntiAliasing> anti_aliasing;
  std::optional<Projection> projection;
  std::optional<graphics::Cull> cull;
  bool face_numbers = false;
  bool wireframe = false;
};

inline const std::vector<std::string> kProjectionNames = {"perspective", "orthographic", "none"};
inline const std::vector<std::string> kCullNames = {"none", "back", "front"};

struct Services {
  Warn warn;
  std::function<std::string(const std::filesystem::path& cuda_file)> ptx_of;
};

// An .obj or a .toml file. Throws InputError, naming the file and the line.
Scene load(const std::filesystem::path& file, const Overrides& overrides, const Services& services);

// Its part for a .toml file: it leaves the textures of materials unread.
void read_scene_file(const std::filesystem::path& file, const Services& services, Scene& scene);

}  // namespace warpglass::scene
