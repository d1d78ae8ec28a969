// Consecutive primitives that pass through one PolyMorph engine together, and how their data moves
// from each shader to the next. The engine decides when; nothing here takes time.
#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "sc_models/graphics/shader_warp.h"
#include "sc_models/graphics/tessellator.h"
#include "sc_models/graphics/vertex_port.h"

namespace warpglass::graphics {

// Which input primitive something came from.
struct Source {
  std::uint32_t primitive, instance;
};

struct Patch {
  Source source;
  std::vector<std::uint8_t> data;  // the hull shader's outputs
  DomainMesh mesh;
};

// Some of the triangles or lines of a tessellated patch.
struct PatchPart {
  std::shared_ptr<const Patch> patch;
  unsigned first, count;
};

class Batch {
 public:
  enum class Step {
    kNew,
    kFetchingIndices,
    kFetchingVertices,
    kTessellating,
    kShadingVertices,    // or domain points
    kShadingPrimitives,  // in a hull or geometry shader
    kAssembled,
    kFinished,  // once `pending` is 0
  };

  // Of `count` input primitives from `first` on, or of tessellated ones.
  Batch(const DrawState& state, Source first, unsigned count);
  Batch(const DrawState& state, std::vector<PatchPart> parts);

  bool is_tessellated() const { return !parts_.empty(); }
  bool is_of_patches() const { return state_.draw.tessellation && !is_tessellated(); }
  bool is_finished() const { return step == Step::kFinished && pending == 0; }

  // The primitives as they stand. A vertex is the outputs of the shader that made it.
  unsigned size() const { return sources_.size(); }
  Source source(unsigned primitive) const { return sources_[primitive]; }
  std::span<const std::uint8_t* const> vertices(unsigned primitive) const {
    return std::span(vertices_).subspan(primitive * corners_, corners_);
  }

  // The steps, in their order. Those that return warps have filled in their inputs.
  void ask_for_indices(VertexPort& port);
  void ask_for_vertices(VertexPort& port);
  std::deque<ShaderWarp>& vertex_warps();
  std::deque<ShaderWarp>& domain_warps();
  std::deque<ShaderWarp>& primitive_warps(isa::Stage stage);
  void assemble_strips();  // of the geometry shader
  // Asks for as many primitives as fit to be written from `offset` on, and moves it past them.
  unsigned ask_for_stream_output(VertexPort& port, std::uint64_t& offset);

  // After the hull shader: the patch, tessellated.
  Patch patch(unsigned index);

  Step step = Step::kNew;
  unsigned pending = 0;     // lines, warps or units that the step waits for
  std::uint64_t order = 0;  // among the draw's batches that go to the raster engines

 private:
  std::uint8_t* primitive_record(unsigned index);
  std::uint8_t* add_vertex(std::uint32_t index, VertexPort& port);

  const DrawState& state_;
  unsigned corners_;
  std::vector<PatchPart> parts_;
  std::vector<Source> sources_;
  std::vector<const std::uint8_t*> vertices_;
  std::vector<std::uint32_t> indices_;
  std::vector<std::uint8_t> streamed_;
  std::deque<ShaderWarp> vertex_warps_, primitive_warps_;
};

}  // namespace warpglass::graphics
