#include "sc_models/graphics/quad_packer.h"

#include <bit>
#include <utility>

#include "sc_models/graphics/bytes.h"

namespace warpglass::graphics {

void QuadPacker::add(Quad& quad, const Primitive& primitive, Cycle now) {
  const DrawState& state = *context_.state;
  if (!state.draw.pixel) return shaded_.push(&quad);

  if (open_ != nullptr && !planes_ && !open_->has_room_for_item()) close();
  if (open_ == nullptr) {
    open_ = &warps_.take();
    open_->open(state.shape(isa::Stage::kPixel));
  }
  if (!planes_) planes_ = open_->add_item(primitive.planes.data());
  open_->quads[open_->threads / 4] = &quad;

  constexpr Point kCentre = {kSubpixels / 2, kSubpixels / 2};
  const SamplePattern& pattern = state.pattern;
  const auto in_pixels = [](int subpixels) { return float(subpixels) / kSubpixels; };
  for (unsigned pixel = 0; pixel < 4; ++pixel) {
    const SampleMask coverage = quad.coverage[pixel], stored = coverage & pattern.stored_mask;
    const bool is_partial = coverage != 0 && coverage != pattern.all;
    const Point centroid = is_partial ? pattern.positions[std::countr_zero(stored)] : kCentre;
    const Point corner = {quad.x_of(pixel) * kSubpixels, quad.y_of(pixel) * kSubpixels};
    const int x = corner.x - primitive.origin.x, y = corner.y - primitive.origin.y;
    store(open_->add_thread(),
          isa::PixelHeader{in_pixels(x + kCentre.x), in_pixels(y + kCentre.y), *planes_, coverage,
                           in_pixels(x + centroid.x), in_pixels(y + centroid.y),
                           in_pixels(corner.x + kCentre.x), in_pixels(corner.y + kCentre.y)});
    if (coverage == 0) continue;
    ++context_.counts.pixels_shaded;
    if (PixelViews* views = state.draw.views) {
      ++views->shaded[quad.y_of(pixel) * state.target->width + quad.x_of(pixel)];
    }
  }
  ++context_.counts.quads_shaded;
  last_quad_at_ = now;
  if (!open_->has_room_for_thread()) close();
}

void QuadPacker::close() {
  closed_.push(std::exchange(open_, nullptr));
  planes_.reset();
}

void QuadPacker::clock(Cycle now) {
  const Config::Raster& config = context_.config.raster;
  // Twice the rasterizer's rate, to catch up after a stall.
  for (unsigned i = 0;
       i < config.pixels / 2 && !shaded_.empty() && rops_.try_take(*shaded_.front()); ++i) {
    shaded_.pop();
  }
  if (!running_.empty() && running_.front()->ready_at <= now && shaded_.size() < kShadedQuads) {
    take_outputs(*running_.pop());
  }
  if (!has_room()) last_quad_at_ = now;  // the rasterizer is stalled, not idle
  if (open_ != nullptr && now >= last_quad_at_ + config.flush_clocks) close();
  if (!closed_.empty()) start_warp();
}

void QuadPacker::start_warp() {
  PixelWarp& warp = *closed_.front();
  for (std::size_t tried = 0; tried < allocators_.size(); ++tried) {
    warp.allocator = allocators_[std::exchange(next_sm_, (next_sm_ + 1) % allocators_.size())];
    if (warp.allocator->try_start(warp)) return running_.push(closed_.pop());
  }
}

void QuadPacker::take_outputs(PixelWarp& warp) {
  const DrawState& state = *context_.state;
  const isa::Shader& shader = warp.shape->shader();
  for (unsigned thread = 0; thread < warp.threads; ++thread) {
    Quad& quad = *warp.quads[thread / 4];
    const unsigned pixel = thread % 4;
    if (pixel == 0) shaded_.push(&quad);
    SampleMask& coverage = quad.coverage[pixel];
    if (coverage == 0) continue;

    const std::uint8_t* record = warp.record(thread);
    for (unsigned i = 0; i < std::max<std::size_t>(state.draw.colours.size(), 1); ++i) {
      quad.colours[pixel][i] =
          i < shader.outputs ? load<Colour>(record + shader.outputs_offset() + i * isa::kSlotBytes)
                             : Colour{};
    }
    if (shader.writes_depth)
      quad.depth[pixel].fill(saturate(load<float>(record + shader.depth_offset())));
    if (shader.kills) coverage &= load<isa::PixelHeader>(record).coverage;
    if (state.draw.alpha_to_coverage) coverage &= state.pattern.of_alpha(quad.colours[pixel][0][3]);
    if ((coverage & state.pattern.stored_mask) == 0) {
      coverage = 0;
      ++context_.counts.pixels_killed;
    }
  }
  warp.allocator->release(warp);
  warps_.give_back(warp);
}

}  // namespace warpglass::graphics
