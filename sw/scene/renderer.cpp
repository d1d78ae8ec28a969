#include "sw/scene/renderer.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/support/errors.h"
#include "base/support/half.h"

namespace warpglass::scene {
namespace {

float channel_at(const std::uint8_t* pixel, graphics::Format format, unsigned channel) {
  if (format == graphics::Format::kRgba8) return float(pixel[channel]) / 255;
  if (format == graphics::Format::kRgba16f) {
    return half_value(pixel[2 * channel] | pixel[2 * channel + 1] << 8);
  }
  float value = 0;
  std::memcpy(&value, pixel + sizeof value * channel, sizeof value);
  return value;
}

}  // namespace

void Renderer::clear(const graphics::Surface& surface, vec4 value, const std::string& name) {
  listener_("clear " + name, device_.clear({surface, std::bit_cast<std::array<float, 4>>(value)}));
}

void Renderer::clear_picture_once() {
  if (std::exchange(has_picture_, true)) return;
  Resources::Placed& picture = resources_.texture(kPicture);
  clear(picture.drawn, with_w(scene_.background, 1), "picture");
  picture.is_resolved = false;
}

Resources::Placed& Renderer::resolved(TextureId id) {
  if (id == kPicture) clear_picture_once();
  Resources::Placed& placed = resources_.texture(id);
  if (!std::exchange(placed.is_resolved, true) && placed.drawn.samples > 1) {
    listener_("resolve " + scene_.textures[id].name,
              device_.resolve({placed.drawn, placed.resolved}));
  }
  return placed;
}

void Renderer::start_pass(const Pass& pass, graphics::Draw& targets) {
  for (const TextureId id : pass.targets) {
    Resources::Placed& target = resources_.texture(id);
    if (id == kPicture && pass.clear) has_picture_ = true;
    if (id == kPicture) clear_picture_once();
    if (pass.clear) clear(target.drawn, *pass.clear, scene_.textures[id].name);
    target.is_resolved = false;
    targets.colours.push_back(target.drawn);
    if (id == kPicture) targets.views = views_;
  }
  if (!pass.depth && std::ranges::none_of(pass.objects, &Object::uses_depth)) return;

  const TextureId owner = pass.depth ? *pass.depth : pass.targets[0];
  Resources::Placed& placed = resources_.texture(owner);
  const std::string name = scene_.textures[owner].name + (pass.depth ? "" : "'s depth");
  const bool is_new = pass.depth ? !std::exchange(placed.holds_depths, true) : !placed.depth;
  if (pass.depth) {
    placed.is_resolved = false;
  } else if (is_new) {
    const graphics::Surface& like = placed.drawn;
    placed.depth = resources_.surface(
        {0, graphics::Format::kR32f, like.width, like.height, like.samples}, name);
  }
  targets.depth = pass.depth ? placed.drawn : placed.depth;
  if (is_new || pass.clear_depth) clear(*targets.depth, {1}, name);
}

graphics::BoundShader Renderer::bind(const PlannedStage& stage, shader::Uniforms uniforms) {
  for (const auto& [first, binding] : stage.constants) {
    std::ranges::copy(shader::values_of(binding, uniforms), uniforms.c + first);
  }
  for (const auto& [index, values] : stage.program->definitions) {
    uniforms.c[index] = std::bit_cast<vec4>(values);
  }
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(&uniforms);
  return {resources_.compiled(*stage.program), {bytes, bytes + sizeof uniforms}};
}

void Renderer::draw(const Job& job, const graphics::Draw& targets, vec4 repeat) {
  using isa::Stage;
  const Object& object = *job.object;
  graphics::Draw draw = job.state;
  draw.colours = targets.colours;
  if (object.uses_depth) draw.depth = targets.depth;
  draw.views = targets.views;
  draw.count = job.indices.size();
  draw.indices = resources_.indices(job);
  draw.vertices = object.mesh->vertices.size();

  shader::Uniforms uniforms = job.uniforms;
  uniforms.repeat = repeat;
  for (std::size_t i = 0; i < job.textures.size(); ++i) {
    uniforms.textures[i] = {resolved(job.textures[i]).handle};
  }
  const auto has = [&](Stage stage) { return job.stages.contains(stage); };
  const auto program = [&](Stage stage) -> auto& { return *job.stages.at(stage).program; };
  const auto bound = [&](Stage stage) { return bind(job.stages.at(stage), uniforms); };
  for (const shader::Usage usage : program(Stage::kVertex).attributes) {
    draw.attributes.push_back(resources_.attribute(*object.mesh, usage));
  }
  draw.vertex = bound(Stage::kVertex);
  if (program(Stage::kVertex).writes_point_size) draw.point_size_word = shader::kPointSizeWord;
  if (has(Stage::kHull)) {
    draw.tessellation = {bound(Stage::kHull), bound(Stage::kDomain),
                         graphics::Domain(program(Stage::kHull).domain),
                         graphics::Spacing(program(Stage::kHull).spacing)};
  }
  if (has(Stage::kGeometry)) {
    using enum graphics::Topology;
    const unsigned corners = program(Stage::kGeometry).corners;
    draw.geometry = {bound(Stage::kGeometry), corners == 1   ? kPoints
                                              : corners == 2 ? kLineStrip
                                                             : kTriangleStrip};
  }
  if (has(Stage::kPixel)) draw.pixel = bound(Stage::kPixel);
  if (object.stream_output) {
    const graphics::Surface& buffer = resources_.texture(*object.stream_output).resolved;
    draw.stream_output = {buffer.address, buffer.bytes(), object.stream_slots};
  }
  listener_("draw " + object.place, device_.draw(draw));
}

void Renderer::render(const Plan& plan) {
  std::string place = scene_.passes.at(0).place;
  try {
    for (std::size_t index = 0; index < plan.passes.size(); ++index) {
      const Pass& pass = scene_.passes[index];
      for (unsigned turn = 0; turn < pass.repeat; ++turn) {
        place = pass.place;
        graphics::Draw targets;
        start_pass(pass, targets);
        const auto i = float(turn), n = float(pass.repeat);
        for (const Job& job : plan.passes[index]) {
          place = job.object->place;
          draw(job, targets, {i, n, (i + 0.5F) / n, 1 / n});
        }
        if (const auto& pair = pass.swap) {
          std::swap(resources_.texture((*pair)[0]), resources_.texture((*pair)[1]));
        }
      }
    }
    for (TextureId id = 0; id < scene_.textures.size(); ++id) {
      if (scene_.textures[id].is_target) resolved(id);
    }
  } catch (const InputError& error) {
    throw InputError("{}: {}", place, error.what());
  }
}

std::vector<std::uint8_t> Renderer::packed_rows(TextureId id) {
  const graphics::Surface& surface = resolved(id).resolved;
  const std::size_t row_bytes = std::size_t{surface.width} * bytes_of(surface.format);
  std::vector<std::uint8_t> bytes(row_bytes * surface.height);
  for (unsigned y = 0; y < surface.height; ++y) {
    device_.read(surface.address + y * surface.pitch(),
                 std::span(bytes).subspan(y * row_bytes, row_bytes));
  }
  return bytes;
}

Pixels Renderer::pixels(TextureId id) {
  const graphics::Surface& surface = resolved(id).resolved;
  const std::vector<std::uint8_t> bytes = packed_rows(id);
  Pixels result{surface.width, surface.height, channels_of(surface.format)};
  for (std::size_t at = 0; at < bytes.size(); at += bytes_of(surface.format)) {
    std::array<float, 4> value = {0, 0, 0, 1};
    for (unsigned i = 0; i < result.channels; ++i)
      value[i] = channel_at(&bytes[at], surface.format, i);
    result.values.push_back(std::bit_cast<vec4>(value));
  }
  return result;
}

// One channel is shown as grey.
Image Renderer::image(TextureId id) {
  const graphics::Surface& surface = resolved(id).resolved;
  Image result{surface.width, surface.height};
  if (surface.format == graphics::Format::kRgba8) {
    result.rgba = packed_rows(id);
    return result;
  }
  const Pixels floats = pixels(id);
  for (const vec4& v : floats.values) {
    const bool is_grey = floats.channels == 1;
    for (const float value : {v.x, is_grey ? v.x : v.y, is_grey ? v.x : v.z, v.w}) {
      result.rgba.push_back(std::lround(255 * std::fmin(std::fmax(value, 0.0F), 1.0F)));
    }
  }
  return result;
}

}  // namespace warpglass::scene
