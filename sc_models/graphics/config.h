// The keys of the graphics pipeline. bind() says what each one means.
#pragma once

#include "base/support/settings.h"

namespace warpglass::graphics {

enum class RasterClock { kScheduler, kCore };

struct Config {
  struct PolyMorph {
    unsigned batch_primitives, batches, queue_primitives;
    unsigned tessellator_clocks, primitive_clocks, clip_clocks;
  };
  struct Raster {
    RasterClock clock;
    unsigned pixels, tile_pixels, queue_primitives, flush_clocks, export_pixels;
    bool z_cull;
  };
  struct Rop {
    unsigned partitions, units, queue_quads, cache_lines, latency_clocks;
    bool clear_tags;
  };

  PolyMorph polymorph{};
  Raster raster{};
  Rop rop{};
};

void bind(Settings& settings, Config& config);

}  // namespace warpglass::graphics
