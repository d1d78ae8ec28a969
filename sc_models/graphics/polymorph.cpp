#include "sc_models/graphics/polymorph.h"

namespace warpglass::graphics {

void PolyMorph::clock(Cycle now) {
  if (batches.empty() && patches.empty()) return;
  clock_setup(now);
  if (!unstarted_.empty() && allocator_.try_start(*unstarted_.front())) unstarted_.pop();
  clock_tessellator();
  port_.clock(now);
  for (const Batches* list : {&batches, &patches}) {
    for (const std::unique_ptr<Batch>& batch : *list) {
      while (batch->pending == 0 && batch->step != Batch::Step::kFinished && advance(*batch)) {
      }
    }
  }
}

// Starts the batch's next step. False if it must wait.
bool PolyMorph::advance(Batch& batch) {
  using Kind = memory::Packet::Kind;
  using Step = Batch::Step;
  const Draw& draw = context_.state->draw;
  Counts::Primitives& primitives = context_.counts.primitives;
  switch (batch.step) {
    case Step::kNew:
      if (batch.is_tessellated()) {
        batch.pending = batch.size() * context_.config.polymorph.tessellator_clocks;
        to_tessellate_.push(&batch);
        batch.step = Step::kTessellating;
      } else {
        batch.ask_for_indices(port_);
        port_.submit(Kind::kRead, batch.pending);
        batch.step = Step::kFetchingIndices;
      }
      break;
    case Step::kFetchingIndices:
      batch.ask_for_vertices(port_);
      port_.submit(Kind::kRead, batch.pending);
      batch.step = Step::kFetchingVertices;
      break;
    case Step::kFetchingVertices: shade(batch, batch.vertex_warps(), Step::kShadingVertices); break;
    case Step::kTessellating: shade(batch, batch.domain_warps(), Step::kShadingVertices); break;
    case Step::kShadingVertices:
      if (batch.is_of_patches()) {
        shade(batch, batch.primitive_warps(isa::Stage::kHull), Step::kFinished);
      } else if (draw.geometry) {
        shade(batch, batch.primitive_warps(isa::Stage::kGeometry), Step::kShadingPrimitives);
      } else {
        batch.step = Step::kAssembled;
      }
      break;
    case Step::kShadingPrimitives:
      batch.assemble_strips();
      primitives.emitted += batch.size();
      batch.step = Step::kAssembled;
      break;
    case Step::kAssembled:
    case Step::kFinished:
      if (draw.stream_output) {
        if (context_.stream_turn != batch.order) return false;
        ++context_.stream_turn;
        primitives.streamed += batch.ask_for_stream_output(port_, context_.stream_offset);
        port_.submit(Kind::kWrite, batch.pending);
      }
      batch.step = Step::kFinished;
  }
  return true;
}

void PolyMorph::shade(Batch& batch, std::deque<ShaderWarp>& warps, Batch::Step step) {
  for (ShaderWarp& warp : warps) {
    warp.pending = &batch.pending;
    unstarted_.push(&warp);
  }
  batch.pending = warps.size();
  batch.step = step;
}

void PolyMorph::clock_tessellator() {
  if (to_tessellate_.empty()) return;
  ++context_.counts.busy.tessellator;
  if (--to_tessellate_.front()->pending == 0) to_tessellate_.pop();
}

void PolyMorph::clock_setup(Cycle now) {
  const Config::PolyMorph& config = context_.config.polymorph;
  if (now < setup_free_at_ || batches.empty() || !batches.front()->is_finished() ||
      output.size() >= config.queue_primitives) {
    return;
  }
  const Batch& batch = *batches.front();
  const unsigned count = context_.state->target != nullptr ? batch.size() : 0;
  if (set_up_ < count) {
    const bool was_cut = setup_.run(batch.vertices(set_up_), batch.source(set_up_).primitive);
    const unsigned clocks = config.primitive_clocks + (was_cut ? config.clip_clocks : 0);
    setup_free_at_ = now + clocks;
    context_.counts.busy.viewport += clocks;
    ++set_up_;
  }
  if (set_up_ == count) {
    output.emplace_back();
    batches.pop_front();
    set_up_ = 0;
  }
}

}  // namespace warpglass::graphics
