// Between a raster engine and the ROPs. Packs quads into warps, whichever primitives they are of;
// starts the warps on the GPC's SMs in turn; and passes the shaded quads on in the order in which
// they came, so that each pixel sees its primitives in order.
#pragma once

#include <vector>

#include "sc_models/graphics/context.h"
#include "sc_models/graphics/rop.h"
#include "sc_models/graphics/shader_warp.h"

namespace warpglass::graphics {

class QuadPacker {
 public:
  QuadPacker(Context& context, std::vector<SmAllocator*> allocators, Rops& rops)
      : context_(context), allocators_(std::move(allocators)), rops_(rops) {}

  bool has_room() const { return closed_.size() < kClosedWarps && shaded_.size() < kShadedQuads; }
  bool idle() const {
    return open_ == nullptr && closed_.empty() && running_.empty() && shaded_.empty();
  }

  // Quads up to the next call are of another primitive.
  void start_primitive() { planes_.reset(); }
  void add(Quad& quad, const Primitive& primitive, Cycle now);
  void clock(Cycle now);

 private:
  // What may wait for an SM, and for the ROPs.
  static constexpr std::size_t kClosedWarps = 4, kShadedQuads = 32;

  struct PixelWarp : ShaderWarp {
    std::array<Quad*, isa::kWarpSize / 4> quads;
    SmAllocator* allocator;
  };

  void close();
  void start_warp();
  void take_outputs(PixelWarp& warp);

  Context& context_;
  std::vector<SmAllocator*> allocators_;
  Rops& rops_;
  memory::Pool<PixelWarp> warps_;
  PixelWarp* open_ = nullptr;
  std::optional<std::uint32_t> planes_;  // where the open warp has the primitive's
  Cycle last_quad_at_ = 0;
  memory::Ring<PixelWarp*> closed_, running_;
  unsigned next_sm_ = 0;
  memory::Ring<Quad*> shaded_;
};

}  // namespace warpglass::graphics
