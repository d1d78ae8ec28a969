#include "sw/scene/plan.h"

#include <algorithm>

#include "base/support/errors.h"
#include "sw/scene/batches.h"

namespace warpglass::scene {
namespace {

using graphics::Blend;
using graphics::Topology;
using isa::Stage;

// A key light, a fill from the other side, and a little from the eye.
std::vector<shader::Light> lights_of_camera(const mat4& view) {
  const auto light = [&](vec3 from, vec3 colour, float highlight) {
    const vec4 world = from.x * view.row[0] + from.y * view.row[1] + from.z * view.row[2];
    return shader::Light{with_w(direction(world.xyz()), 0),
                         with_w(colour, 1),
                         with_w(highlight * colour, 1),
                         {1, 0, 0, 0}};
  };
  return {light({-0.5F, 0.65F, 0.6F}, {0.72F, 0.7F, 0.65F}, 1.3F),
          light({0.85F, -0.15F, 0.3F}, {0.2F, 0.22F, 0.27F}, 0.5F),
          light({0, 0, 1}, {0.17F, 0.17F, 0.17F}, 0)};
}

graphics::Rectangle in_pixels(vec4 fractions, const Texture& target) {
  const auto scaled = [](float fraction, unsigned size) {
    return std::min(unsigned(std::lround(double{fraction} * size)), size);
  };
  const unsigned x = std::min(scaled(fractions.x, target.width), target.width - 1);
  const unsigned y = std::min(scaled(fractions.y, target.height), target.height - 1);
  return {x, y, std::max(scaled(fractions.x + fractions.z, target.width), x + 1) - x,
          std::max(scaled(fractions.y + fractions.w, target.height), y + 1) - y};
}

bool replaces(const Blend& blend) {
  return blend.operation == Blend::Operation::kAdd && blend.source == Blend::Factor::kOne &&
         blend.target == Blend::Factor::kZero;
}

void check_stages(const Object& object) {
  const auto has = [&](Stage stage) { return object.stages.contains(stage); };
  if (has(Stage::kHull) != has(Stage::kDomain)) {
    throw InputError("a hull shader and a domain shader need each other");
  }
  if (!has(Stage::kHull)) return;
  const shader::Program& hull = *cuda_stage(object, Stage::kHull);
  const shader::Program& domain = *cuda_stage(object, Stage::kDomain);
  if (hull.shader.outputs != domain.shader.inputs ||
      hull.shader.output_vertices != domain.corners) {
    throw InputError("{} does not take the Patch that {} gives", domain.name, hull.name);
  }
}

mat4 translation(vec3 by) { return Placement{.translate = by}.matrix(); }

// Where a draw that is not fitted puts its mesh's origin.
ExactPosition placed_origin(const Object& object) {
  const mat4 m = object.placement.matrix();
  const vec3 o = object.mesh->origin;
  const auto along = [&](vec4 r) {
    return double{r.x} * o.x + double{r.y} * o.y + double{r.z} * o.z + r.w;
  };
  return {along(m.row[0]), along(m.row[1]), along(m.row[2])};
}

// A pass is worked out about this point, so that far meshes and their camera cancel exactly.
vec3 anchor_of(const Pass& pass) {
  for (const Object& object : pass.objects) {
    if (object.fit || !is_centred(*object.mesh)) continue;
    return pass.camera.eye.value_or(measured_from({}, placed_origin(object)));
  }
  return {};
}

mat4 model_matrix(const Object& object, std::span<const vec3> points, vec3 anchor) {
  Placement placement = object.placement;
  placement.translate =
      object.fit ? placement.translate - anchor : measured_from(anchor, placed_origin(object));
  return placement.matrix() * (object.fit ? fitting(points) : mat4{});
}

// Moves the world, and leaves the picture as it is.
void move_world(shader::Uniforms& u, vec3 by) {
  u.model = translation(by) * u.model;
  u.view = u.view * translation(-by);
  u.view_projection = u.view_projection * translation(-by);
  u.eye = translation(by) * u.eye;
}

class Planner {
 public:
  explicit Planner(const Scene& scene) : scene_(scene) {}

