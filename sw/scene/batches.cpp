#include "sw/scene/batches.h"

#include <algorithm>
#include <set>

#include "base/support/errors.h"

namespace warpglass::scene {
namespace {

using graphics::Topology;

class Batcher {
 public:
  explicit Batcher(const Object& object)
      : object_(object), mesh_(*object.mesh), hull_(cuda_stage(object, isa::Stage::kHull)) {}

  void add(const Element& element) {
    const std::span<const std::uint32_t> corners = mesh_.corners_of(element);
    const bool is_face = element.kind == Element::Kind::kFace;
    const auto list = [&](Topology topology) -> Indices& {
      return lists_[{topology, element.material}];
    };
    if (hull_ != nullptr) {
      add_patch(element, list(Topology::kPatches));
    } else if (element.kind == Element::Kind::kPoints) {
      std::ranges::copy(corners, std::back_inserter(list(Topology::kPoints)));
    } else if (object_.primitives == Primitives::kVertices) {
      for (const std::uint32_t corner : corners) {
        if (is_new(corner, corner)) list(Topology::kPoints).push_back(corner);
      }
    } else if (is_face && object_.primitives == Primitives::kAsWritten) {
      triangulate(mesh_, element, list(Topology::kTriangles));
    } else {
      for (std::size_t i = is_face ? 0 : 1; i < corners.size(); ++i) {
        const std::uint32_t from = i == 0 ? corners.back() : corners[i - 1];
        if (is_face && !is_new(from, corners[i])) continue;
        Indices& lines = list(Topology::kLines);
        lines.insert(lines.end(), {from, corners[i]});
      }
    }
  }

  std::vector<Batch> finish() {
    std::vector<Batch> batches;
    for (auto& [key, indices] : lists_) {
      if (!indices.empty()) batches.push_back({key.second, key.first, std::move(indices)});
    }
    return batches;
  }

 private:
  bool is_new(std::uint32_t a, std::uint32_t b) {
    return seen_.emplace(std::min(a, b), std::max(a, b)).second;
  }

  void add_patch(const Element& element, Indices& patches) const {
    const unsigned needed = hull_->shader.input_vertices;
    if (needed == 3 && element.kind == Element::Kind::kFace) {
      return triangulate(mesh_, element, patches);
    }
    if (element.count != needed) {
      throw InputError("{} takes patches of {} vertices, but the mesh has a face or line of {}",
                       hull_->name, needed, element.count);
    }
    std::ranges::copy(mesh_.corners_of(element), std::back_inserter(patches));
  }

  const Object& object_;
  const Mesh& mesh_;
  const shader::Program* hull_;
  std::map<std::pair<Topology, std::uint32_t>, Indices> lists_;
  std::set<std::pair<std::uint32_t, std::uint32_t>> seen_;
};

}  // namespace

const shader::Program* cuda_stage(const Object& object, isa::Stage stage) {
  const auto found = object.stages.find(stage);
  if (found == object.stages.end()) return nullptr;
  const auto* program = std::get_if<std::shared_ptr<const shader::Program>>(&found->second.code);
  return program != nullptr ? program->get() : nullptr;
}

std::vector<Batch> batches_of(const Object& object) {
  Batcher batcher(object);
  for (const Element& element : object.mesh->elements) batcher.add(element);
  std::vector<Batch> batches = batcher.finish();
  const shader::Program* geometry = cuda_stage(object, isa::Stage::kGeometry);
  if (geometry == nullptr || object.stages.contains(isa::Stage::kHull)) return batches;

  const unsigned corners = geometry->shader.input_vertices;
  const Topology needed = corners == 1   ? Topology::kPoints
                          : corners == 2 ? Topology::kLines
                                         : Topology::kTriangles;
  std::erase_if(batches, [&](const Batch& batch) { return batch.topology != needed; });
  if (batches.empty()) {
    throw InputError("{} takes primitives of {} vertices, and the draw has none; see `primitives`",
                     geometry->name, corners);
  }
  for (Batch& batch : batches) {
    if (corners != 6) break;
    batch = {batch.material, Topology::kTrianglesAdjacent,
             with_neighbours(*object.mesh, batch.indices)};
  }
  return batches;
}

void sort_far_to_near(Indices& triangles, const Mesh& mesh, const mat4& model_view) {
  std::vector<std::pair<float, std::array<std::uint32_t, 3>>> sorted;
  for (std::size_t i = 0; i < triangles.size(); i += 3) {
    const std::array corners = {triangles[i], triangles[i + 1], triangles[i + 2]};
    float z = 0;
    for (const std::uint32_t corner : corners) z += (model_view * mesh.vertices[corner].position).z;
    sorted.emplace_back(std::isnan(z) ? 0 : z, corners);
  }
  std::ranges::sort(sorted);
  triangles.clear();
  for (const auto& [z, corners] : sorted)
    triangles.insert(triangles.end(), corners.begin(), corners.end());
}

}  // namespace warpglass::scene
