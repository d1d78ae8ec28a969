// One [[draw]] of a scene file.
#include <algorithm>
#include <charconv>

#include "base/support/files.h"
#include "sw/scene/scene_file.h"

namespace warpglass::scene {
namespace {

using graphics::Blend;
using isa::Stage;

constexpr unsigned kMaxSegments = 2048, kMaxInstances = 1 << 20;

void read_material(Fields& keys, Finish& finish) {
  shader::Material& colours = finish.colours;
  if (const Field f = keys["colour"]) {
    colours.ambient = colours.diffuse = with_w(f.triple(), colours.diffuse.w);
  }
  if (const Field f = keys["ambient"]) colours.ambient = with_w(f.triple(), 1);
  if (const Field f = keys["specular"]) colours.specular = with_w(f.triple(), colours.specular.w);
  if (const Field f = keys["emission"]) colours.emission = with_w(f.triple(), 0);
  if (const Field f = keys["shininess"]) colours.specular.w = f.number_above(0);
  if (const Field f = keys["opacity"]) colours.diffuse.w = f.number();
}

Blend read_blend(const Field& field) {
  using enum Blend::Factor;
  if (!field.is_table()) {
    constexpr std::array<std::array<Blend::Factor, 2>, 5> kFactors = {
        {{kOne, kZero},
         {kSourceAlpha, kOneMinusSourceAlpha},
         {kOne, kOneMinusSourceAlpha},
         {kOne, kOne},
         {kTarget, kZero}}};
    const auto [source, target] =
        kFactors[field.choice({"none", "alpha", "premultiplied", "add", "multiply"})];
    return {.source = source, .target = target};
  }
  const std::vector<std::string> factors = {
      "zero",           "one",    "source",   "1-source",     "source_alpha",
      "1-source_alpha", "target", "1-target", "target_alpha", "1-target_alpha"};
  Fields keys(field);
  Blend blend{.target = kOne};
  if (const Field f = keys["source"]) blend.source = Blend::Factor(f.choice(factors));
  if (const Field f = keys["target"]) blend.target = Blend::Factor(f.choice(factors));
  if (const Field f = keys["operation"]) {
    blend.operation =
        Blend::Operation(f.choice({"add", "subtract", "reverse_subtract", "min", "max"}));
  }
  keys.finish();
  return blend;
}

vec4 read_rectangle(const Field& field) {
  const vec4 r = field.vector(4, 4);
  if (r.x < 0 || r.y < 0 || r.z <= 0 || r.w <= 0 || std::max(r.x + r.z, r.y + r.w) > 1.0001F) {
    field.fail(field.name() + " takes left, top, width and height, as fractions of the target");
  }
  return r;
}

unsigned read_write_mask(const Field& field) {
  unsigned mask = 0;
  for (const char letter : field.text()) {
    const std::size_t channel = std::string_view("rgba").find(letter);
    if (channel > 3) field.fail("write takes letters of \"rgba\"");
    mask |= 1U << channel;
  }
  return mask;
}

void read_state(Fields& keys, Object& object) {
  graphics::Draw& state = object.state;
  if (const Field f = keys["cull"]) state.cull = graphics::Cull(f.choice(kCullNames));
  if (const Field f = keys["front"]) {
    state.front_is_clockwise = f.choice({"anticlockwise", "clockwise"}) == 1;
  }
  if (const Field f = keys["depth_test"]) {
    const std::size_t test = f.choice({"never", "less", "equal", "less_equal", "greater",
                                       "not_equal", "greater_equal", "always", "off"});
    object.uses_depth = test <= std::size_t(graphics::Compare::kAlways);
    if (object.uses_depth) state.depth_test = graphics::Compare(test);
  }
  if (const Field f = keys["depth_write"]) state.depth_write = f.flag();
  if (const Field f = keys["blend"]) state.blend = read_blend(f);
  if (const Field f = keys["blend_alpha"]) state.blend_alpha = read_blend(f);
  if (const Field f = keys["write"]) state.write_mask = read_write_mask(f);
  if (const Field f = keys["alpha_to_coverage"]) state.alpha_to_coverage = f.flag();
  if (const Field f = keys["alpha_test"]) object.alpha_test = f.number();
  if (const Field f = keys["wireframe"]) state.wireframe = f.flag();
  if (const Field f = keys["point_size"]) state.point_size = f.number_above(0);
  if (const Field f = keys["line_width"]) state.line_width = f.number_above(0);
  if (const Field f = keys["instances"]) state.instances = f.whole(1, kMaxInstances);
  if (const Field f = keys["viewport"]) object.viewport = read_rectangle(f);
  if (const Field f = keys["scissor"]) object.scissor = read_rectangle(f);
  if (const Field f = keys["fog"]) object.fog = f.triple();
  if (const Field f = keys["flat_colours"]) object.flat_colours = f.flag();
  if (const Field f = keys["lighting"]) {
    object.lighting = shader::Lighting(f.choice({"phong", "blinn", "none"}));
  }
}

shader::Binding read_binding(const Field& field) {
  if (field.is_text()) return field.text();
  std::vector<float> values = field.numbers();
  values.resize((values.size() + 3) / 4 * 4);
  std::vector<vec4> registers;
  for (std::size_t i = 0; i < values.size(); i += 4) {
    registers.push_back({values[i], values[i + 1], values[i + 2], values[i + 3]});
  }
  return registers;
}

// The keys c0, c1 and so on.
shader::ConstantBindings read_constants(const Field& table, Fields& keys) {
  shader::ConstantBindings constants;
  std::bitset<shader::kConstants> taken;
  for (const Field& entry : table.entries()) {
    const std::string& name = entry.name();
    unsigned first = 0;
    if (!name.starts_with('c')) continue;
    const auto [end, error] = std::from_chars(name.data() + 1, name.data() + name.size(), first);
    if (error != std::errc() || *end != '\0') continue;
    const shader::Binding& binding = constants[first] = read_binding(keys[name]);
    const std::size_t count = entry.located([&] { return shader::values_of(binding).size(); });
    for (std::size_t i = first; i < first + count; ++i) {
      if (i >= taken.size()) entry.fail(fmt::format("the last constant is c{}", taken.size() - 1));
      if (taken[i]) entry.fail(fmt::format("c{} is given twice; a matrix takes four", i));
      taken.set(i);
    }
  }
  return constants;
}

}  // namespace

std::shared_ptr<const Mesh> SceneFile::read_mesh(Fields& keys) {
  const Field file = keys["mesh"], shape = keys["shape"], segments = keys["segments"];
  if (file && (shape || segments)) file.fail("give a mesh, or a shape and its segments");
  if (shape) {
    return std::make_shared<Mesh>(
        make_shape(shape.choice(kShapeNames),
                   segments ? std::optional(segments.size(kMaxSegments)) : std::nullopt));
  }
  if (!file) return nullptr;
  const std::filesystem::path path = file.path();
  std::shared_ptr<const Mesh>& mesh = meshes_[path];
  if (!mesh)
    mesh = file.located([&] { return std::make_shared<Mesh>(read_obj(path, services_.warn)); });
  return mesh;
}

const std::vector<std::shared_ptr<const shader::Program>>& SceneFile::cuda_file(
    const Field& field, const std::filesystem::path& file) {
  auto& programs = cuda_files_[file];
  if (!programs.empty()) return programs;
  const std::string ptx = field.located([&] { return services_.ptx_of(file); });
  for (shader::Program& program : shader::cuda_programs(ptx, file)) {
    programs.push_back(std::make_shared<shader::Program>(std::move(program)));
  }
  return programs;
}

// "FILE", or a table with `file`, `function` and constants.
StageSource SceneFile::read_stage(const Field& field, Stage stage) {
  StageSource source;
  Field name = field;
  std::string function;
  if (field.is_table()) {
    Fields keys(field);
    name = keys["file"];
    if (const Field f = keys["function"]) function = f.text();
    source.constants = read_constants(field, keys);
    keys.finish();
    if (!name) field.fail(field.name() + " needs a file");
  }
  const std::filesystem::path file = name.path();
  if (file.extension() != ".cu") {
    const auto assembly = std::make_shared<const shader::Assembly>(
        shader::parse_assembly(name.located([&] { return read_text(file); }), file));
    if ((assembly->version == shader::Version::kVs11 ? Stage::kVertex : Stage::kPixel) != stage) {
      name.fail(fmt::format("{} is {}, not a {} shader", file.string(), name_of(assembly->version),
                            field.name()));
    }
    source.code = assembly;
    return source;
  }
  unsigned matches = 0;
  for (const auto& program : cuda_file(name, file)) {
    if (program->shader.stage != stage || (!function.empty() && program->name != function))
      continue;
    source.code = program;
    ++matches;
  }
  if (matches == 0) {
    name.fail(fmt::format("{} marks no {} shader {}with its macro", file.string(), field.name(),
                          function.empty() ? "" : function + " "));
  }
  if (matches > 1) {
    name.fail(fmt::format("{} has {} {} shaders; choose one with `function`", file.string(),
                          matches, field.name()));
  }
  return source;
}

void SceneFile::read_stages(Fields& keys, Object& object) {
  for (const Stage stage :
       {Stage::kVertex, Stage::kHull, Stage::kDomain, Stage::kGeometry, Stage::kPixel}) {
    const Field field = keys[std::string(shader::name_of(stage))];
    if (field) object.stages[stage] = read_stage(field, stage);
  }
}

Object SceneFile::read_draw(const Field& table) {
  Fields keys(table);
  Object object{.place = table.place(), .mesh = read_mesh(keys)};
  if (const Field f = keys["primitives"]) {
    object.primitives = Primitives(f.choice({"as_written", "edges", "vertices"}));
  }
  if (const Field f = keys["fit"]) object.fit = f.flag();
  if (const Field f = keys["scale"]) object.placement.scale = f.triple();
  if (const Field f = keys["rotate"]) object.placement.rotate = f.vector(3, 3).xyz();
  if (const Field f = keys["translate"]) object.placement.translate = f.vector(3, 3).xyz();
  for (const Field& name : keys["textures"].items()) {
    if (object.textures.size() == shader::kSamplers) name.fail("a draw has at most 16 textures");
    object.textures.push_back(texture_named(name));
  }
  if (const Field f = keys["uv_scale"]) object.uv_scale = f.vector(2, 2).xy();
  for (const Material& material : object.mesh ? object.mesh->materials : std::vector<Material>(1)) {
    object.finishes.push_back({material});
    if (!object.textures.empty()) {
      object.finishes.back().colours.ambient =
          object.finishes.back().colours.diffuse = {1, 1, 1, 1};
    }
    read_material(keys, object.finishes.back());
  }
  read_state(keys, object);
  read_stages(keys, object);
  if (const Field f = keys["stream_output"]) object.stream_output = target_named(f);
  if (const Field f = keys["stream_slots"]) object.stream_slots = f.whole(1, isa::kMaxVertexSlots);
  keys.finish();
  if (!object.mesh) table.fail("a draw needs a `mesh` file or a `shape`");
  return object;
}

}  // namespace warpglass::scene
