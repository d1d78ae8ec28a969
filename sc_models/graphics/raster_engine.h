// A GPC's raster engine, in three steps:
//   edge setup   one primitive a clock: drops those that face away or have no area
//   rasterizer   one stamp of 8 pixels a clock, with all their samples
//   Z-cull       rejects a hidden tile of two stamps in one clock
#pragma once

#include <deque>

#include "sc_models/graphics/quad_packer.h"
#include "sc_models/graphics/rasterizer.h"
#include "sc_models/graphics/z_cull.h"

namespace warpglass::graphics {

class RasterEngine {
 public:
  // Engines share the Z-cull's memory, but each tile in it is one engine's.
  RasterEngine(Context& context, unsigned index, ZCull& z_cull,
               std::vector<SmAllocator*> allocators, Rops& rops)
      : context_(context),
        index_(index),
        z_cull_(z_cull),
        rasterizer_(context.tiles, index),
        packer_(context, std::move(allocators), rops) {}

  bool has_room() const { return input_.size() < context_.config.raster.queue_primitives; }
  void accept(const PrimitivePtr& primitive) { input_.push_back(primitive); }

  void clock(Cycle now);
  bool idle() const {
    return input_.empty() && set_up_.empty() && primitive_ == nullptr && packer_.idle();
  }

 private:
  // Lets edge setup cull primitives while the rasterizer works on a large one.
  static constexpr std::size_t kSetUpPrimitives = 8;

  void set_up_edges();
  void rasterize(Cycle now);
  unsigned emit(const Tile& tile, Cycle now);
  void find_depths(Quad& quad) const;
  void show_rejected(const Tile& tile) const;

  Context& context_;
  const unsigned index_;
  ZCull& z_cull_;
  std::deque<PrimitivePtr> input_, set_up_;
  PrimitivePtr primitive_;  // in the rasterizer
  Rasterizer rasterizer_;
  int stamps_left_ = 0;  // this clock; negative if the last tile runs into the next
  QuadPacker packer_;
};

}  // namespace warpglass::graphics
