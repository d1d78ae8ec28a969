// A PolyMorph engine: the fixed-function geometry stages beside one SM, which runs the shaders
// between them. A batch takes one of these ways through it:
//
//   primitives   fetch indices, fetch vertices, [vertex], [geometry], stream output, setup
//   patches      fetch indices, fetch vertices, [vertex], [hull], and back to the distributor
//   tessellated  tessellator, [domain], [geometry], stream output, setup
//
// Batches overlap, and may pass each other until setup, which takes them in order.
#pragma once

#include <deque>
#include <memory>

#include "sc_models/graphics/batch.h"
#include "sc_models/graphics/context.h"
#include "sc_models/graphics/primitive_setup.h"

namespace warpglass::graphics {

class PolyMorph {
 public:
  using Batches = std::deque<std::unique_ptr<Batch>>;

  PolyMorph(Context& context, SmAllocator& allocator, memory::Link& link)
      : context_(context),
        allocator_(allocator),
        port_(link, context.counts),
        setup_(context.counts, output) {}

  void start() { setup_.start(*context_.state); }
  void clock(Cycle now);

  // The distributor adds batches to both. It takes finished patches back, and the primitives of the
  // others from `output`, where a null ends each batch.
  Batches patches, batches;
  std::deque<PrimitivePtr> output;

 private:
  bool advance(Batch& batch);
  void shade(Batch& batch, std::deque<ShaderWarp>& warps, Batch::Step step);
  void clock_tessellator();
  void clock_setup(Cycle now);

  Context& context_;
  SmAllocator& allocator_;
  VertexPort port_;
  memory::Ring<ShaderWarp*> unstarted_;
  memory::Ring<Batch*> to_tessellate_;
  PrimitiveSetup setup_;
  unsigned set_up_ = 0;  // primitives of the oldest batch
  Cycle setup_free_at_ = 0;
};

}  // namespace warpglass::graphics