  void add(const Pass& pass) {
    result.passes.emplace_back();
    const vec3 anchor = anchor_of(pass);
    Camera camera = pass.camera;
    if (camera.eye) *camera.eye -= anchor;
    if (camera.target) *camera.target -= anchor;
    std::vector<mat4> models;
    std::vector<vec3> points;
    for (const Object& object : pass.objects) {
      const std::vector<vec3> own = positions_to_frame(*object.mesh);
      models.push_back(model_matrix(object, own, anchor));
      for (const vec3 p : own) points.push_back((models.back() * with_w(p, 1)).xyz());
    }
    std::erase_if(points, [](vec3 p) { return !is_finite(p); });

    const Texture& target = scene_.textures[pass.targets.empty() ? *pass.depth : pass.targets[0]];
    std::map<float, View> views;  // by aspect
    mat4 view_projection = previous_;
    for (std::size_t i = 0; i < models.size(); ++i) {
      const Object& object = pass.objects[i];
      Job job{.object = &object, .state = object.state};
      const graphics::Rectangle viewport = in_pixels(object.viewport, target);
      job.state.viewport = viewport;
      if (object.scissor) job.state.scissor = in_pixels(*object.scissor, target);
      const vec2 size{float(viewport.width), float(viewport.height)};
      const auto [view, is_new] = views.try_emplace(size.x / size.y);
      if (is_new) view->second = frame(camera, points, view->first);
      job.uniforms = uniforms_of(models[i], view->second);
      if (i == 0) view_projection = job.uniforms.view_projection * translation(-anchor);
      if (object.stages.empty()) {
        for (shader::Light& light : job.uniforms.lights) {
          light.position = translation(-anchor) * light.position;
        }
      } else {  // a user's shader sees the scene's own world
        move_world(job.uniforms, anchor);
      }
      job.uniforms.viewport = {size.x, size.y, 1 / size.x, 1 / size.y};
      job.uniforms.fog = with_w(object.fog.value_or(vec3{}), 1);
      job.state.front_is_clockwise ^= is_mirror(models[i]);
      add_object(pass, job);
    }
    previous_ = view_projection;
  }

  Plan result;

 private:
  shader::Uniforms uniforms_of(const mat4& model, const View& view) const {
    const std::vector<shader::Light> lights = scene_.lights.value_or(lights_of_camera(view.view));
    shader::Uniforms u{.model = model,
                       .view = view.view,
                       .projection = view.projection,
                       .model_view = view.view * model,
                       .view_projection = view.projection * view.view,
                       .model_view_projection = view.projection * (view.view * model),
                       .normal_matrix = normal_matrix(model),
                       .previous_view_projection = previous_,
                       .eye = view.eye,
                       .ambient = with_w(scene_.ambient, 1),
                       .light_count = unsigned(lights.size())};
    std::ranges::copy(lights, u.lights);
    return u;
  }

  // What shows through is drawn last.
  void add_object(const Pass& pass, const Job& common) {
    const Object& object = *common.object;
    std::vector<Batch> batches =
        at(object, [&] { return check_stages(object), batches_of(object); });
    for (const bool see_through : {false, true}) {
      for (Batch& batch : batches) {
        const Finish& finish = object.finishes[batch.material];
        if ((finish.colours.diffuse.w < 1 && !object.state.blend) != see_through) continue;
        Job job = common;
        job.finish = &finish;
        job.state.topology = batch.topology;
        job.indices = std::move(batch.indices);
        job.textures = object.textures.empty() ? finish.textures : object.textures;
        job.uniforms.material = finish.colours;
        if (see_through) make_see_through(job);
        if (job.state.blend && !job.state.blend_alpha && replaces(*job.state.blend)) {
          job.state.blend.reset();
        }
        at(object, [&] { check_textures(pass, job); });
        add_stages(pass, job);
        result.passes.back().push_back(std::move(job));
      }
    }
  }

  template <typename Action>
  static std::invoke_result_t<Action> at(const Object& object, Action action) {
    try {
      return action();
    } catch (const InputError& error) {
      throw InputError("{}: {}", object.place, error.what());
    }
  }

  static void make_see_through(Job& job) {
    job.state.blend = {.source = Blend::Factor::kSourceAlpha,
                       .target = Blend::Factor::kOneMinusSourceAlpha};
    job.state.depth_write = false;
    if (job.state.topology == Topology::kTriangles) {
      sort_far_to_near(job.indices, *job.object->mesh, job.uniforms.model_view);
    }
  }

  void check_textures(const Pass& pass, const Job& job) const {
    for (const TextureId id : job.textures) {
      if (pass.depth == id || std::ranges::count(pass.targets, id) != 0) {
        throw InputError("a pass cannot read its own target, {}; alternate between two with `swap`",
                         scene_.textures[id].name);
      }
    }
  }

