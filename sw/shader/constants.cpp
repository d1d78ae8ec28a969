#include "sw/shader/constants.h"

#include "base/support/errors.h"
#include "base/support/text.h"

namespace warpglass::shader {

std::vector<vec4> values_of(const Binding& binding, const Uniforms& u) {
  if (const auto* numbers = std::get_if<std::vector<vec4>>(&binding)) return *numbers;
  const auto rows = [](const mat4& m) { return std::vector(std::begin(m.row), std::end(m.row)); };
  const Material& material = u.material;
  std::map<std::string, std::vector<vec4>> named = {
      {"model", rows(u.model)},
      {"view", rows(u.view)},
      {"projection", rows(u.projection)},
      {"model_view", rows(u.model_view)},
      {"view_projection", rows(u.view_projection)},
      {"model_view_projection", rows(u.model_view_projection)},
      {"normal_matrix", rows(u.normal_matrix)},
      {"previous_view_projection", rows(u.previous_view_projection)},
      {"eye", {u.eye}},
      {"repeat", {u.repeat}},
      {"viewport", {u.viewport}},
      {"ambient", {u.ambient}},
      {"material", {material.ambient, material.diffuse, material.specular, material.emission}},
      {"material.ambient", {material.ambient}},
      {"material.diffuse", {material.diffuse}},
      {"material.specular", {material.specular}},
      {"material.emission", {material.emission}}};
  for (unsigned i = 0; i < kLights; ++i) {
    const Light& light = u.lights[i];
    const std::string name = fmt::format("light{}", i);
    named[name] = {light.position, light.diffuse, light.specular, light.attenuation};
    named[name + ".position"] = {light.position};
    named[name + ".diffuse"] = {light.diffuse};
    named[name + ".specular"] = {light.specular};
    named[name + ".attenuation"] = {light.attenuation};
  }

  const std::string& name = std::get<std::string>(binding);
  if (const auto found = named.find(name); found != named.end()) return found->second;
  std::vector<std::string> names;
  names.reserve(named.size());
  for (const auto& entry : named) names.push_back(entry.first);
  throw InputError("no constant is called {}; the nearest is {}", name, nearest(name, names));
}

}  // namespace warpglass::shader
