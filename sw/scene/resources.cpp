#include "sw/scene/resources.h"

#include "base/support/errors.h"

namespace warpglass::scene {

isa::Address Resources::allocate(std::uint64_t bytes, const std::string& label, isa::Space space) {
  const std::optional<isa::Address> address =
      device_.allocate(std::max<std::uint64_t>(bytes, 1), space, label);
  if (!address) {
    throw InputError("{} needs {} bytes, and the chip has {} left", label, bytes,
                     device_.free_bytes());
  }
  return *address;
}

template <typename Item>
isa::Address Resources::upload(const std::vector<Item>& items, const std::string& label) {
  const std::span bytes(reinterpret_cast<const std::uint8_t*>(items.data()),
                        items.size() * sizeof(Item));
  const isa::Address address = allocate(bytes.size(), label);
  device_.write(address, bytes);
  return address;
}

graphics::Surface Resources::surface(graphics::Surface shape, const std::string& label) {
  shape.address = allocate(shape.bytes(), label);
  return shape;
}

Resources::Placed& Resources::texture(TextureId id) {
  Placed& placed = textures_[id];
  if (placed.handle != 0) return placed;
  const Texture& texture = scene_.textures[id];
  isa::TextureDescriptor descriptor = descriptor_of(texture);
  if (texture.is_target) {
    placed.drawn = placed.resolved = surface(
        {.format = texture.format, .width = texture.width, .height = texture.height}, texture.name);
    placed.drawn.samples = texture.anti_aliasing.samples;
    placed.drawn.extra_samples = texture.anti_aliasing.extra_samples;
    if (placed.drawn.samples > 1) placed.drawn = surface(placed.drawn, texture.name + "'s samples");
  }
  descriptor.address =
      texture.is_target ? placed.resolved.address : allocate(descriptor.bytes(), texture.name);
  if (!texture.texels.empty()) device_.write(descriptor.address, laid_out(texture, descriptor));
  placed.handle = upload(std::vector{descriptor}, texture.name + "'s descriptor");
  return placed;
}

// Each in an array of its own, so that only what a shader reads is fetched.
graphics::Attribute Resources::attribute(const Mesh& mesh, shader::Usage usage) {
  graphics::Attribute& attribute = attributes_[{&mesh, usage}];
  if (attribute.address != 0) return attribute;
  const auto place = [&]<typename Item>(const std::vector<Item>& items) {
    return attribute = {upload(items, "vertices"), sizeof(Item), sizeof(Item) / sizeof(float)};
  };
  const auto column = [&]<typename Item>(Item MeshVertex::* member) {
    std::vector<Item> items;
    items.reserve(mesh.vertices.size());
    for (const MeshVertex& vertex : mesh.vertices) items.push_back(vertex.*member);
    return place(items);
  };
  switch (usage) {
    case shader::Usage::kPosition: return column(&MeshVertex::position);
    case shader::Usage::kNormal: return column(&MeshVertex::normal);
    case shader::Usage::kColour: return column(&MeshVertex::colour);
    case shader::Usage::kTexcoord: return column(&MeshVertex::uv);
    case shader::Usage::kTangent: break;
  }
  return place(tangents(mesh));
}

isa::Address Resources::indices(const Job& job) {
  isa::Address& address = indices_[&job];
  if (address == 0) address = upload(job.indices, "indices");
  return address;
}

// The shaders of one file share its variables.
const std::vector<isa::Address>& Resources::variables(const shader::Program& program) {
  const auto [entry, is_new] = variables_.try_emplace(program.file);
  std::vector<isa::Address>& addresses = entry->second;
  if (!is_new) return addresses;
  for (const ptx::Variable& variable : program.module.variables()) {
    addresses.push_back(allocate(variable.bytes, variable.name, variable.space));
  }
  for (std::size_t i = 0; i < addresses.size(); ++i) {
    device_.write(addresses[i], program.module.initial_bytes(i, addresses));
  }
  return addresses;
}

const isa::Shader& Resources::compiled(const shader::Program& program) {
  isa::Shader& shader = shaders_[&program];
  if (!shader.kernel) shader = program.compile(device_.properties().target, variables(program));
  return shader;
}

}  // namespace warpglass::scene