  static shader::FixedFunction fixed_function(const Job& job) {
    const Object& object = *job.object;
    const Finish& finish = *job.finish;
    const bool has_faces =
        job.state.topology != Topology::kPoints && job.state.topology != Topology::kLines;
    const bool has_normals = has_faces || std::ranges::all_of(job.indices, [&](std::uint32_t i) {
                               return length(object.mesh->vertices[i].normal) != 0;
                             });
    shader::FixedFunction state{
        .lighting = finish.is_lit && has_normals ? object.lighting : shader::Lighting::kNone,
        .has_highlights = length(finish.colours.specular.xyz()) != 0,
        .vertex_colours = object.mesh->has_colours,
        .two_sided = has_faces && job.state.cull != graphics::Cull::kBack,
        .textured = !object.textures.empty() || finish.colour_map,
        .alpha_test = object.alpha_test,
        .is_whole = object.stages.empty()};
    for (const shader::Light& light : std::span(job.uniforms.lights, job.uniforms.light_count)) {
      state.is_point_light.push_back(light.position.w != 0);
    }
    const vec4 uv_scale{object.uv_scale.x, object.uv_scale.y, 1, 1};
    if (const auto& map = finish.colour_map ? finish.colour_map : finish.mask) {
      state.uv_transform = map->uv_transform;
    }
    state.uv_transform *= uv_scale;
    if (finish.mask) {
      state.mask_uv_transform = finish.mask->uv_transform * uv_scale;
      state.alpha_test = object.alpha_test.value_or(0.5F);
    }
    return state;
  }

  StageSource generate(const shader::Generated& generated, std::string_view extension) {
    auto& assembly = assemblies_[generated.text];
    if (!assembly) {
      const std::string name = fmt::format("fixed-function-{}.{}", assemblies_.size(), extension);
      assembly = std::make_shared<shader::Assembly>(
          shader::parse_assembly(generated.text, name, shader::Origin::kGenerated));
      result.generated[name] = generated.text;
    }
    return {assembly, generated.constants};
  }

  void add_stages(const Pass& pass, Job& job) {
    std::map<Stage, StageSource> sources = job.object->stages;
    shader::FixedFunction state = fixed_function(job);
    if (pass.targets.empty() && state.is_whole) state.lighting = shader::Lighting::kNone;
    if (!sources.contains(Stage::kVertex)) {
      sources[Stage::kVertex] = generate(shader::vertex_shader(state), "vsh");
    }
    if (!sources.contains(Stage::kPixel) && (!pass.targets.empty() || state.alpha_test)) {
      state.has_highlights &= state.is_whole;  // another's oD1 may mean anything
      sources[Stage::kPixel] = generate(shader::pixel_shader(state), "psh");
    }
    for (const auto& [stage, source] : sources) {
      job.stages[stage] = {program_of(source, job), source.constants};
    }
    const bool has_fog_factor = job.stages[Stage::kVertex].program->writes_fog;
    if (job.object->fog && !has_fog_factor && cuda_stage(*job.object, Stage::kPixel) == nullptr) {
      throw InputError("{}: fog needs a vertex shader that writes oFog", job.object->place);
    }
  }

  std::shared_ptr<const shader::Program> program_of(const StageSource& source, const Job& job) {
    if (const auto* ready = std::get_if<std::shared_ptr<const shader::Program>>(&source.code)) {
      return *ready;
    }
    shader::Bindings bindings{.flat_colours = job.object->flat_colours,
                              .fog = job.object->fog.has_value()};
    bindings.constants.emplace();
    for (const auto& [first, binding] : source.constants) {
      const std::size_t count = shader::values_of(binding).size();
      for (std::size_t i = 0; i < count; ++i) bindings.constants->set(first + i);
    }
    bindings.textures.emplace();
    for (const TextureId id : job.textures) {
      const bool is_cube = scene_.textures[id].faces == 6;
      bindings.textures->push_back(is_cube ? shader::SamplerKind::kCube : shader::SamplerKind::k2d);
    }
    const auto& assembly = std::get<std::shared_ptr<const shader::Assembly>>(source.code);
    auto& known = translations_[assembly];
    const auto found = std::ranges::find(known, bindings, &Translation::first);
    if (found != known.end()) return found->second;
    return known
        .emplace_back(bindings, std::make_shared<shader::Program>(translate(*assembly, bindings)))
        .second;
  }

  using Translation = std::pair<shader::Bindings, std::shared_ptr<const shader::Program>>;

  const Scene& scene_;
  mat4 previous_;
  std::map<std::string, std::shared_ptr<const shader::Assembly>> assemblies_;  // by text
  std::map<std::shared_ptr<const shader::Assembly>, std::vector<Translation>> translations_;
};

}  // namespace

Plan plan(const Scene& scene) {
  Planner planner(scene);
  for (const Pass& pass : scene.passes) planner.add(pass);
  return std::move(planner.result);
}

}  // namespace warpglass::scene
