#include "sc_models/graphics/z_cull.h"

#include <algorithm>
#include <cmath>

#include "base/isa/lanes.h"

namespace warpglass::graphics {
namespace {

// Depth targets that are remembered at once. The oldest makes room.
constexpr std::size_t kMaxDepthTargets = 8;

unsigned tiles_along(unsigned pixels) { return (pixels + Tile::kSide - 1) / Tile::kSide; }

}  // namespace

void ZCull::forget(isa::Address address, std::uint64_t bytes) {
  target_ = nullptr;
  std::erase_if(targets_, [=](const Target& target) {
    return target.surface.address < address + bytes &&
           address < target.surface.address + target.surface.bytes();
  });
}

void ZCull::note(const Clear& clear) {
  forget(clear.target.address, clear.target.bytes());
  if (clear.target.format != Format::kR32f) return;
  if (targets_.size() == kMaxDepthTargets) targets_.erase(targets_.begin());
  const float depth = clear.value[0];
  targets_.push_back({clear.target, std::isnan(depth) ? Bounds{} : Bounds{{depth, -depth}}});
}

void ZCull::start(const DrawState& state, bool enabled) {
  const Draw& draw = state.draw;
  target_ = nullptr;
  for (const Surface& colour : draw.colours) forget(colour.address, colour.bytes());
  if (!enabled || !draw.depth) return;

  if (std::ranges::find(targets_, *draw.depth, &Target::surface) == targets_.end()) {
    note({*draw.depth, {std::numeric_limits<float>::quiet_NaN()}});
  }
  target_ = &*std::ranges::find(targets_, *draw.depth, &Target::surface);
  state_ = &state;
  columns_ = tiles_along(draw.depth->width);
  target_->tiles.resize(columns_ * tiles_along(draw.depth->height), target_->cleared);
  shader_gives_depth_ = draw.pixel && draw.pixel->shader.writes_depth;
  may_lose_samples_ = draw.pixel && (draw.pixel->shader.kills || draw.alpha_to_coverage);
}

// Of the depths that will come to the test. Those of a plane are extreme at corners, rounded or
// not.
std::array<float, 2> ZCull::limits_of(const Tile& tile, const Primitive& primitive) const {
  if (shader_gives_depth_) return {1, 0};
  const SamplePattern& pattern = state_->pattern;
  std::array<float, 2> limits = {0, -1};
  const auto include = [&](float depth) {
    limits = {std::max(limits[kFar], depth), std::max(limits[kNear], -depth)};
  };
  if (tile.covered_pixels == Tile::kPixels) {
    constexpr int kLast = (Tile::kSide - 1) * kSubpixels;
    for (const int y : {pattern.least.y, kLast + pattern.most.y}) {
      for (const int x : {pattern.least.x, kLast + pattern.most.x})
        include(primitive.depth_at(tile.x, tile.y, {x, y}));
    }
    return limits;
  }
  for (unsigned pixel = 0; pixel < Tile::kPixels; ++pixel) {
    for (const unsigned sample : isa::each_bit(tile.coverage[pixel] & pattern.stored_mask)) {
      include(primitive.depth_at(tile.x_of(pixel), tile.y_of(pixel), pattern.positions[sample]));
    }
  }
  return limits;
}

bool ZCull::admits(const Tile& tile, const Primitive& primitive) {
  Bounds& bounds = target_->tiles[tile.y / Tile::kSide * columns_ + tile.x / Tile::kSide];
  const std::array<float, 2> range = limits_of(tile, primitive);
  const auto may_lie_within = [&](Side side, bool or_on) {
    const float best = -range[1 - side];
    return best < bounds.limit[side] || (or_on && best == bounds.limit[side]);
  };
  const auto widen = [&](Side side) {
    bounds.limit[side] = std::max(bounds.limit[side], range[side]);
    if (bounds.layer_side == side) bounds.drop_layer();
  };

  const Compare test = state_->draw.depth_test;
  const bool writes = state_->draw.depth_write;
  if (test == Compare::kNever) return false;
  if (test == Compare::kEqual) return may_lie_within(kFar, true) && may_lie_within(kNear, true);
  if (test == Compare::kAlways || test == Compare::kNotEqual) {
    if (writes) {
      widen(kFar);
      widen(kNear);
    }
    return true;
  }

  const Side side = test == Compare::kLess || test == Compare::kLessEqual ? kFar : kNear;
  if (!may_lie_within(side, test == Compare::kLessEqual || test == Compare::kGreaterEqual))
    return false;
  if (writes) {
    widen(side == kFar ? kNear : kFar);
    if (!may_lose_samples_) learn(bounds, tile, side, range[side]);
  }
  return true;
}

void ZCull::learn(Bounds& bounds, const Tile& tile, Side side, float limit) const {
  if (limit >= bounds.limit[side]) return;
  const Surface& surface = target_->surface;
  const Box whole = {0, 0, int(surface.width), int(surface.height)};
  const SampleMask all = state_->pattern.stored_mask;
  bool fills_alone = true, layer_is_full = true;
  for (unsigned pixel = 0; pixel < Tile::kPixels; ++pixel) {
    const SampleMask covered =
        whole.holds(tile.x_of(pixel), tile.y_of(pixel)) ? tile.coverage[pixel] & all : all;
    bounds.layer[pixel] |= covered;
    fills_alone &= covered == all;
    layer_is_full &= bounds.layer[pixel] == all;
  }
  bounds.layer_side = side;
  bounds.layer_limit = fills_alone ? limit : std::max(bounds.layer_limit, limit);
  if (!layer_is_full) return;
  bounds.limit[side] = bounds.layer_limit;
  bounds.drop_layer();
}

}  // namespace warpglass::graphics
